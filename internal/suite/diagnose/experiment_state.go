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

func (c *cause) blameState(finding string) {
	c.dependsOn, c.circumstance, c.finding = result.OnState, afterOthers, "answers depend on earlier requests: "+finding
}

func (c *cause) blameChance(finding string) {
	c.dependsOn, c.finding = result.OnChance, "answers vary by themselves: "+finding
}

// varies reports whether a request that is wrong by itself gets other answers in other processes.
func (l *lab) varies(c *cause, first shrink.Trial) bool {
	for i := 0; i < 2 && c.dependsOn == ""; i++ {
		switch t := l.ask(nil, first); {
		case l.isInconclusive(t.Err):
		case t.Agrees():
			c.blameChance("the failing request of " + c.failures[0].Name + " is answered rightly at some times and wrongly at others")
		case t.Got.Bytes != first.Got.Bytes || t.Got.Hash != first.Got.Hash:
			c.blameChance("the failing request of " + c.failures[0].Name + " gets another wrong answer each time")
		}
	}
	return c.dependsOn != ""
}

// isSpoiledForGood reports whether a target that cannot be restarted now fails a case that it passed before.
func (l *lab) isSpoiledForGood(c *cause) bool {
	f := c.failures[0]
	controls := slices.DeleteFunc(slices.Clone(l.passes), func(p *pass) bool { return p.question != f.question || p.request == nil })
	for _, p := range controls[:min(len(controls), mostControls)] {
		failed := 0
		for failed < confirmations && l.fails(nil, p.Case) {
			failed++
		}
		if c.isSpoiledForGood = failed == confirmations; c.isSpoiledForGood {
			c.blameState(p.Name + " passed early in the run, and fails every time now. Restart the target before the next run")
			c.rerun = l.rerun(l.Before(f.Name), f)
			break
		}
	}
	return c.isSpoiledForGood
}

// findSpoilers looks for what makes a cause's smallest case fail, which passes by itself. If
// there is a trial, the case does fail, but only because of its own earlier requests.
func (l *lab) findSpoilers(c *cause, trial shrink.Trial, requests []protocol.Request) {
	f := c.failures[0]
	if l.Lifetime == PerRequest {
		c.blameChance(f.Name + " failed in the run, and passes when it is run again")
		return
	}
	var cases []suite.Case
	if trial.Request == nil {
		cases = fewestSpoilers(l, l.Before(f.Name), func(first []suite.Case) bool {
			verdict, t, before := l.run(first, f.Case)
			if t.Request != nil && !l.isInconclusive(t.Err) {
				trial, requests = t, before
			}
			return !verdict.Passed() && !l.isInconclusive(verdict.Err)
		})
		if cases == nil {
			requests = nil
		}
	}
	if len(requests) > len(cases) && len(cases) <= 3 {
		fewer := fewestSpoilers(l, requests, func(first []protocol.Request) bool {
			t := l.ask(first, trial)
			if t.Agrees() || l.isInconclusive(t.Err) {
				return false
			}
			trial = t
			return true
		})
		if fewer != nil || cases == nil {
			requests = fewer
		}
	}

	passesAlone := " passes in a fresh process"
	if l.Lifetime == Unbounded {
		passesAlone = " passes when it is asked by itself"
	}
	switch names := namesOf(cases); {
	case cases == nil && requests == nil && l.ctx.Err() == nil:
		c.blameChance(f.Name + " passes at some times and fails at others, after the same requests")
		return
	case cases == nil && requests == nil:
		c.blameState(f.Name + passesAlone + ", and the time ran out before the earlier request that spoils it was found")
		cases = l.Before(f.Name)
	case cases == nil:
		count := display.Count(len(requests), "earlier request")
		c.blameState("the failing request of " + f.Name + passesAlone + ", and fails after " + count + " of that case")
	case len(cases) > 3:
		c.blameState(fmt.Sprintf("%s%s, and fails after %d other cases, from %s to %s", f.Name, passesAlone, len(names), names[0], names[len(names)-1]))
	default:
		c.blameState(f.Name + passesAlone + ", and fails after " + strings.Join(names, " and "))
	}
	if c.spoilers, c.rerun = cases, l.rerun(cases, f); len(requests) > 0 {
		c.trial, c.after, c.finding = trial, requests, sentences(c.finding, l.describeSpoilers(requests, trial))
	}
}

