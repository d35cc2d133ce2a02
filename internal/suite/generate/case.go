package generate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// A recipe is a generated case before it is expanded.
type recipe struct {
	name, why string
	rules     string // separated by spaces, the main one first
	needs     protocol.Abilities
	part      string
	family    string // see suite.Case
	sequence  bool
	probes    func(ask)
}

// An ask is how a recipe hands over its next probe: a few words that tell it
// from the others, and a function that builds its request. The function is
// called before ask returns, or never.
type ask func(label string, request func() protocol.Request)

// mainVersion gets all the probes of a family if it is claimed: most records are of it.
const mainVersion = 3

// sampleStep is the distance between the probes of a sample. It is a prime, so
// that it falls in step with no table.
const sampleStep = 13

func (r recipe) asCase() suite.Case {
	c := suite.Case{
		Name: r.name, Why: r.why, Rules: strings.Fields(r.rules), Needs: r.needs, Part: r.part,
		Sequence: r.sequence, Family: r.family, Text: r.text,
		Probes: func(yield func(*suite.Vector) bool) {
			for p := range r.expand(1) {
				if !yield(r.vector(p)) {
					return
				}
			}
		},
	}
	c.Content = func() []byte { return Content(c.Probes) }
	c.Run = func(ctx context.Context, target suite.Asker) suite.Verdict { return r.run(ctx, target, 1) }
	if r.family != "" {
		c.RunWhole = c.Run
		c.Run = func(ctx context.Context, target suite.Asker) suite.Verdict {
			return r.run(ctx, target, r.stepFor(target.Claims().Versions))
		}
	}
	return c
}

// stepFor returns 1 if the recipe's version is the one that gets all its family's probes.
func (r recipe) stepFor(claimed []int) int {
	version := r.needs.Versions[0]
	if version == mainVersion || !slices.Contains(claimed, mainVersion) && version == slices.Max(append([]int{version}, claimed...)) {
		return 1
	}
	return sampleStep
}

// A probe is one request of a recipe.
type probe struct {
	number  int // from 1
	label   string
	request protocol.Request
}

// expand builds the first probe and every step'th after it.
func (r recipe) expand(step int) iter.Seq[probe] {
	return func(yield func(probe) bool) {
		number, wanted := 0, true
		r.probes(func(label string, request func() protocol.Request) {
			if number++; wanted && (number-1)%step == 0 {
				wanted = yield(probe{number, label, request()})
			}
		})
	}
}

// expectation is the reference's answer.
func (p probe) expectation() protocol.Answer {
	answer, err := adapter.Solve(p.request)
	if err != nil {
		panic(fmt.Sprintf("generate: the probe %q is malformed: %v", p.label, err)) // the lock's test would have met it
	}
	return answer
}

func (r recipe) vector(p probe) *suite.Vector {
	v := &suite.Vector{
		Name: fmt.Sprintf("%s/%d", r.name, p.number), Why: r.why + " Here: " + p.label + ".", Rules: strings.Fields(r.rules),
		Needs: r.needs.Features, Source: "reference", Request: p.request, Expect: p.expectation(),
	}
	if p.request.Text("op") == protocol.Verify && len(r.needs.Versions) == 1 {
		v.NeedsVersion = r.needs.Versions[0]
	}
	return v
}

// run stops at the first probe that fails. One that cannot be asked does not
// stop the others, but leaves the case skipped.
func (r recipe) run(ctx context.Context, target suite.Asker, step int) suite.Verdict {
	var skipped suite.Verdict
	for p := range r.expand(step) {
		// The reference works while the target does.
		expected := make(chan protocol.Answer, 1)
		go func() { expected <- p.expectation() }()
		got, err := target.Ask(ctx, p.request)
		want := <-expected

		verdict := suite.Verdict{Err: err, Probe: p.number, Exchanges: []suite.Exchange{{Request: p.request, Got: got, Want: &want}}}
		if _, skip := errors.AsType[suite.Skip](err); skip {
			if skipped.Err == nil {
				skipped = verdict
			}
		} else if err != nil {
			return verdict
		} else if fault := suite.Judge(want, got, target.Claims().Abilities); fault != suite.NoFault {
			verdict.Failure = fmt.Sprintf("%s (probe %d: %s)", fault, p.number, p.label)
			return verdict
		}
	}
	return skipped
}

// text lists the probes by their labels, since their requests may be megabytes.
func (r recipe) text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "{\n  \"name\": %q,\n  \"why\": %s,\n  \"rules\": %s,\n  \"needs\": %s,\n  \"source\": \"reference\",\n  \"probes\": {",
		r.name, jsontree.ASCII(r.why), jsontree.ASCII(jsontree.Strings(strings.Fields(r.rules))), jsontree.ASCII(jsontree.Strings(r.needs.Features)))
	number, separator := 0, ""
	r.probes(func(label string, _ func() protocol.Request) {
		number++
		fmt.Fprintf(&text, "%s\n    \"%d\": %s", separator, number, jsontree.ASCII(label))
		separator = ","
	})
	return text.String() + "\n  }\n}"
}

// Content returns a digest of all in some probes that can change a verdict.
func Content(probes iter.Seq[*suite.Vector]) []byte {
	sum := sha256.New()
	for v := range probes {
		sum.Write(v.Case().Content())
	}
	return sum.Sum(nil)
}
