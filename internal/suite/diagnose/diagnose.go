// Package diagnose names the few bugs behind many failing cases. It runs after
// judging, and never changes a verdict.
//
// It knows no list of bugs. Each wrong answer is examined for clues: how the
// bytes are spelled, what differs in their content, which refusal came instead
// of which. Clues about the same thing make one cause. A cause that a lower one
// accounts for, as a wrong string accounts for a wrong record, is folded into
// it. Where an answer shows nothing but that it is wrong, the rules are weighed:
// those that the failing cases share and the passing ones do not.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
)

// Causes returns the bugs that explain the failing cases, the likeliest first.
// It needs the passing cases too.
func Causes(judged []Judged, claims protocol.Abilities) []result.Cause {
	var failures []*failure
	var passed []Judged
	for _, j := range judged {
		if j.Verdict.Passed() {
			passed = append(passed, j)
		} else {
			failures = append(failures, examine(j, claims))
		}
	}
	// Small cases come first everywhere, since they make the clearest examples.
	slices.SortStableFunc(failures, func(a, b *failure) int { return a.size - b.size })

	causes := fold(gather(failures))
	causes = join(causes, weigh(unexplained(failures, causes), passed))
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), b.priority()-a.priority())
	})
	var reported []result.Cause
	for _, c := range causes {
		reported = append(reported, c.report())
	}
	return reported
}

// A cause is one bug, as far as the evidence can tell.
type cause struct {
	clue     // that of its smallest case
	clues    []clue
	failures []*failure // those it shows in, then those it accounts for
	doubt    int        // 0 if it is plain from the answers; more if it was weighed
}

// priority counts a cause in text or values twice, since it may be behind failures that were not traced to it.
func (c *cause) priority() int {
	if c.layer < layerContent {
		return 2 * len(c.failures)
	}
	return len(c.failures)
}

// gather makes a cause of each topic that has a rule.
func gather(failures []*failure) []*cause {
	var causes []*cause
	for _, f := range failures {
		for _, k := range f.clues {
			if k.rule == "" {
				continue
			}
			at := slices.IndexFunc(causes, func(c *cause) bool { return c.topic == k.topic && c.rule == k.rule })
			if at < 0 {
				at, causes = len(causes), append(causes, &cause{clue: k})
			}
			causes[at].clues = append(causes[at].clues, k)
			causes[at].add(f)
		}
	}
	return causes
}

func (c *cause) add(failures ...*failure) {
	for _, f := range failures {
		if !slices.Contains(c.failures, f) {
			c.failures = append(c.failures, f)
		}
	}
}

// fold merges each cause into a lower or larger one that accounts for it.
func fold(causes []*cause) []*cause {
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.layer, b.layer), len(b.failures)-len(a.failures))
	})
	var roots []*cause
	for _, c := range causes {
		// Several roots may share the work, when two bugs have the same consequence.
		owners := make([]*cause, len(c.failures))
		unaccounted := 0
		for i, f := range c.failures {
			if at := slices.IndexFunc(roots, func(root *cause) bool { return root.accountsFor(c, f) }); at >= 0 {
				owners[i] = roots[at]
			} else {
				unaccounted++
			}
		}
		if unaccounted*10 > len(c.failures) {
			roots = append(roots, c)
			continue
		}
		first := cmp.Or(owners...)
		for i, f := range c.failures {
			cmp.Or(owners[i], first).add(f)
		}
	}
	return roots
}

// accountsFor reports whether the root would by itself make f show the other cause's clue.
func (c *cause) accountsFor(other *cause, f *failure) bool {
	switch {
	case slices.Contains(other.follows, c.topic):
		return true
	case c.rule == other.rule && c.layer == other.layer:
		return other.layer >= layerContent && slices.Contains(c.failures, f)
	}
	return c.layer < other.layer && slices.ContainsFunc(f.clues, func(k clue) bool {
		return k.topic == other.topic && slices.Contains(k.causedBy, c.rule)
	})
}

// unexplained gives each failure without a rule to a cause that would explain it, and returns the rest.
func unexplained(failures []*failure, causes []*cause) []*failure {
	var rest []*failure
	for _, f := range failures {
		if slices.ContainsFunc(f.clues, func(k clue) bool { return k.rule != "" }) {
			continue
		}
		if at := slices.IndexFunc(causes, func(c *cause) bool { return slices.Contains(f.clues[0].causedBy, c.rule) }); at >= 0 {
			causes[at].add(f)
		} else {
			rest = append(rest, f)
		}
	}
	return rest
}
