package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/conform/conform/internal/protocol"
	"github.com/conform/conform/internal/suite"
)

// The doubt of a cause that is not plain from the bytes.
const (
	weighed = iota
	slight  // it has few cases of its own, and may be a side effect
	unknown
)

// weigh makes causes of failures whose answers show only that they are wrong.
func weigh(failures []*failure, passed []Judged) []*cause {
	failures, sequels := setAside(failures)
	var causes []*cause
	for len(failures) > 0 {
		pool := failures[0].pool()
		var alike []*failure
		failures = slices.DeleteFunc(failures, func(f *failure) bool {
			if f.pool() == pool {
				alike = append(alike, f)
			}
			return f.pool() == pool
		})
		causes = append(causes, byRule(alike, passed)...)
	}
	for _, c := range causes {
		for _, f := range slices.Clone(c.failures) {
			c.add(sequels[f]...)
		}
	}
	return causes
}

// join adds the weighed causes to the others. One is merged into a larger cause
// if it has the same rule, or if all its cases are about that cause's rule too.
func join(causes, weighed []*cause) []*cause {
	slices.SortStableFunc(weighed, func(a, b *cause) int { return cmp.Or(a.doubt-b.doubt, len(b.failures)-len(a.failures)) })
	for _, w := range weighed {
		at := slices.IndexFunc(causes, func(c *cause) bool {
			return c.rule != "" && len(c.failures) >= len(w.failures) && !slices.ContainsFunc(w.failures, func(f *failure) bool {
				return !slices.Contains(f.rules, c.rule) || w.rule != c.rule && slices.Contains(broadRules, c.rule)
			})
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

// setAside removes the failures that follow from another's missing check: with a
// fault overlooked, a case that has a second one gets that one's code.
func setAside(failures []*failure) (rest []*failure, sequels map[*failure][]*failure) {
	code := func(f *failure) string {
		if f.exchange.Want == nil || f.exchange.Want.Refusal == nil || f.op() == protocol.Verify {
			return ""
		}
		_, base := split(f.exchange.Want.Refusal.Code)
		return base
	}
	sequels = map[*failure][]*failure{}
	for _, f := range failures {
		at := slices.IndexFunc(failures, func(first *failure) bool {
			return code(f) != "" && code(first) == code(f) && first.fault != suite.WrongSubject && !first.ordering &&
				(f.ordering || first.fault == suite.Accepted && f.fault != suite.Accepted)
		})
		if at < 0 {
			rest = append(rest, f)
		} else {
			sequels[failures[at]] = append(sequels[failures[at]], f)
		}
	}
	// A sequel may itself have sequels.
	for _, f := range rest {
		for i := 0; i < len(sequels[f]); i++ {
			sequels[f] = append(sequels[f], sequels[sequels[f][i]]...)
		}
	}
	return rest, sequels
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
	case topic == "refused" && ownRules[f.clues[0].symptom] != "", topic == "accepted" && ownRules[f.clues[0].symptom] == "G2":
		// The case's own rules say what it is for, not why this code was given or withheld.
		return []string{ownRules[f.clues[0].symptom]}
	case f.clues[0].symptom == "absorbed" && f.exchange.Request.Text("arrays") == protocol.Unordered:
		return append([]string{"B7"}, slices.DeleteFunc(slices.Clone(f.rules), func(rule string) bool { return rule == "B7" })...)
	}
	return f.rules
}

// byRule takes the best-supported rule and the failures that cite it, again and again.
func byRule(failures []*failure, passed []Judged) []*cause {
	innocent := map[string]float64{}
	for _, j := range passed {
		if slices.ContainsFunc(failures, func(f *failure) bool { return f.comparable(j) }) {
			for i, rule := range j.Case.Rules {
				innocent[rule] += weight(i)
			}
		}
	}
	var causes []*cause
	for total := len(failures); len(failures) > 0; {
		guilty := map[string]float64{}
		for _, f := range failures {
			for i, rule := range f.suspects() {
				guilty[rule] += weight(i)
			}
		}
		// B15 only refines the unordered engine, so it is not to blame where the ordered one fails too.
		if guilty["B15"] > 0 && guilty["B6"] > 0 {
			guilty["B15"] /= 2
		}
		// How many of the failures a rule covers counts for more than how rarely it passes.
		score := func(rule string) float64 { return guilty[rule] * math.Sqrt(guilty[rule]/(guilty[rule]+innocent[rule])) }
		rules := slices.Sorted(maps.Keys(guilty))
		slices.SortStableFunc(rules, func(a, b string) int { return cmp.Compare(score(b), score(a)) })

		c := &cause{clue: failures[0].clues[0]}
		failures = slices.DeleteFunc(slices.Clone(failures), func(f *failure) bool {
			cites := len(rules) == 0 || slices.Contains(f.suspects(), rules[0])
			if cites {
				c.failures, c.clues = append(c.failures, f), append(c.clues, f.clues[0])
			}
			return cites
		})
		c.clue = c.clues[0]
		// A crash says nothing of rules by itself, so it needs a rule that seldom passes.
		chance := len(rules) > 0 && c.failures[0].fault == suite.NoFault && guilty[rules[0]]*10 < innocent[rules[0]]
		if len(causes) == 0 && (len(c.failures)*4 < total || chance) {
			return []*cause{scattered(append(c.failures, failures...), rules)}
		}
		if len(rules) > 0 {
			c.rule = rules[0]
		}
		c.advice = cmp.Or(c.advice, gists[c.rule])
		if len(causes) > 0 {
			c.doubt = slight
		}
		causes = append(causes, c)

		// What is left may be the same bug, met by cases that are about other things.
		failures = slices.DeleteFunc(failures, func(f *failure) bool {
			alike := f.clues[0].symptom != "" && f.clues[0].symptom != "uncanonical.label_value" &&
				slices.ContainsFunc(c.clues, func(k clue) bool { return k.symptom == f.clues[0].symptom })
			if alike {
				c.add(f)
			}
			return alike
		})
	}
	return causes
}

// weight is what a rule counts for at its place in a case's list.
func weight(place int) float64 {
	if place == 0 {
		return 1
	}
	return 0.6
}

// comparable reports whether a passing case asks the same sort of thing as the failure.
func (f *failure) comparable(j Judged) bool {
	if len(j.Verdict.Exchanges) == 0 {
		return false
	}
	x := j.Verdict.Exchanges[len(j.Verdict.Exchanges)-1]
	refuses := f.exchange.Want != nil && f.exchange.Want.Refusal != nil
	return x.Request.Text("op") == f.op() && (x.Got.Refusal != nil) == refuses
}

// scattered is the cause of failures that no one rule accounts for.
func scattered(failures []*failure, rules []string) *cause {
	slices.SortStableFunc(failures, func(a, b *failure) int { return a.size - b.size })
	c := &cause{clue: failures[0].clues[0], failures: failures, doubt: unknown}
	for _, f := range failures {
		c.clues = append(c.clues, f.clues[0])
	}
	c.advice = strings.TrimPrefix(fmt.Sprintf("%s. No one rule explains this; the failing cases cite %s most", c.advice, strings.Join(rules[:min(len(rules), 3)], ", ")), ". ")
	return c
}
