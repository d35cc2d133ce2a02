package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/result"
)

// longestMessage is short enough for every format of report to show it whole.
const longestMessage = 1000

// report says what the target did, what the experiments found, and what it should do.
func (c *cause) report(passes []*pass) result.Cause {
	rule, remark := c.attribute()
	r := result.Cause{Rule: rule, Cases: len(c.failures), Smallest: c.failures[0].Name,
		DependsOn: c.dependsOn, Rerun: c.rerun, Outline: c.outline, Request: c.request}
	for _, f := range c.failures {
		r.Names = append(r.Names, f.Name)
	}
	slices.Sort(r.Names)

	// The clues of an unstable cause describe a spoiled answer, so nothing that they suggest is the bug.
	switch seen := "What goes wrong: " + c.failures[0].seen; c.dependsOn {
	case result.OnState:
		r.Message = sentences(c.finding, seen, "Nothing may be kept from one request to the next that can change an answer")
	case result.OnChance:
		r.Message = sentences(c.finding, seen, "Look for iteration over a hash table, a race, a clock or a random number")
	default:
		k, g := c.mainClue(), c.bestGuess(passes)
		advice := cmp.Or(k.remedy, k.advice)
		if summary := suite.Rules[rule].Summary; summary != "" && (advice == "" && k.rule == "" || k.rule != "" && rule != k.brokenRule()) {
			advice = "The rule is " + rule + ": " + summary
		}
		r.Message = sentences(c.describe(g), c.finding, remark, advice)
		switch {
		case g.hints != nil:
			r.Fixes = g.hints.fixes()
		case c.dependsOn != result.OnSize: // otherwise the usual remedy is already in place for small input
			r.Fixes = k.hints.fixes()
		}
	}
	r.Message = clip(display.Spell(strings.TrimSuffix(r.Message, ".")+"."), longestMessage)
	return r
}

// alike returns the clues that have the main one's topic, starting with it.
func (c *cause) alike() []*clue {
	main := c.mainClue()
	// The smallest case would say what the smallest request does, at greater length.
	return append([]*clue{main}, slices.DeleteFunc(slices.Clone(c.clues[1:]), func(k *clue) bool { return k.topic != main.topic })...)
}

// describe says what is wrong, with a guess and an example, or else two examples.
func (c *cause) describe(g guess) string {
	var examples []string
	for _, k := range c.alike() {
		if k.example != "" && len(examples) < 2 && !slices.Contains(examples, k.example) {
			examples = append(examples, k.example)
		}
	}
	detail := cmp.Or(g.says, strings.Join(examples, "; "))
	if g.says != "" && examples != nil {
		detail += " (" + examples[0] + ")"
	}
	return strings.TrimSuffix(c.mainClue().words()+": "+detail, ": ")
}

// bestGuess returns the first explanation that fits the clues, and that the passing cases do not refute.
func (c *cause) bestGuess(passes []*pass) guess {
	clues := append(c.alike(), c.clues[0])
	for _, g := range c.mainClue().guesses {
		misfits, isChance, isRefutable := 0, len(c.failures) < 3, g.spoils != nil
		for _, k := range clues {
			if at := slices.IndexFunc(k.guesses, func(other guess) bool { return other.says == g.says }); at < 0 {
				misfits++
			} else {
				isChance, isRefutable = isChance && k.guesses[at].byChance, isRefutable && k.guesses[at].spoils != nil
			}
		}
		// Small cases say nothing about the code that only large ones reach, and a scenario may check only a part of an answer.
		isRefuted := isRefutable && c.dependsOn != result.OnSize && slices.ContainsFunc(passes, func(p *pass) bool {
			return p.Vector != nil && p.request != nil && p.question == c.failures[0].question && g.spoils(p.request)
		})
		if misfits*20 <= len(clues) && !isChance && !isRefuted { // one answer in twenty may show a second bug as well
			return g
		}
	}
	return guess{}
}

// languages is the order in which hints are given. Any other language comes first.
var languages = []string{"Python", "JavaScript", "Go", "Java", "Rust", "Elixir"}

func (h hints) fixes() (fixes []result.Fix) {
	for _, language := range slices.SortedFunc(maps.Keys(h), func(a, b string) int {
		return cmp.Or(slices.Index(languages, a)-slices.Index(languages, b), cmp.Compare(a, b))
	}) {
		fixes = append(fixes, result.Fix{Language: language, Text: h[language]})
	}
	return fixes
}

// sentences joins those that are not empty.
func sentences(list ...string) string {
	return strings.Join(slices.DeleteFunc(list, func(s string) bool { return s == "" }), ". ")
}
