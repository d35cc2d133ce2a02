package diagnose

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// Weighing is the last resort, and an experiment on the smallest request may
// overrule it (see adopt). The values were chosen on examples/mistakes.
const (
	// sideRule is what a case counts for each rule but its main one: two side mentions outweigh one main one, and one does not.
	sideRule = 0.6
	// A rule that fewer of the failures cite than leastCited does not explain them.
	leastCited = 0.25
	// A rule that this many of the failures cite is about all of them.
	mostlyCited = 0.75
	// If fewer than rarelyFailing of a rule's cases crash, the crashes have nothing to do with that rule.
	rarelyFailing = 0.1
)

func fraction(part, whole []*failure) float64 { return float64(len(part)) / float64(len(whole)) }

// A doubt ranks causes before their sizes do.
type doubt int

const (
	noDoubt doubt = iota
	slight        // it holds the failures that the likeliest rule left over, and may be a side effect
	noRule
)

// weigh makes causes of failures whose answers show only that they are wrong.
func weigh(failures []*failure, passes []*pass) []*cause {
	failures, consequences := splitConsequences(failures)
	var causes []*cause
	for len(failures) > 0 {
		pool := failures[0].pool()
		var alike []*failure
		alike, failures = partition(failures, func(f *failure) bool { return f.pool() == pool })
		causes = append(causes, byRule(alike, passes)...)
	}
	for _, c := range causes {
		for _, f := range slices.Clone(c.failures) {
			c.add(consequences[f]...)
		}
	}
	return causes
}

// join adds the weighed causes to the others. One is merged into a larger cause
// if nearly all its cases are about that cause's rule too.
func join(causes, weighed []*cause) []*cause {
	slices.SortStableFunc(weighed, func(a, b *cause) int { return cmp.Or(cmp.Compare(a.doubt, b.doubt), len(b.failures)-len(a.failures)) })
	for _, w := range weighed {
		at := slices.IndexFunc(causes, func(c *cause) bool {
			citing, _ := partition(w.failures, func(f *failure) bool { return slices.Contains(f.rules, c.rule) })
			return len(c.failures) >= len(w.failures) && fraction(citing, w.failures) >= mostlyCited &&
				(w.rule == c.rule || !slices.Contains(broadRules, c.rule))
		})
		if at < 0 {
			causes = append(causes, w)
		} else {
			causes[at].add(w.failures...)
		}
	}
	return causes
}

// broadRules are cited by so many cases that sharing one says nothing.
var broadRules = []string{"G2", "G5", "D6", "V9", "B2"}

// splitConsequences removes the failures that follow from another's missing check: with a
// fault overlooked, a case that has a second one gets that one's code.
func splitConsequences(failures []*failure) (rest []*failure, consequences map[*failure][]*failure) {
	code := func(f *failure) string {
		if f.exchange.Want == nil || f.exchange.Want.Refusal == nil || f.op() == protocol.Verify {
			return ""
		}
		_, base := split(f.exchange.Want.Refusal.Code)
		return base
	}
	consequences = map[*failure][]*failure{}
	for _, f := range failures {
		at := slices.IndexFunc(failures, func(first *failure) bool {
			return code(f) != "" && code(first) == code(f) && first.fault != suite.WrongSubject && !first.ordering &&
				(f.ordering || first.fault == suite.Accepted && f.fault != suite.Accepted)
		})
		if at < 0 {
			rest = append(rest, f)
		} else {
			consequences[failures[at]] = append(consequences[failures[at]], f)
		}
	}
	// A consequence may have consequences of its own.
	for _, f := range rest {
		for i := 0; i < len(consequences[f]); i++ {
			consequences[f] = append(consequences[f], consequences[consequences[f][i]]...)
		}
	}
	return rest, consequences
}

// pool names the failures that are weighed together.
func (f *failure) pool() string {
	if rule := f.checkBlamed(); rule != "" {
		return rule
	}
	return f.clues[0].topic
}

// suspects returns the rules that could be to blame, the likeliest first.
func (f *failure) suspects() []string {
	switch topic := f.clues[0].topic; {
	case f.checkBlamed() != "":
		return []string{f.checkBlamed()}
	case topic == "code" || topic == "prefix" || topic == "subject":
		return []string{f.codeRule()}
	case topic == "refused" && ownRules[f.clues[0].code] != "", (topic == "accepted" || topic == errorForRefusal) && ownRules[f.clues[0].code] == "G2":
		// The case's own rules say what it is for, not why this code was given or withheld.
		return []string{ownRules[f.clues[0].code]}
	case f.clues[0].symptom == "absorbed" && f.exchange.Request.Text("arrays") == protocol.Unordered:
		return append([]string{"B7"}, slices.DeleteFunc(slices.Clone(f.rules), func(rule string) bool { return rule == "B7" })...)
	}
	return f.rules
}

// byRule takes the best-supported rule and the failures that cite it, again and again.
func byRule(failures []*failure, passes []*pass) []*cause {
	passedAlike := slices.DeleteFunc(slices.Clone(passes), func(p *pass) bool {
		return !slices.ContainsFunc(failures, func(f *failure) bool { return f.comparable(p) })
	})
	var causes []*cause
	for rest := failures; len(rest) > 0; {
		rules, failing, passing := rank(rest, passedAlike)
		var citing []*failure
		citing, rest = partition(rest, func(f *failure) bool { return len(rules) == 0 || slices.Contains(f.suspects(), rules[0]) })
		c := causeOf(citing, cmp.Or(rules...))
		if len(causes) > 0 {
			c.doubt = slight
		} else if whole := explainWhole(failures, passedAlike, c, rules, failing/(failing+passing)); whole != nil {
			return []*cause{whole}
		}
		// What is left may be the same bug, met by cases that are about other things.
		var alike []*failure
		alike, rest = partition(rest, func(f *failure) bool {
			return f.clues[0].symptom != "" && slices.ContainsFunc(c.clues, func(k clue) bool { return k.symptom == f.clues[0].symptom })
		})
		c.add(alike...)
		causes = append(causes, c)
	}
	return causes
}

