package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

const (
	// mostReplays bounds the search for the earlier requests. Each replay starts a process.
	mostReplays = 80
	// mostControls is how many cases that had passed are put again to a target that cannot be restarted.
	mostControls = 20
	// confirmations is how often in a row one of those must then fail, for chance to be ruled out.
	confirmations = 4
)

// What the search for earlier requests can find.
type searchResult int

const (
	reproduced searchResult = iota
	varies
	outOfTime
)

// spoilers returns as few of the earlier steps as still make the failure come.
// Fails replays some steps to a new client, and reports whether it then came.
func spoilers[T any](in *investigation, earlier []T, fails func([]T) bool) ([]T, searchResult) {
	failsInTime := func(steps []T) bool { return fails(steps) && in.ctx.Err() == nil }
	// The culprit is usually recent, so go back in ever longer strides.
	var found []T
	for n := 1; found == nil && n < 4*len(earlier) && in.ctx.Err() == nil; n *= 4 {
		if recent := earlier[max(len(earlier)-n, 0):]; failsInTime(recent) {
			found = recent
		}
	}
	switch {
	case found == nil && in.ctx.Err() != nil:
		return nil, outOfTime
	case found == nil:
		return nil, varies
	}
	// Most often it is one step, which plain halving finds the soonest.
	for len(found) > 1 {
		if half := len(found) / 2; failsInTime(found[half:]) {
			found = found[half:]
		} else if failsInTime(found[:half]) {
			found = found[:half]
		} else {
			break
		}
	}
	replays := 0
	found = shrink.List(found, func(steps []T) bool {
		replays++
		return len(steps) > 0 && failsInTime(steps)
	}, func() bool { return replays >= mostReplays || in.timeLeft() < UsualTime/4 })
	// Answers that are wrong at random follow this pattern once in 256 times at most. It is
	// uneven, so that a fault that comes at intervals cannot keep step with it.
	for _, steps := range [][]T{nil, found, found, nil, nil, found, nil, found} {
		if fails(steps) != (steps != nil) && in.ctx.Err() == nil {
			return nil, varies
		}
	}
	return found, reproduced
}

// studyUnrepeatable looks into a cause whose smallest case, or the request that it failed on, passes by itself.
func (in *investigation) studyUnrepeatable(c *cause, again repetition) {
	f := c.failures[0]
	if in.Lifetime() == PerRequest {
		c.blameChance(f.Name + " failed in the run, and passes when it is run again")
		return
	}
	var cases []suite.Case
	outcome := reproduced
	if again.trial.Request == nil {
		cases, outcome = spoilers(in, in.Before(f.Name), func(first []suite.Case) bool {
			verdict, client := in.run(first, f.Case)
			if verdict.Passed() || in.inconclusive(verdict.Err) {
				return false
			}
			if x, _ := (Judged{f.Case, verdict}).wrongExchange(in.claims); x.Want != nil {
				again.trial, again.earlier = shrink.Judged(x.Request, *x.Want, x.Got, verdict.Err, in.claims), client.before(x.Request)
			}
			return true
		})
	}
	requests := again.earlier
	if outcome == reproduced && (cases == nil || len(requests) > len(cases) && len(cases) <= 3) {
		found, result := spoilers(in, again.earlier, func(first []protocol.Request) bool {
			t := in.ask(first, again.trial)
			if !t.Agrees() && !in.inconclusive(t.Err) {
				again.trial = t
				return true
			}
			return false
		})
		if result == reproduced {
			requests = found
		} else if cases == nil {
			outcome = result
		}
	}
	switch outcome {
	case varies:
		c.blameChance(f.Name + " passes at some times and fails at others, after the same requests")
	case outOfTime:
		c.blameState(fmt.Sprintf("%s %s, and the time ran out before the earlier request that spoils it was found", f.Name, in.passesAlone()))
		c.rerun = in.Rerun(append(namesOf(in.Before(f.Name)), f.Name))
	default:
		c.blameState(in.describeState(f, cases, requests, again.trial))
		c.rerun = in.Rerun(append(namesOf(cases), f.Name))
		c.trial, c.after, c.spoilers = again.trial, requests, cases
		in.localize(c)
	}
}

func (in *investigation) passesAlone() string {
	if in.Lifetime() == Unbounded {
		return "passes when it is asked by itself"
	}
	return "passes in a fresh process"
}

