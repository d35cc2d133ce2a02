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

// A recipe is a generated case before it is expanded: those of a topic's probes
// for one subject that make the same demands.
type recipe struct {
	topic   topic
	subject subject
	demands demands
	rules   []string
}

func (r *recipe) name() string {
	return "generated/" + r.topic.kind + "/" + r.subject.name() + "/" + r.topic.name + r.demands.suffix()
}

func (r *recipe) needs() protocol.Abilities { return r.subject.abilities(r.demands.needs) }

func (r *recipe) isSequence() bool { return r.topic.kind == stateKind }

func (r *recipe) asCase() suite.Case {
	c := suite.Case{
		Name: r.name(), Why: r.topic.why, Rules: r.rules, Needs: r.needs(), Part: r.subject.part(),
		Sequence: r.isSequence(), Text: r.text, Probes: r.vectors,
		Content:  func() []byte { return Content(r.vectors) },
		Requests: func() []func() request { return mapped(r.probes(), func(p probe) func() request { return p.build }) },
		Run:      func(ctx context.Context, target suite.Asker) suite.Verdict { return r.run(ctx, target, r.probes()) },
	}
	if !r.topic.unsampled {
		c.RunSample = func(ctx context.Context, target suite.Asker) suite.Verdict {
			all := r.probes()
			sample := r.sample(all, target.Claims().Abilities)
			verdict := r.run(ctx, target, sample)
			verdict.Sampled = len(sample) < len(all)
			return verdict
		}
	}
	return c
}

// probes lists the case's probes anew, since all of a suite's would fill much memory. A case of
// large graphs also holds one small probe of its topic, as a control and as the cheapest sample.
func (r *recipe) probes() (own []probe) {
	control := r.demands
	control.size = small
	lacksControl := !r.topic.unsampled && r.subject.version != 0
	r.topic.ask(prober{subject: r.subject, emit: func(p probe) {
		if p.demands == r.demands || p.demands == control && lacksControl {
			lacksControl = lacksControl && p.demands != control
			p.number = len(own) + 1
			own = append(own, p)
		}
	}})
	return own
}

// solve returns the reference's answer.
func solve(request protocol.Request) protocol.Answer {
	answer, err := adapter.Solve(request)
	if err != nil {
		panic("generate: a probe is malformed: " + err.Error()) // the lock's test builds every one
	}
	return answer
}

func (r *recipe) vectors(yield func(*suite.Vector) bool) {
	name, needs := r.name(), r.needs()
	for _, p := range r.probes() {
		v := &suite.Vector{
			Name: fmt.Sprintf("%s/%d", name, p.number), Why: r.topic.why + " Here: " + p.label + ".", Rules: strings.Fields(p.rules),
			Needs: needs.Features, Source: "reference", Request: p.build(),
		}
		v.Expect = solve(v.Request)
		if r.subject.op == protocol.Verify && len(needs.Versions) == 1 {
			v.NeedsVersion = needs.Versions[0]
		}
		if !yield(v) {
			return
		}
	}
}

// run asks some probes, until one fails. A probe that cannot be
// asked does not stop the others, but leaves the case skipped.
func (r *recipe) run(ctx context.Context, target suite.Asker, probes []probe) suite.Verdict {
	var skipped suite.Verdict
	done := make(chan struct{})
	defer close(done)
	for q := range r.prepare(probes, done) {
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
	request  request
	expected chan protocol.Answer
}

// prepare works out a probe's answer, and builds the next probe, while the target is busy.
func (r *recipe) prepare(probes []probe, done <-chan struct{}) <-chan question {
	ahead := 8 // so that quick answers do not wait for one slow probe
	if r.demands.size == huge {
		ahead = 0 // they would fill the memory
	}
	questions := make(chan question, ahead)
	go func() {
		defer close(questions)
		for _, p := range probes {
			q := question{p, p.build(), make(chan protocol.Answer, 1)}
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
	const layout = `{
  "name": %q,
  "why": %s,
  "rules": %s,
  "needs": %s,
  "source": "reference",
  "probes": {
%s
  }
}`
	labels := mapped(r.probes(), func(p probe) string { return fmt.Sprintf(`    "%d": %s`, p.number, jsontree.ASCII(p.label)) })
	list := func(words []string) []byte { return jsontree.ASCII(jsontree.Strings(words)) }
	return fmt.Sprintf(layout, r.name(), jsontree.ASCII(r.topic.why), list(r.rules), list(r.needs().Features), strings.Join(labels, ",\n"))
}

// Content returns a digest of all in some probes that can change a verdict.
func Content(probes iter.Seq[*suite.Vector]) []byte {
	sum := sha256.New()
	for v := range probes {
		sum.Write(v.Case().Content())
	}
	return sum.Sum(nil)
}
