package diagnose

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
)

// A wrong refusal, a wrong path or a crash shows no rule. So the rule is the one
// that the failing cases cite and the passing ones do not. Attribution may overrule it.
// The weights were chosen on examples/mistakes.
const (
	sideRule = 0.6  // a case's vote for each rule but its main one: two side mentions outweigh one main one
	most     = 0.75 // a rule that this share of the failures cite is about all of them
	few      = 0.25 // one that fewer cite does not explain them
	rarely   = 0.1  // if fewer of a rule's cases crash, the crashes have nothing to do with that rule
)

// vote makes causes of failures whose answers show only that they are wrong.
func vote(failures []*failure, passes []*pass) (causes []*cause) {
	voters, consequences := splitConsequences(failures)
	for len(voters) > 0 {
		var alike []*failure
		alike, voters = partition(voters, voters[0].votesWith)
		causes = append(causes, elect(alike, passes)...)
	}
	for _, c := range causes {
		c.trigger = cmp.Or(c.trigger, triggerOf(c.suspect, c.failures))
		for _, f := range slices.Clone(c.failures) {
			c.add(consequences[f]...)
		}
	}
	return causes
}

// votesWith reports whether two failures are about the same check of a verifier, or else have the same topic.
func (f *failure) votesWith(other *failure) bool {
	a, b := f.clues[0], other.clues[0]
	if slices.Contains(checks, a.place) || slices.Contains(checks, b.place) {
		return a.place == b.place
	}
	return a.topic == b.topic && (a.topic != noAnswer || a.symptom == b.symptom)
}

// splitConsequences removes the failures that follow from another's missing check: with a
// fault overlooked, a case that has a second one gets that one's code.
func splitConsequences(failures []*failure) (rest []*failure, consequences map[*failure][]*failure) {
	code := func(f *failure) string {
		_, base := splitCode(f.wantCode)
		return base
	}
	first := map[string]*failure{} // for each code, the case that shows best that its check is missing
	for _, f := range failures {
		isPlain := f.isRefusal && protocol.OpNamed(f.op).Writes() && f.fault != suite.WrongSubject && !f.hasTwoFaults()
		if old := first[code(f)]; isPlain && (old == nil || old.fault != suite.Accepted && f.fault == suite.Accepted) {
			first[code(f)] = f
		}
	}
	consequences = map[*failure][]*failure{}
	for _, f := range failures {
		if plain := first[code(f)]; plain != nil && (f.hasTwoFaults() || plain.fault == suite.Accepted && f.fault != suite.Accepted) {
			consequences[plain] = append(consequences[plain], f)
		} else {
			rest = append(rest, f)
		}
	}
	return rest, consequences
}

// ballot returns the rules that a failure could be blamed on, the likeliest first.
func (f *failure) ballot() []string {
	if suspects := f.clues[0].suspects; len(suspects) > 0 {
		return suspects
	}
	return f.rules
}

// elect takes the best-supported rule and the failures that cite it, again and again.
func elect(failures []*failure, passes []*pass) (causes []*cause) {
	passes = slices.DeleteFunc(slices.Clone(passes), func(p *pass) bool {
		return !slices.ContainsFunc(failures, func(f *failure) bool { return f.question == p.question })
	})
	if c := causeByTrait(failures, passes); c != nil {
		return []*cause{c}
	}
	for rest := failures; len(rest) > 0; {
		rules, failingShare := rank(rest, passes)
		var citing, alike []*failure
		citing, rest = partition(rest, func(f *failure) bool { return len(rules) == 0 || slices.Contains(f.ballot(), rules[0]) })
		c := causeOf(citing, cmp.Or(rules...))
		// No rule is blamed for a timeout, nor for crashes if its cases nearly all pass or every case crashes.
		isChance := failures[0].fault == suite.NoFault && (failingShare < rarely || len(passes) == 0 && len(failures) > 2 || failures[0].timedOut)
		if len(causes) > 0 {
			c.doubt = leftOver
		} else if isChance || float64(len(citing)) < few*float64(len(failures)) {
			c = causeOf(failures, "")
			c.doubt, c.remark = noRule, "No one rule explains this; the failing cases cite "+strings.Join(rules[:min(len(rules), 3)], ", ")+" most"
			return []*cause{c}
		}
		// What is left may be the same bug, met by cases that are about other things.
		alike, rest = partition(rest, func(f *failure) bool {
			return f.clues[0].symptom != "" && slices.ContainsFunc(c.clues, func(k *clue) bool { return k.symptom == f.clues[0].symptom })
		})
		c.add(alike...)
		causes = append(causes, c)
	}
	return causes
}

func causeOf(failures []*failure, rule string) *cause {
	c := &cause{failures: slices.Clone(failures), suspect: rule}
	for _, f := range failures {
		c.clues = append(c.clues, f.clues[0])
	}
	return c
}

// causeByTrait explains crashes and refusals of valid input, which any case may meet, by
// the trait that best parts the failing requests from the passing ones. It is nil if none does.
func causeByTrait(failures []*failure, passes []*pass) (c *cause) {
	first := failures[0]
	if first.fault != suite.NoFault && first.fault != suite.Refused || len(failures) <= 2 || len(passes) == 0 {
		return nil
	}
	exceptions := map[*classify.Trait]int{}
	for _, p := range passes {
		for _, t := range classify.Request(p.request).Traits() {
			exceptions[t]++
		}
	}
	least := len(failures)/4 + 1
	for _, t := range classify.TraitsOf(protocol.OpNamed(first.op)) {
		_, lacking := partition(failures, func(f *failure) bool { return f.has(t) })
		if n := exceptions[t] + len(lacking); n < least {
			least, c = n, causeOf(failures, cmp.Or(slices.Concat(first.clues[0].suspects, strings.Fields(t.Rules))...))
			if c.trigger, c.remark = t, "It happens when a request holds "+t.Name; n > 0 {
				c.remark = "Most of the failing requests hold " + t.Name + ", and few of the passing ones do"
			}
		}
	}
	return c
}

// rank orders the failures' rules, the best supported first. It also returns the share of the first one's cases that fail.
func rank(failures []*failure, passes []*pass) (rules []string, failingShare float64) {
	failing, passing := map[string]float64{}, map[string]float64{}
	tally := func(votes map[string]float64, rules []string) {
		for place, rule := range rules {
			if place == 0 {
				votes[rule]++
			} else {
				votes[rule] += sideRule
			}
		}
	}
	for _, f := range failures {
		tally(failing, f.ballot())
	}
	// That a rule holds in the small, stored cases does not clear it where only generated ones fail.
	if slices.ContainsFunc(failures, func(f *failure) bool { return !f.Generated() }) {
		for _, p := range passes {
			tally(passing, p.Rules)
		}
	}
	shareOf := func(rule string) float64 { return failing[rule] / (failing[rule] + passing[rule]) }
	// How many of the failures a rule covers counts for more than how rarely it passes.
	score := func(rule string) float64 { return failing[rule] * math.Sqrt(shareOf(rule)) }
	rules = slices.Sorted(maps.Keys(failing))
	slices.SortStableFunc(rules, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
	return rules, shareOf(cmp.Or(rules...))
}
