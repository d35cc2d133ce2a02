package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
)

func reportAll(causes []*cause, passes []*pass) (reported []result.Cause) {
	for _, c := range causes {
		r := result.Cause{Rule: c.rule, Cases: len(c.failures), Smallest: c.failures[0].Name,
			DependsOn: c.dependsOn, Rerun: c.rerun, Outline: c.outline, Request: c.request}
		for _, f := range c.failures {
			r.Names = append(r.Names, f.Name)
		}
		slices.Sort(r.Names)
		r.Message, r.Fixes = c.message(passes)
		r.Message = display.Spell(display.Clip(strings.TrimSuffix(r.Message, "."), 1200) + ".")
		reported = append(reported, r)
	}
	return reported
}

// message says what the target did, what the experiments found, and what it should do.
func (c *cause) message(passes []*pass) (string, []result.Fix) {
	switch c.dependsOn {
	case result.OnState:
		// The clues describe a spoiled answer, so nothing that they suggest is the bug.
		return sentences(c.finding, "What goes wrong: "+c.failures[0].seen, "Nothing may be kept from one request to the next that can change an answer"), nil
	case result.OnChance:
		return sentences(c.finding, "What goes wrong: "+c.failures[0].seen, "Look for iteration over a hash table, a race, a clock or a random number"), nil
	}
	text, examples, g := c.says, c.examples(), c.bestGuess(passes)
	switch {
	case g.says != "" && examples != nil:
		text = fmt.Sprintf("%s: %s (%s)", text, g.says, examples[0])
	case g.says != "":
		text += ": " + g.says
	case examples != nil:
		text += ": " + strings.Join(examples[:min(len(examples), 2)], "; ")
	}
	advice := c.advice
	if summary := suite.Rules[c.rule].Summary; advice == "" && c.weighed && summary != "" {
		advice = "The rule is " + c.rule + ": " + summary
	}
	if c.dependsOn == result.OnSize && g.fix == "" {
		return sentences(text, c.finding, advice), nil // the usual remedy is already in place for small input
	}
	return sentences(text, c.finding, c.remark, advice), fixes[cmp.Or(g.fix, c.fix)]
}

func (c *cause) examples() []string {
	var all []string
	for _, k := range c.clues {
		if k.example != "" && !slices.Contains(all, k.example) {
			all = append(all, k.example)
		}
	}
	return all
}

// bestGuess returns the first explanation that fits the example and the other clues, and that the passing cases do not refute.
func (c *cause) bestGuess(passes []*pass) guess {
	for _, g := range c.clues[0].guesses {
		// One answer in twenty may show a second bug as well.
		misfits := slices.DeleteFunc(slices.Clone(c.clues), func(k clue) bool { return slices.Contains(k.guesses, g) })
		if len(misfits)*20 > len(c.clues) {
			continue
		}
		// A short list that is in the wrong order is in many orders at once.
		if g.byChance && len(c.failures) < 3 && !c.hasLongList() {
			continue
		}
		// Small cases say nothing about the code that only large ones reach.
		if c.dependsOn != result.OnSize && slices.ContainsFunc(passes, func(p *pass) bool { return c.isRefuted(g, p) }) {
			continue
		}
		return g
	}
	return guess{}
}

func (c *cause) hasLongList() bool {
	return slices.ContainsFunc(c.clues, func(k clue) bool { return k.length > 4 })
}

// isRefuted reports whether a case that passed would have failed, were the guess true.
func (c *cause) isRefuted(g guess, p *pass) bool {
	switch {
	case p.request == nil || p.op != c.failures[0].op():
		return false
	case p.op == protocol.Compare:
		return refutesMisreading(p.request, g)
	}
	return c.length > 0 && !p.refused && !(g.rough && c.hasLongList()) && refutesOrdering(p.request, g, c.topic == "key order")
}

// sentences joins those that are not empty.
func sentences(list ...string) string {
	return strings.Join(slices.DeleteFunc(list, func(s string) bool { return s == "" }), ". ")
}
