package diagnose

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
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
		d := differenceAt(x.Request, missed[0])
		if n := len(d.Entered); n > 0 {
			k.inside = map[bool]string{false: "B4", true: "B5"}[d.Entered[n-1].Form]
		}
		if d.Baseline == "" || d.Candidate == "" {
			k.symptom = fmt.Sprint("missed on one side ", strings.HasSuffix(d.Path, "]"))
		} else {
			shared, baseline, candidate := display.Excerpts(d.Baseline, d.Candidate, 12, 20, strings.Clone)
			k.example += fmt.Sprintf(", between `%s` and `%s`", shared+baseline, shared+candidate)
			k.symptom = fmt.Sprint("missed ", jsontext.Value(d.Baseline).Kind(), jsontext.Value(d.Candidate).Kind(), len(d.Entered))
		}
	case len(invented) > 0:
		k.example = "a difference is reported at " + quoted(invented[0]) + ", where there is none"
		k.symptom = "invented " + x.Request.Text("arrays")
	default:
		k.example = fmt.Sprintf("absorbed is %s instead of %s", spelled(strings.Join(x.Got.Absorbed, " ")), spelled(strings.Join(x.Want.Absorbed, " ")))
		k.symptom = "absorbed"
	}
	for _, m := range misreadings {
		answer, err := adapter.Solve(m.change(x.Request))
		if err == nil && suite.Judge(answer, x.Got, protocol.Abilities{}) == suite.NoFault {
			k.guesses = append(k.guesses, m.guess)
		}
	}
	if len(missed) > 0 && slices.ContainsFunc(invented, func(outer string) bool { return strings.HasPrefix(missed[0], outer) }) {
		k.guesses = append(k.guesses, guess{says: "the comparison stops above the place that differs"})
		k.symptom = "shallow"
	}
	if len(missed) > 0 && len(invented) <= 2*len(missed) && suite.SameSet(unspelled(missed), unspelled(invented)) {
		k = clue{topic: "path spelling", rule: "B14", layer: layerRecord, says: "the right places are reported, but their paths are spelled otherwise",
			example: fmt.Sprintf("`%s` instead of `%s`", display.Clip(invented[0], 40), display.Clip(missed[0], 40)),
			advice:  `A path is $, then .key or [index] for each step; only a key that is empty or holds . [ ] or " is written ["key"]`}
		if !strings.Contains(missed[0]+invented[0], `["`) {
			k.rule, k.layer = "B2", layerContent
		} else {
			k.follows = []string{"path spelling"}
		}
	}
	if n := len(x.Got.Differences); len(invented) == 0 && len(missed) > 0 && slices.Contains(roundCaps, n) {
		k = clue{topic: "capped", rule: "B2", layer: layerContent, says: "the list of differences is cut short",
			example: fmt.Sprintf("%s of %s are reported", thousands(n), thousands(len(x.Want.Differences))), advice: "Report every path that differs"}
	}
	f.note(k)
}

// onlyLeftoversAreWrong reports whether a smallest request shows that the right elements were cancelled.
// Had the wrong ones been, a request with only those would have got the wrong verdict.
func (f *failure) onlyLeftoversAreWrong() bool {
	x, symptom := f.exchange, f.clues[0].symptom
	if len(x.Want.Differences) == 0 || len(x.Got.Differences) == 0 || !suite.SameSet(x.Want.Absorbed, x.Got.Absorbed) || symptom == "shallow" {
		return false
	}
	// A path also moves if another copy of a repeated element is cancelled.
	return symptom != "misplaced" || !repeatsAnElement(x.Request.Text("baseline")) && !repeatsAnElement(x.Request.Text("candidate"))
}

func repeatsAnElement(body string) (repeats bool) {
	tree, _ := jsontree.Parse([]byte(body))
	jsontree.Walk(tree, func(v any) {
		elements, _ := v.([]any)
		seen := map[string]bool{}
		for _, element := range elements {
			seen[string(jsontree.Compact(element))] = true
		}
		repeats = repeats || len(seen) < len(elements)
	})
	return repeats
}

