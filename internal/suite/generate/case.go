package generate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// A recipe is a generated case before it is expanded: those of a topic's probes that make its demands.
type recipe struct {
	name, why string
	rules     []string
	needs     protocol.Abilities
	subject   subject
	family    string // see suite.Case
	sequence  bool
	demands   demands
	topic     func(emit func(probe))
}

func (r *recipe) asCase() suite.Case {
	c := suite.Case{
		Name: r.name, Why: r.why, Rules: r.rules, Needs: r.needs, Part: r.subject.part(),
		Sequence: r.sequence, Family: r.family, Text: r.text,
		Probes: func(yield func(*suite.Vector) bool) {
			for number, p := range r.probes {
				if !yield(r.vector(number, p)) {
					return
				}
			}
		},
	}
	c.Content = func() []byte { return Content(c.Probes) }
	c.Run = func(ctx context.Context, target suite.Asker) suite.Verdict { return r.run(ctx, target, everyProbe) }
	if r.family != "" {
		c.RunWhole = c.Run
		c.Run = func(ctx context.Context, target suite.Asker) suite.Verdict {
			return r.run(ctx, target, r.sampleFor(target.Claims().Abilities))
		}
	}
	return c
}

// probes yields the probes with their numbers, from 1. A case of large graphs also
// holds one small probe of its topic, as a control and as the cheapest sample.
func (r *recipe) probes(yield func(int, probe) bool) {
	control := r.demands
	control.size = small
	number, wanted, lacksControl := 0, true, r.family != "" && r.subject.version != 0
	r.topic(func(p probe) {
		if wanted && (p.demands == r.demands || p.demands == control && lacksControl) {
			number++
			lacksControl = lacksControl && p.demands != control
			wanted = yield(number, p)
		}
	})
}

// solve returns the reference's answer.
func solve(request protocol.Request) protocol.Answer {
	answer, err := adapter.Solve(request)
	if err != nil {
		panic("generate: a probe is malformed: " + err.Error()) // the lock's test builds every one
	}
	return answer
}

func (r *recipe) vector(number int, p probe) *suite.Vector {
	v := &suite.Vector{
		Name: fmt.Sprintf("%s/%d", r.name, number), Why: r.why + " Here: " + p.label + ".", Rules: strings.Fields(p.rules),
		Needs: r.needs.Features, Source: "reference", Request: p.build(),
	}
	v.Expect = solve(v.Request)
	if r.subject.op == protocol.Verify && len(r.needs.Versions) == 1 {
		v.NeedsVersion = r.needs.Versions[0]
	}
	return v
}

// run asks the probes of a sample, until one fails. A probe
// that cannot be asked does not stop the others, but leaves the case skipped.
func (r *recipe) run(ctx context.Context, target suite.Asker, wanted sample) suite.Verdict {
	var skipped suite.Verdict
	done := make(chan struct{})
	defer close(done)
	for q := range r.prepare(wanted, done) {
		got, err := target.Ask(ctx, q.request)
		want := <-q.expected
		x := suite.Exchange{Request: q.request, Got: got, Want: &want, Rules: strings.Fields(q.rules)}
		verdict := suite.Verdict{Err: err, Probe: q.number, Exchanges: []suite.Exchange{x}}
		if _, skip := errors.AsType[suite.Skip](err); skip {
			if skipped.Err == nil {
				skipped = verdict
			}
		} else if err != nil {
			return verdict
		} else if fault := suite.Judge(want, got, target.Claims().Abilities); fault != suite.NoFault {
			verdict.Failure = fmt.Sprintf("%s (probe %d: %s)", fault, q.number, q.label)
			return verdict
		}
	}
	return skipped
}

// A question is a probe that is ready to be asked.
type question struct {
	probe
	number   int
	request  request
	expected chan protocol.Answer
}

// prepare works out a probe's answer, and builds the next probe, while the target is busy.
func (r *recipe) prepare(wanted sample, done <-chan struct{}) <-chan question {
	// Working ahead keeps quick answers from waiting for one slow probe, but huge probes would fill the memory.
	questions := make(chan question, either(r.demands.size == huge, 0, 8))
	go func() {
		defer close(questions)
		for number, p := range r.probes {
			if !wanted(number, p) {
				continue
			}
			q := question{p, number, p.build(), make(chan protocol.Answer, 1)}
			select {
			case questions <- q:
				q.expected <- solve(q.request)
			case <-done:
				return
			}
		}
	}()
	return questions
}

// text lists the probes by their labels, since their requests may be megabytes.
func (r *recipe) text() string {
	var labels []string
	for number, p := range r.probes {
		labels = append(labels, fmt.Sprintf(`    "%d": %s`, number, jsontree.ASCII(p.label)))
	}
	list := func(words []string) []byte { return jsontree.ASCII(jsontree.Strings(words)) }
	return fmt.Sprintf("{\n  \"name\": %q,\n  \"why\": %s,\n  \"rules\": %s,\n  \"needs\": %s,\n  \"source\": \"reference\",\n  \"probes\": {\n%s\n  }\n}",
		r.name, jsontree.ASCII(r.why), list(r.rules), list(r.needs.Features), strings.Join(labels, ",\n"))
}

// Content returns a digest of all in some probes that can change a verdict.
func Content(probes iter.Seq[*suite.Vector]) []byte {
	sum := sha256.New()
	for v := range probes {
		sum.Write(v.Case().Content())
	}
	return sum.Sum(nil)
}
