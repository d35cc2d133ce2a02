package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/classify"
)

// A cause is one bug, as far as the evidence can tell.
type cause struct {
	clues    []*clue         // the smallest case's first
	failures []*failure      // those it shows in, then those it accounts for
	suspect  string          // its topic's rule, or the one that its cases voted for
	trigger  *classify.Trait // what sets its bug off, or nil
	doubt    doubt
	remark   string // what its failing requests have in common
	findings
}

// A doubt ranks causes before their sizes do.
type doubt int

const (
	noDoubt  doubt = iota
	leftOver       // it holds the failures that the likeliest rule did not, and may be a side effect
	noRule
)

// group returns the causes of the failures, the likeliest first, and the passing cases.
func group(evidence []Evidence) (causes []*cause, passes []*pass) {
	var failures, unexplained []*failure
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
	for _, f := range failures {
		if f.clues[0].rule != "" {
			continue
		}
		if at := slices.IndexFunc(causes, func(c *cause) bool { return c.accountsFor(f.clues[0], f) }); at >= 0 {
			causes[at].add(f)
		} else {
			unexplained = append(unexplained, f)
		}
	}
	causes = join(causes, vote(unexplained, passes))
	slices.SortStableFunc(causes, likelier)
	return causes, passes
}

func likelier(a, b *cause) int { return cmp.Or(cmp.Compare(a.doubt, b.doubt), b.weight()-a.weight()) }

// weight counts a cause in text or values twice, since it may be behind failures that were not traced to it.
func (c *cause) weight() int {
	if c.clues[0].layer < content {
		return 2 * len(c.failures)
	}
	return len(c.failures)
}

func (c *cause) add(failures ...*failure) {
	for _, f := range failures {
		if !slices.Contains(c.failures, f) {
			c.failures = append(c.failures, f)
		}
	}
}

// gather makes a cause of each topic that has a rule.
func gather(failures []*failure) (causes []*cause) {
	for _, f := range failures {
		for _, k := range f.clues {
			at := slices.IndexFunc(causes, func(c *cause) bool { return k.isLike(c.clues[0]) })
			if at >= 0 {
				causes[at].clues, causes[at].failures = append(causes[at].clues, k), append(causes[at].failures, f)
			} else if k.rule != "" {
				causes = append(causes, &cause{clues: []*clue{k}, failures: []*failure{f}, suspect: k.brokenRule()})
			}
		}
	}
	for _, c := range causes {
		c.trigger = triggerOf(c.suspect, c.failures)
	}
	return causes
}

// nearlyAll is the share of some failures that speaks for the rest. Those are
// more likely to be untraced consequences than a bug of their own.
const nearlyAll = 0.9

func share(failures []*failure, holds func(*failure) bool) float64 {
	holding, _ := partition(failures, holds)
	return float64(len(holding)) / float64(len(failures))
}

// triggerOf returns what sets a bug off: the narrowest trait that its rule is about and that its failures share, or nil.
func triggerOf(rule string, failures []*failure) *classify.Trait {
	for _, t := range failures[0].traits {
		if slices.Contains(strings.Fields(t.Rules), rule) && share(failures, func(f *failure) bool { return f.has(t) }) >= nearlyAll {
			return t
		}
	}
	return nil
}

func (f *failure) has(t *classify.Trait) bool { return slices.Contains(f.traits, t) }

// fold merges each cause into lower or larger ones that account for it.
func fold(causes []*cause) (roots []*cause) {
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.clues[0].layer, b.clues[0].layer), len(b.failures)-len(a.failures))
	})
	for _, c := range causes {
		// Several roots may share the work, when two bugs have the same consequence.
		owners := map[*failure]*cause{}
		var anyOwner *cause
		for i, f := range c.failures {
			if at := slices.IndexFunc(roots, func(root *cause) bool { return root.accountsFor(c.clues[i], f) }); at >= 0 {
				owners[f], anyOwner = roots[at], cmp.Or(anyOwner, roots[at])
			}
		}
		if float64(len(owners)) < nearlyAll*float64(len(c.failures)) {
			roots = append(roots, c)
			continue
		}
		for _, f := range c.failures {
			cmp.Or(owners[f], anyOwner).add(f)
		}
	}
	return roots
}

// accountsFor reports whether the cause would by itself make a failure show one of its clues.
func (c *cause) accountsFor(k *clue, f *failure) bool {
	own := c.clues[0]
	switch {
	case slices.Contains(k.follows, own.topic), slices.Contains(k.causedBy, c.suspect):
		return true
	case k.topic == missedCheck && slices.Contains(sharedCode(k.ownRule), c.suspect):
		// The verifier shares the bug if the overlooked fault is of its rule. A generated
		// case does not say whose fault it plants, so it goes with a stored one that is alike.
		isAlike := func(other *failure) bool { return other.clues[0].symptom == k.symptom }
		return f.cites(c.suspect) || f.has(c.trigger) || f.Generated() && slices.ContainsFunc(c.failures, isAlike)
	case own.layer == spelling || own.layer > k.layer:
		return false
	case f.has(c.trigger):
		return true // once a bug is set off, anything may go wrong from its layer on
	case c.suspect == k.brokenRule():
		return own.family() == k.family() || own.layer == k.layer && slices.Contains(c.failures, f)
	}
	// Counts, hashes and verdicts are worked out from what lies below, so they go wrong in a case that is about the cause's rule.
	isDerived := own.layer < k.layer && k.layer >= summary && k.topic != missedCheck
	return isDerived && f.cites(c.suspect) && !slices.Contains(broadRules, c.suspect)
}

func (t *topic) family() *topic { return cmp.Or(t.kindOf, t) }

func (f *failure) cites(rule string) bool { return slices.Contains(f.rules, rule) }

// broadRules are cited by so many cases that sharing one says nothing.
var broadRules = []string{"G2", "G5", "D6", "V9", "B2"}

// join adds the causes that were voted for. One is merged into a larger cause
// if most of its cases are about that cause's rule too, or set that cause off.
func join(causes, voted []*cause) []*cause {
	slices.SortStableFunc(voted, likelier)
	for _, v := range voted {
		at := slices.IndexFunc(causes, func(c *cause) bool {
			isTelling := v.suspect == c.suspect || !slices.Contains(broadRules, c.suspect)
			return len(c.failures) >= len(v.failures) && share(v.failures, func(f *failure) bool {
				return isTelling && f.cites(c.suspect) || c.accountsFor(f.clues[0], f)
			}) >= most
		})
		if at < 0 {
			causes = append(causes, v)
		} else {
			causes[at].add(v.failures...)
		}
	}
	return causes
}

// isSameBugAs reports whether the experiments leave a cause no evidence that an earlier one does not account for.
func (c *cause) isSameBugAs(earlier *cause) bool {
	switch {
	case c.isUnstable():
		return earlier.isUnstable() // one leak or one race shows in many ways
	case c.finding != "" && c.finding == earlier.finding:
		return true // the same threshold or the same two strings, met in another place
	case c.smallest == nil || earlier.isUnstable():
		return false
	}
	// Shrinking has left only what the bug needs, so what is in the request now is no coincidence.
	k, rule := c.mainClue(), c.rule()
	return k.topic == earlier.mainClue().topic && rule == earlier.rule() || earlier.accountsFor(k, c.smallest)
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