// roundCaps are lengths at which a list is more likely to have been cut than to have ended.
var roundCaps = []int{100, 128, 256, 500, 512, 1000, 1024, 4096, 5000, 10_000, 65_535, 65_536}

// unspelled returns the paths without the punctuation between their steps.
func unspelled(paths []string) []string {
	bare := make([]string, len(paths))
	for i, path := range paths {
		bare[i] = strings.Join(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`$.[]"'/\`, r) }), " ")
	}
	return bare
}

// differenceAt returns the reference's difference at a path.
func differenceAt(request protocol.Request, path string) bodydiff.Difference {
	baseline, candidate, options, _ := adapter.CompareArguments(request)
	result, _ := bodydiff.Compare(baseline, candidate, options)
	if i := slices.IndexFunc(result.Differences, func(d bodydiff.Difference) bool { return d.Path == path }); i >= 0 {
		return result.Differences[i]
	}
	return bodydiff.Difference{}
}

// misreadings are guesses that the target answers another request than the one it is asked.
var misreadings = []struct {
	guess
	change func(protocol.Request) protocol.Request
}{
	{guess{says: "the answers are those of the ordered engine"}, func(r protocol.Request) protocol.Request { return r.With("arrays", protocol.Ordered) }},
	{guess{says: "the answers are those of the unordered engine"}, func(r protocol.Request) protocol.Request { return r.With("arrays", protocol.Unordered) }},
	{guess{says: "the answers are those without ignore"}, func(r protocol.Request) protocol.Request { return r.With("ignore", []any{}) }},
}

// refutesMisreading reports whether a request that was answered rightly would have gone wrong, were the guess true.
func refutesMisreading(request protocol.Request, g guess) bool {
	for _, m := range misreadings {
		if m.guess == g {
			right, _ := adapter.Solve(request)
			misread, _ := adapter.Solve(m.change(request))
			return suite.Judge(right, misread, protocol.Abilities{}) != suite.NoFault
		}
	}
	return false
}

// rulesInPlay returns the rules of group B that have a say in a request, the most particular first.
func rulesInPlay(request protocol.Request) (rules []string) {
	add := func(holds bool, ids ...string) {
		if holds {
			rules = append(rules, ids...)
		}
	}
	bodies := request.Text("baseline") + "\n" + request.Text("candidate")
	var document, array, oddKey, null bool
	var numbers []json.Number
	var visit func(any)
	visit = func(v any) {
		switch v := v.(type) {
		case nil:
			null = true
		case json.Number:
			numbers = append(numbers, v)
		case []any:
			array = true
		case jsontree.Object:
			oddKey = oddKey || slices.ContainsFunc(v.Names(), func(key string) bool { return key == "" || strings.ContainsAny(key, `.[]"`) })
		case string:
			if inner, isDocument := documentIn(v); isDocument {
				document = true
				jsontree.Walk(inner, visit)
			}
		}
	}
	jsontree.Walk(bodyValue(request.Text("baseline")), visit)
	jsontree.Walk(bodyValue(request.Text("candidate")), visit)
	unordered := request.Text("arrays") == protocol.Unordered
	add(len(request.Array("ignore")) > 0, "B8")
	add(strings.Contains(bodies, "&"), "B5", "B3")
	add(document, "B4", "B3")
	add(array && unordered, "B7", "B15", "B10")
	add(slices.ContainsFunc(numbers, func(n json.Number) bool { return len(n) > 15 || strings.HasPrefix(string(n), "-0") }), "B12", "B9")
	add(slices.ContainsFunc(numbers, func(n json.Number) bool { return strings.ContainsAny(string(n), ".eE") }), "B9", "B12")
	add(array && !unordered, "B6")
	add(null, "B11")
	add(oddKey || strings.ContainsAny(bodies, "&") && strings.ContainsAny(bodies, `.[]`), "B14")
	return append(rules, "B2", "B1", "B3", "B13", "B11")
}
