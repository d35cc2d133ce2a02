package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/bodydiff"
)

// examineCompare says how the paths are wrong. Which rule is to blame is left to weighing.
func (f *failure) examineCompare() {
	x := f.exchange
	if x.Want.Refusal != nil || x.Got.Refusal != nil {
		return
	}
	k := clue{topic: "paths", says: "bodies are compared wrongly"}
	if slices.Contains(f.rules, "B14") {
		k.causedBy = []string{"V5"}
	}
	missed, invented := without(x.Want.Differences, x.Got.Differences), without(x.Got.Differences, x.Want.Differences)
	switch {
	case len(missed) > 0 && len(invented) > 0:
		k.example = fmt.Sprintf("%s is reported instead of %s", quoted(invented[0]), quoted(missed[0]))
		k.symptom = "misplaced"
	case len(missed) > 0:
		k.example = "the difference at " + quoted(missed[0]) + " is missed"
		k.symptom = "missed " + sorts(x.Request, missed[0])
	case len(invented) > 0:
		k.example = "a difference is reported at " + quoted(invented[0]) + ", where there is none"
		k.symptom = "invented " + x.Request.Text("arrays")
	default:
		k.example = fmt.Sprintf("absorbed is %s instead of %s", spelled(strings.Join(x.Got.Absorbed, " ")), spelled(strings.Join(x.Want.Absorbed, " ")))
		k.symptom = "absorbed"
	}
	gives := func(request protocol.Request) bool {
		answer, err := adapter.Solve(request)
		return err == nil && suite.SameSet(answer.Differences, x.Got.Differences)
	}
	other := protocol.Ordered
	if x.Request.Text("arrays") == other {
		other = protocol.Unordered
	}
	if !gives(x.Request) && gives(x.Request.With("arrays", other)) {
		k.guesses = append(k.guesses, guess{says: "the answers are those of the " + other + " engine"})
	}
	if !gives(x.Request) && gives(x.Request.With("ignore", []any{})) {
		k.guesses = append(k.guesses, guess{says: "the answers are those without ignore"})
	}
	if slices.ContainsFunc(missed, func(inner string) bool {
		return slices.ContainsFunc(invented, func(outer string) bool { return strings.HasPrefix(inner, outer) })
	}) {
		k.guesses = append(k.guesses, guess{says: "the comparison stops above the place that differs"})
		k.symptom = "shallow"
	}
	if len(missed) > 0 && suite.SameSet(unspelled(missed), unspelled(invented)) {
		k = clue{topic: "path spelling", rule: "B14", layer: layerRecord, says: "the right places are reported, but their paths are spelled otherwise",
			example: fmt.Sprintf("`%s` instead of `%s`", display.Clip(invented[0], 40), display.Clip(missed[0], 40)),
			advice:  `A path is $, then .key or [index] for each step; only a key that is empty or holds . [ ] or " is written ["key"]`}
		if !strings.Contains(missed[0]+invented[0], `["`) {
			k.rule, k.layer = "B2", layerContent
		} else {
			k.follows = []string{"path spelling"}
		}
	}
	f.note(k)
}

// unspelled returns the paths without the punctuation between their steps.
func unspelled(paths []string) []string {
	bare := make([]string, len(paths))
	for i, path := range paths {
		bare[i] = strings.Join(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`$.[]"'/\`, r) }), " ")
	}
	return bare
}

// sorts names the types of the two values that differ at a path.
func sorts(request protocol.Request, path string) string {
	baseline, candidate, options, _ := adapter.CompareArguments(request)
	result, _ := bodydiff.Compare(baseline, candidate, options)
	for _, d := range result.Differences {
		switch {
		case d.Path != path:
		case d.Baseline == "" || d.Candidate == "":
			return fmt.Sprint("one side ", strings.HasSuffix(path, "]"))
		default:
			return fmt.Sprint(jsontext.Value(d.Baseline).Kind(), jsontext.Value(d.Candidate).Kind(), len(d.Entered))
		}
	}
	return ""
}