// explainWhole returns one cause for all the failures where their best rule's
// is not good enough. Share is how many of the cases that cite that rule fail.
func explainWhole(failures []*failure, passedAlike []*pass, best *cause, rules []string, share float64) *cause {
	crashes := failures[0].fault == suite.NoFault
	if crashes || failures[0].fault == suite.Refused && ownRules[failures[0].clues[0].code] == "" {
		// A crash or a general refusal names no rule, so look for what the failing requests have in common.
		if t, exceptions, found := distinguishingTrait(failures, passedAlike); found {
			c := causeOf(failures, cmp.Or(failures[0].checkBlamed(), t.rule))
			if c.remark = "It happens when a request holds " + t.what; exceptions > 0 {
				c.remark = "Most of the failing requests hold " + t.what + ", and few of the passing ones do"
			}
			return c
		}
	}
	if c := admissionCause(failures, best); c != nil {
		return c
	}
	// No rule is blamed for a timeout, nor for crashes if its cases nearly all pass or every case crashes.
	chance := crashes && (share < rarelyFailing || len(passedAlike) == 0 && len(failures) > 2 || failures[0].timedOut)
	if fraction(best.failures, failures) >= leastCited && !chance {
		return nil
	}
	c := causeOf(failures, "")
	c.doubt, c.remark = noRule, "No one rule explains this; the failing cases cite "+strings.Join(rules[:min(len(rules), 3)], ", ")+" most"
	return c
}

// admissionCause returns the cause if faults of several rules get through, but only
// inside graphs: then it is admission that does not look for them.
func admissionCause(failures []*failure, best *cause) *cause {
	inGraphs, _ := partition(failures, func(f *failure) bool { return f.fault == suite.Accepted && slices.Contains(f.rules, "G2") })
	if len(inGraphs) < len(failures) || fraction(best.failures, failures) > mostlyCited || !strings.HasPrefix(best.rule, "V") {
		return nil
	}
	c := causeOf(failures, "G2")
	c.advice = "Only faults in a graph's ids and labels get through; steps 8 and 9 refuse those, in diff too, whose record holds no labels"
	return c
}

func causeOf(failures []*failure, rule string) *cause {
	c := &cause{clue: failures[0].clues[0], failures: slices.Clone(failures)}
	for _, f := range failures {
		c.clues = append(c.clues, f.clues[0])
	}
	c.rule, c.layer, c.weighed = rule, layerContent, true
	// B2 only says what a difference is. If all that are missed lie inside strings, the rule for those is broken.
	if rule == "B2" && c.inside != "" && !slices.ContainsFunc(c.clues, func(k clue) bool { return k.inside == "" }) {
		c.rule = c.inside
	}
	// A string that is only ever reported whole was taken for opaque.
	if (c.rule == "B4" || c.rule == "B5") && !slices.ContainsFunc(c.clues, func(k clue) bool { return k.symptom != "shallow" }) {
		c.rule = "B3"
	}
	return c
}

// rank orders the failures' rules, the best supported first. It also returns
// the weight of the failing and of the passing cases that cite the first.
func rank(failures []*failure, passedAlike []*pass) (rules []string, failing, passing float64) {
	fails, passes := map[string]float64{}, map[string]float64{}
	for _, f := range failures {
		tally(fails, f.suspects())
	}
	// That a rule holds in the small, stored cases does not clear it where only generated ones fail.
	if slices.ContainsFunc(failures, func(f *failure) bool { return !f.Generated() }) {
		for _, p := range passedAlike {
			tally(passes, p.Rules)
		}
	}
	// B15 only refines the unordered engine, so it is not to blame where the ordered one fails too.
	if fails["B15"] > 0 && fails["B6"] > 0 {
		fails["B15"] /= 2
	}
	// How many of the failures a rule covers counts for more than how rarely it passes.
	score := func(rule string) float64 { return fails[rule] * math.Sqrt(fails[rule]/(fails[rule]+passes[rule])) }
	rules = slices.Sorted(maps.Keys(fails))
	slices.SortStableFunc(rules, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
	first := cmp.Or(rules...)
	return rules, fails[first], passes[first]
}

// tally counts a case's main rule in full, and its others for less.
func tally(weights map[string]float64, rules []string) {
	for place, rule := range rules {
		if place == 0 {
			weights[rule]++
		} else {
			weights[rule] += sideRule
		}
	}
}

// comparable reports whether a passing case asks the same sort of thing as the failure.
func (f *failure) comparable(p *pass) bool {
	refuses := f.exchange.Want != nil && f.exchange.Want.Refusal != nil
	return p.op == f.op() && p.refused == refuses
}

func partition(failures []*failure, in func(*failure) bool) (inside, outside []*failure) {
	for _, f := range failures {
		if in(f) {
			inside = append(inside, f)
		} else {
			outside = append(outside, f)
		}
	}
	return inside, outside
}
