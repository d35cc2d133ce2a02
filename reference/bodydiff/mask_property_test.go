package bodydiff_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/bodytest"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/bodydiff"
)

// selectors has steps of a pattern, each with a regular expression for the
// steps of a path that it selects. Matching paths as text shares nothing with
// the way that masks work.
var selectors = [][2]string{
	{`['a']`, `\.a`}, {`["a"]`, `\.a`}, {`['ab','b']`, `\.a?b`}, {`["a.a"]`, `\["a\.a"\]`},
	{`[0]`, `\[0\]`}, {`[1,2]`, `\[[12]\]`}, {`[*]`, anyStep}, {`[*]`, anyStep},
}

const anyStep = `(\.[^.\[\]"]+|\[\d+\]|\["([^"\\]|\\.)*"\])`

func randomMask(r *rand.Rand) (pattern string, paths *regexp.Regexp) {
	pattern, expression := "$", `^\$`
	for range 1 + r.IntN(2) {
		if r.IntN(2) == 0 {
			pattern, expression = pattern+"..", expression+anyStep+"*"
		}
		s := selectors[r.IntN(len(selectors))]
		pattern, expression = pattern+s[0], expression+s[1]
	}
	return pattern, regexp.MustCompile(expression + "$")
}

// A pruner deletes from a body the values whose paths match.
type pruner struct {
	paths   *regexp.Regexp
	deleted []string
}

func (p *pruner) keeps(path string) bool {
	if p.paths.MatchString(path) {
		p.deleted = append(p.deleted, path)
		return false
	}
	return true
}

func stepTo(name string) string {
	if strings.ContainsAny(name, `.[]"`) {
		return "[" + string(jsontree.Compact(name)) + "]"
	}
	return "." + name
}

func (p *pruner) body(text string) string {
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		v = text
	}
	return string(jsontree.Compact(p.value("$", v)))
}

var form = regexp.MustCompile(`^[^&=]+=[^&]*(&[^&=]+=[^&]*)+$`)

func (p *pruner) value(path string, v any) any {
	switch v := v.(type) {
	case []any:
		kept := []any{}
		for i, element := range v {
			if path := fmt.Sprintf("%s[%d]", path, i); p.keeps(path) {
				kept = append(kept, p.value(path, element))
			}
		}
		return kept
	case jsontree.Object:
		kept := jsontree.Object{}
		for _, m := range v {
			if path := path + stepTo(m.Name); p.keeps(path) {
				kept = append(kept, jsontree.Member{Name: m.Name, Value: p.value(path, m.Value)})
			}
		}
		return kept
	case string:
		if inner, err := jsontree.Parse([]byte(v)); err == nil && strings.ContainsAny(v[:1], "[{") {
			return string(jsontree.Compact(p.value(path, inner)))
		}
		if form.MatchString(v) {
			byKey := map[string]string{}
			for segment := range strings.SplitSeq(v, "&") {
				key, _, _ := strings.Cut(segment, "=")
				byKey[key] += "&" + segment
			}
			v = "still=&form="
			for _, key := range slices.Sorted(maps.Keys(byKey)) {
				if p.keeps(path + stepTo(key)) {
					v += byKey[key]
				}
			}
		}
		return v
	}
	return v
}

func answer(found []bodydiff.Finding) string {
	paths := map[bool][]string{}
	for _, f := range found {
		paths[f.Absorbed] = append(paths[f.Absorbed], f.Path)
	}
	return bodytest.Answer(paths[false], paths[true])
}

func TestAMaskHidesExactlyWhatItMatches(t *testing.T) {
	agrees := func(answer string) bool { return strings.HasPrefix(answer, "differences []") }
	var cured, stillDiffer int
	for seed := range uint64(seeds) {
		c := bodytest.Random(seed)
		pattern, paths := randomMask(rand.New(rand.NewPCG(seed, 1)))
		reader, p := masking(t, pattern), pruner{paths: paths}
		baseline, candidate := p.body(c.Baseline), p.body(c.Candidate)
		fail := func(got, want any) { t.Fatalf("%s on %+v:\n got %v\nwant %v", pattern, c, got, want) }

		if got := read(t, reader, c.Baseline).Hidden()[0] + read(t, reader, c.Candidate).Hidden()[0]; got != len(p.deleted) {
			fail(got, p.deleted)
		}
		// In order, to mask is to ignore each path that matches.
		got := answer(walk(t, reader, c.Baseline, c.Candidate, bodydiff.Options{Arrays: bodydiff.Ordered}))
		if want := bodytest.Strict.Compare(c.Baseline, c.Candidate, bodydiff.Options{Arrays: bodydiff.Ordered, Ignore: p.deleted}); got != want {
			fail(got, want)
		}
		// As multisets, the bodies agree if they do with those values deleted.
		got = answer(walk(t, reader, c.Baseline, c.Candidate, bodydiff.Options{}))
		if want := bodytest.Strict.Compare(baseline, candidate, bodydiff.Options{}); agrees(got) != agrees(want) {
			fail(got, want)
		}
		if !agrees(got) && len(p.deleted) > 0 {
			stillDiffer++
		} else if agrees(got) && !agrees(bodytest.Strict.Compare(c.Baseline, c.Candidate, bodydiff.Options{})) {
			cured++
		}
	}
	if cured < seeds/40 || stillDiffer < seeds/40 {
		t.Errorf("the cases are one-sided: masks cure %d and leave %d", cured, stillDiffer)
	}
}

func TestNoMasksGiveTheAnswerOfGroupB(t *testing.T) {
	for seed := range uint64(seeds) {
		c := bodytest.Random(seed)
		want := bodytest.Strict.Compare(c.Baseline, c.Candidate, c.Options)
		for _, reader := range []bodydiff.Reader{{}, masking(t, "$..nowhere")} {
			if got := answer(walk(t, reader, c.Baseline, c.Candidate, c.Options)); got != want {
				t.Fatalf("%+v with masks %v:\n got %s\nwant %s", c, reader.Masks, got, want)
			}
		}
	}
}
