// Package diagnose names the few bugs behind many failing cases. It runs after
// judging, and never changes a verdict.
//
// It knows no list of bugs, and works in three steps.
//
//  1. Each wrong answer is examined for clues (clue.go): how the bytes are
//     spelled, what differs in their content, which refusal came instead of
//     which. Only the clues are kept (evidence.go).
//  2. Clues about the same thing make one cause. A cause that a lower one
//     accounts for, as a wrong string accounts for a wrong record, is folded into
//     it (this file). Where an answer shows nothing but that it is wrong, the rule
//     is the one that the failing cases cite and the passing ones do not (weigh.go).
//  3. Each cause is put to the test (experiment.go). If its smallest case passes
//     in a fresh process, the earlier request that spoils it is looked for
//     (state.go). Otherwise its request is shrunk (smallest.go), which shows
//     whether the bug needs a certain size (threshold.go) or two strings that
//     are alike (lookalike.go).
//
// A message says what was seen. It adds an explanation only if that gives
// exactly the wrong answers, and no passing case speaks against it (message.go).
package diagnose

import (
	"cmp"
	"slices"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

// Causes returns the bugs that explain the failing cases, the likeliest first,
// from their answers alone. It needs the passing cases too.
func Causes(judged []Judged, claims protocol.Abilities) []result.Cause {
	evidence := make([]Evidence, len(judged))
	for i, j := range judged {
		evidence[i] = Examine(j, claims)
	}
	return reportAll(explain(evidence))
}

func explain(evidence []Evidence) (causes []*cause, passes []*pass) {
	var failures []*failure
	for _, e := range evidence {
		if e.failure != nil {
			failures = append(failures, e.failure)
		} else {
			passes = append(passes, e.pass)
		}
	}
	// Small cases come first everywhere, since they make the clearest examples.
	slices.SortStableFunc(failures, func(a, b *failure) int { return a.size - b.size })

	causes = fold(gather(failures))
	causes = join(causes, weigh(unexplained(failures, causes), passes))
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), b.priority()-a.priority())
	})
	return causes, passes
}

// A cause is one bug, as far as the evidence can tell.
type cause struct {
	clue     // that of its smallest case
	clues    []clue
	failures []*failure // those it shows in, then those it accounts for
	weighed  bool       // its rule comes from what the cases cite, not from the answers
	doubt    doubt
	remark   string // what its failing requests have in common

	// What the experiments found.
	dependsOn        result.Dependence
	finding          string
	outline, request string
	trial            shrink.Trial       // the smallest failing request, or the one that is spoiled
	after            []protocol.Request // the requests that spoil it
	spoilers         []suite.Case       // and their cases
	rerun            string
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
		// A few that nothing accounts for are more likely untraced consequences than a bug of their own.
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
		return k.topic == other.topic && (slices.Contains(k.causedBy, c.rule) || slices.Contains(k.follows, c.topic))
	})
}

// unexplained gives each failure without a rule to a cause that would explain it, and returns the rest.
func unexplained(failures []*failure, causes []*cause) []*failure {
	var rest []*failure
	for _, f := range failures {
		if slices.ContainsFunc(f.clues, func(k clue) bool { return k.rule != "" }) {
			continue
		}
		if at := slices.IndexFunc(causes, func(c *cause) bool {
			return slices.Contains(f.clues[0].causedBy, c.rule) || slices.Contains(f.clues[0].follows, c.topic)
		}); at >= 0 {
			causes[at].add(f)
		} else {
			rest = append(rest, f)
		}
	}
	return rest
}