// fewestSpoilers returns as few of the earlier steps as still make the failure come, or nil if it
// does not come reliably. Fails replays some steps to a new client, and reports whether it then came.
func fewestSpoilers[T any](l *lab, earlier []T, fails func([]T) bool) (found []T) {
	// The culprit is usually recent, so go back in ever longer strides.
	for n := 1; found == nil && n < 4*len(earlier) && l.ctx.Err() == nil; n *= 4 {
		if recent := earlier[max(len(earlier)-n, 0):]; fails(recent) {
			found = recent
		}
	}
	if found == nil {
		return nil
	}
	// Most often it is one step, which plain halving finds the soonest.
	for len(found) > 1 {
		if half := len(found) / 2; fails(found[half:]) {
			found = found[half:]
		} else if fails(found[:half]) {
			found = found[:half]
		} else {
			break
		}
	}
	replays := 0
	found = shrink.List(found, func(steps []T) bool {
		replays++
		return len(steps) > 0 && fails(steps)
	}, func() bool { return replays >= mostReplays || l.timeLeft() < UsualTime/4 })
	// Answers that are wrong at random follow this pattern once in 256 times at most. It is
	// uneven, so that a fault that comes at intervals cannot keep step with it.
	for _, steps := range [][]T{nil, found, found, nil, nil, found, nil, found} {
		if fails(steps) != (steps != nil) && l.ctx.Err() == nil {
			return nil
		}
	}
	return found
}

// describeSpoilers says what is notable about the requests that spoil a trial.
func (l *lab) describeSpoilers(requests []protocol.Request, t shrink.Trial) string {
	isAccepted := func(r protocol.Request) bool {
		answer, _ := adapter.Solve(r)
		return answer.Refusal == nil
	}
	earlier, areRefused := requests[0], !slices.ContainsFunc(requests, isAccepted)
	about := "The request that spoils it is " + outline(l.redacted(earlier), 200)
	switch differing := differingMember(earlier, t.Request); {
	case len(requests) > 1 && areRefused:
		return "It takes " + display.Thousands(len(requests)) + " refusals"
	case len(requests) > 1:
		return ""
	case same(earlier, t.Request):
		return "That is the same request, asked twice"
	case differing != "" && !strings.HasPrefix(differing, "value"):
		about = "The request that spoils it differs only in " + clip(differing, 80)
	case areRefused:
		about += ", which is refused"
	}
	// Many requests share one refusal or one empty list of paths, so only written bytes tell whose answer it is.
	if its, _ := adapter.Solve(earlier); its.Bytes != "" && its.Bytes == t.Got.Bytes && its.Bytes != t.Want.Bytes {
		about += ", and its bytes are given again"
	}
	return about
}

// differingMember returns the path of the one member in which two objects differ, or "" if there are more or none.
func differingMember(a, b jsontree.Object) string {
	names := slices.DeleteFunc(append(a.Names(), without(b.Names(), a.Names())...), func(name string) bool { return same(a.Get(name), b.Get(name)) })
	if len(names) != 1 {
		return ""
	}
	if x, y := a.Object(names[0]), b.Object(names[0]); len(x)+len(y) < 2*fewThings && differingMember(x, y) != "" {
		return names[0] + "." + differingMember(x, y)
	}
	return names[0]
}

// findReruns gives each case of a cause that depends on state a command that makes it fail again.
func (l *lab) findReruns(c *cause) map[string]string {
	reruns := map[string]string{c.failures[0].Name: c.rerun}
	for i, f := range c.failures[1:] {
		if f.Sequence {
			continue // it holds what spoils it
		}
		// All that came before is sure to do it. What spoils the smallest case often does too, and is shorter.
		before := l.Before(f.Name)
		known := slices.DeleteFunc(slices.Clone(before), func(b suite.Case) bool { return !slices.Contains(namesOf(c.spoilers), b.Name) })
		for _, first := range [][]suite.Case{known, before[max(len(before)-1, 0):]} {
			if i < mostStudied && !f.timedOut && len(first) > 0 && l.fails(first, f.Case) {
				before = first
				break
			}
		}
		reruns[f.Name] = cmp.Or(l.rerun(before, f), c.rerun)
	}
	return reruns
}

func (l *lab) rerun(first []suite.Case, f *failure) string {
	return l.Rerun(append(namesOf(first), f.Name))
}

func namesOf(cases []suite.Case) (names []string) {
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return names
}
