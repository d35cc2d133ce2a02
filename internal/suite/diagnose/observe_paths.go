package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/bodydiff"
)

// The symptoms of wrong paths that attribution asks about.
const (
	misplaced = "misplaced"
	shallow   = "shallow"
)

// roundCaps are lengths at which a list is more likely to have been cut than to have ended.
var roundCaps = []int{100, 128, 256, 500, 512, 1000, 1024, 4096, 5000, 10_000, 65_535, 65_536}

// misreadings are guesses that the target answers another request than the one it is asked.
var misreadings = []struct {
	says, member string
	value        any
}{
	{"the answers are those of the ordered engine", "arrays", protocol.Ordered},
	{"the answers are those of the unordered engine", "arrays", protocol.Unordered},
	{"the answers are those without ignore", "ignore", []any{}},
}

// observePaths says how the result of a comparison is wrong.
func (o *observer) observePaths() {
	missed, invented := without(o.want.Differences, o.got.Differences), without(o.got.Differences, o.want.Differences)
	var k *clue
	switch n := len(o.got.Differences); {
	case len(missed) > 0 && len(invented) == 0 && slices.Contains(roundCaps, n):
		k = o.note(cappedPaths, display.Thousands(n)+" of "+display.Thousands(len(o.want.Differences))+" are reported")
	case len(missed) > 0 && len(invented) <= 2*len(missed) && suite.SameSet(bareSteps(missed), bareSteps(invented)):
		t := pathSteps
		if strings.Contains(missed[0]+invented[0], `["`) {
			t = pathQuoting
		}
		k = o.note(t, fmt.Sprintf("`%s` instead of `%s`", clip(invented[0], 40), clip(missed[0], 40)))
	case len(missed) > 0 && len(invented) > 0:
		k = o.note(wrongPaths, quoted(invented[0])+" is reported instead of "+quoted(missed[0]))
		k.symptom = misplaced
		if slices.ContainsFunc(invented, func(outer string) bool { return strings.HasPrefix(missed[0], outer) }) {
			k.symptom = shallow
		}
	case len(missed) > 0:
		k = o.noteMissed(missed[0])
	case len(invented) > 0:
		k = o.note(wrongPaths, "a difference is reported at "+quoted(invented[0])+", where there is none")
		k.symptom = "invented " + o.request.Text("arrays")
	default:
		k = o.note(wrongPaths, "absorbed is "+instead(jsontree.Strings(o.want.Absorbed), jsontree.Strings(o.got.Absorbed)))
		if k.symptom = "absorbed"; o.request.Text("arrays") == protocol.Unordered {
			k.suspects = append([]string{"B7"}, without(o.rules, []string{"B7"})...) // only B7 absorbs
		}
	}
	o.seen = k.example
	if slices.Contains(o.rules, "B14") {
		k.causedBy = []string{"V5"} // a key in a path is quoted as a string is
	}
	for _, m := range misreadings {
		gives := func(r protocol.Request, answer protocol.Answer) bool {
			misread, err := adapter.Solve(r.With(m.member, m.value))
			return err == nil && suite.Judge(misread, answer, protocol.Abilities{}) == suite.NoFault
		}
		k.guess(gives(o.request, o.got), guess{says: m.says, spoils: func(r protocol.Request) bool {
			right, _ := adapter.Solve(r)
			return !gives(r, right)
		}})
	}
	k.guess(k.symptom == shallow, guess{says: "the comparison stops above the place that differs"})
}

// noteMissed describes a missed difference by what the reference finds there.
func (o *observer) noteMissed(path string) *clue {
	k := o.note(wrongPaths, "the difference at "+quoted(path)+" is missed")
	baseline, candidate, options, _ := adapter.CompareArguments(o.request)
	compared, _ := bodydiff.Compare(baseline, candidate, options)
	var d bodydiff.Difference
	if i := slices.IndexFunc(compared.Differences, func(d bodydiff.Difference) bool { return d.Path == path }); i >= 0 {
		d = compared.Differences[i]
	}
	k.symptom = fmt.Sprint("missed on one side ", strings.HasSuffix(path, "]"))
	if d.Baseline != "" && d.Candidate != "" {
		b, c := excerpts(d.Baseline, d.Candidate, 12, 20)
		k.example += fmt.Sprintf(", between `%s` and `%s`", b, c)
		k.symptom = fmt.Sprint("missed ", jsontext.Value(d.Baseline).Kind(), jsontext.Value(d.Candidate).Kind(), len(d.Entered))
	}
	return k
}

var quotedStep = regexp.MustCompile(`"([^"\\]|\\.)*"`)

// bareSteps returns the paths without the punctuation between their steps.
func bareSteps(paths []string) (bare []string) {
	for _, path := range paths {
		path = quotedStep.ReplaceAllStringFunc(path, func(step string) string {
			key, _ := classify.Body(step).(string)
			return key
		})
		bare = append(bare, strings.Join(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`$.[]"'/\`, r) }), " "))
	}
	return bare
}
