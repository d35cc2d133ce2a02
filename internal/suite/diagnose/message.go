package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

func (c *cause) report() result.Cause {
	message, examples, g := c.says, c.examples(), c.bestGuess()
	switch {
	case g.says != "" && examples != nil:
		message = fmt.Sprintf("%s: %s (%s)", message, g.says, examples[0])
	case g.says != "":
		message += ": " + g.says
	case examples != nil:
		message += ": " + strings.Join(examples[:min(len(examples), 2)], "; ")
	}
	message = sentences(message, c.advice)
	r := result.Cause{Rule: c.rule, Cases: len(c.failures), Smallest: c.failures[0].name, Fixes: fixes[cmp.Or(g.fix, c.fix)],
		Message: display.Spell(display.Clip(strings.TrimSuffix(message, "."), 900) + ".")}
	for _, f := range c.failures {
		r.Names = append(r.Names, f.name)
	}
	slices.Sort(r.Names)
	return r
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

// bestGuess returns the explanation that fits the most clues, if it fits nearly all.
func (c *cause) bestGuess() guess {
	var best guess
	fits := map[guess]int{}
	for _, k := range c.clues {
		for _, g := range k.guesses {
			fits[g]++
		}
	}
	for _, k := range c.clues {
		for _, g := range k.guesses {
			if fits[g] > fits[best] {
				best = g
			}
		}
	}
	if fits[best]*5 < len(c.clues)*4 {
		return guess{}
	}
	return best
}