// describeState says what spoils a failure. There are no cases if its own earlier requests do.
func (in *investigation) describeState(f *failure, cases []suite.Case, requests []protocol.Request, t shrink.Trial) string {
	text := fmt.Sprintf("the failing request of %s %s, and fails after %s of that case", f.Name, in.passesAlone(), display.Count(len(requests), "earlier request"))
	switch names := namesOf(cases); {
	case len(names) > 3:
		return fmt.Sprintf("%s %s, and fails after %d other cases, from %s to %s", f.Name, in.passesAlone(), len(names), names[0], names[len(names)-1])
	case len(names) > 0:
		text = fmt.Sprintf("%s %s, and fails after %s", f.Name, in.passesAlone(), strings.Join(names, " and "))
	}
	if t.Request == nil || len(requests) == 0 {
		return text
	}
	refused := 0
	for _, request := range requests {
		if answer, _ := adapter.Solve(request); answer.Refusal != nil {
			refused++
		}
	}
	if len(requests) > 1 {
		if refused == len(requests) {
			text = sentences(text, fmt.Sprintf("It takes %s refusals", thousands(refused)))
		}
		return text
	}
	earlier := requests[0]
	if same(earlier, t.Request) {
		return sentences(text, "That is the same request, asked twice")
	}
	about := "The request that spoils it is " + in.outline(earlier, 200)
	if refused == 1 {
		about += ", which is refused"
	}
	if differing := differingMembers(earlier, t.Request); len(differing) == 1 && differing[0] != "value" {
		about = "The request that spoils it differs only in " + differing[0]
	}
	// Many requests share one refusal or one empty list of paths, so only written bytes tell whose answer it is.
	if its, _ := adapter.Solve(earlier); t.Err == nil && its.Bytes != "" && its.Bytes == t.Got.Bytes && its.Bytes != t.Want.Bytes {
		about += ", and its bytes are given again"
	}
	return sentences(text, about)
}

// differingMembers returns the paths of the members in which two objects differ, as deep as both hold objects.
func differingMembers(a, b jsontree.Object) (paths []string) {
	for _, name := range append(a.Names(), without(b.Names(), a.Names())...) {
		switch x, y := a.Object(name), b.Object(name); {
		case same(a.Get(name), b.Get(name)):
		case x != nil && y != nil && len(x)+len(y) < 16 && len(differingMembers(x, y)) == 1 && name != "value":
			paths = append(paths, name+"."+differingMembers(x, y)[0])
		default:
			paths = append(paths, display.Clip(name, 40))
		}
	}
	return paths
}

// spoiledForGood reports whether a target that cannot be restarted now fails a case that it passed before the cause showed.
func (in *investigation) spoiledForGood(c *cause) bool {
	f, tried := c.failures[0], 0
	for _, p := range in.passes {
		if p.op != f.op() || p.refused != (f.exchange.Want != nil && f.exchange.Want.Refusal != nil) || p.request == nil {
			continue
		}
		if tried++; tried > mostControls {
			break
		}
		failed := 0
		for range confirmations {
			if verdict, _ := in.run(nil, p.Case); verdict.Passed() || in.inconclusive(verdict.Err) {
				break
			}
			failed++
		}
		if failed == confirmations {
			c.blameState(p.Name + " passed early in the run, and fails every time now. Restart the target before the next run")
			c.rerun = in.Rerun(append(namesOf(in.Before(f.Name)), f.Name))
			return true
		}
	}
	return false
}

// findReruns gives each case of a cause that depends on state a command that makes it fail again.
func (in *investigation) findReruns(c *cause) {
	in.reruns[c.failures[0].Name] = c.rerun
	others := slices.SortedFunc(slices.Values(c.failures[1:]), func(a, b *failure) int { return strings.Compare(a.Name, b.Name) })
	for i, f := range others {
		if f.Sequence {
			continue // it holds what spoils it
		}
		// All that came before is sure to do it. What spoils the smallest case often does too, and is shorter.
		before := in.Before(f.Name)
		known := slices.DeleteFunc(slices.Clone(before), func(b suite.Case) bool { return !slices.Contains(namesOf(c.spoilers), b.Name) })
		for _, first := range [][]suite.Case{known, before[max(len(before)-1, 0):]} {
			if i >= mostStudied || f.timedOut || len(first) == 0 {
				continue
			}
			if verdict, _ := in.run(first, f.Case); !verdict.Passed() && !in.inconclusive(verdict.Err) {
				before = first
				break
			}
		}
		in.reruns[f.Name] = cmp.Or(in.Rerun(append(namesOf(before), f.Name)), c.rerun)
	}
}

func (c *cause) blameState(finding string) {
	c.dependsOn, c.finding = result.OnState, "answers depend on earlier requests: "+finding
	// What the spoiled case is about is chance. The rule that is broken is the one that says what to refuse.
	if f := c.failures[0]; c.topic == "refused" && f.op() != protocol.Verify {
		c.rule = refusalRule(f.op(), f.exchange.Got.Refusal.Code)
		if c.code == badValue && slices.ContainsFunc(c.failures, func(f *failure) bool { return f.op() == protocol.EncodeValue }) {
			c.rule = "V9" // graphs only carry values to the encoder
		}
	} else if c.rule == "V8" {
		c.rule = "V3" // the string is not looked into, but stands for another whose NFC was kept
	} else if c.rule == "D3" || c.topic == "entry signs" || c.topic == signCounts.says {
		c.rule = "D2" // the signs are read rightly, but are another request's
	}
}

func (c *cause) blameChance(finding string) {
	c.dependsOn, c.finding = result.OnChance, "answers vary by themselves: "+finding
}

func namesOf(cases []suite.Case) []string {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.Name
	}
	return names
}
