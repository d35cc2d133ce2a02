package main

import (
	"fmt"
	"slices"
	"strings"
)

// A tally sets the verdicts against the list of survivors.
type tally struct {
	mutants, unlisted int
	killed            map[fate]int
	listed            map[string]int // by reason
	unseen            []*mutation    // the survivors that are said to change no answer
	complaints        []string
}

func count(mutations []*mutation, verdicts []verdict, l list) *tally {
	t := &tally{mutants: len(mutations), killed: map[fate]int{}, listed: map[string]int{}}
	for i, m := range mutations {
		switch e := l.find(m.key); {
		case verdicts[i].Fate != survived && (e == nil || e.reason != chance):
			t.killed[verdicts[i].Fate]++
		case e == nil:
			t.unlisted++
			t.complaints = append(t.complaints, fmt.Sprint("unlisted survivor: ", m))
		default:
			e.used = true
			t.listed[e.reason]++
			if e.reason != missed && e.reason != chance {
				t.unseen = append(t.unseen, m)
			}
		}
	}
	var stale []string
	for k, e := range l {
		if !e.used {
			stale = append(stale, fmt.Sprintf("stale entry: %s %s: %s (%s)", k.path, k.function, k.change, e.place))
		}
	}
	slices.Sort(stale)
	t.complaints = append(t.complaints, stale...)
	if killed, visible := t.score(); visible == 0 || killed*100 < visible*95 {
		t.complaints = append(t.complaints, "fewer than 95% of the mutants that can change an answer were killed")
	}
	return t
}

// score counts the mutants that were killed, and those that could have been.
func (t *tally) score() (killed, visible int) {
	for _, n := range t.killed {
		killed += n
	}
	return killed, killed + t.unlisted + t.listed[missed] + t.listed[chance]
}

func (t *tally) String() string {
	var out strings.Builder
	killed, visible := t.score()
	fmt.Fprintf(&out, "mutants: %d\nkilled: %d (%.1f%%)\n", t.mutants, killed, percent(killed, t.mutants))
	for _, f := range []fate{wrongAnswer, crashed, ranAway} {
		fmt.Fprintf(&out, "  %-15s %5d\n", f, t.killed[f])
	}
	fmt.Fprintf(&out, "survived: %d\n", t.mutants-killed)
	for _, reason := range reasons {
		fmt.Fprintf(&out, "  %-15s %5d\n", reason, t.listed[reason])
	}
	fmt.Fprintf(&out, "  %-15s %5d\n", "unlisted", t.unlisted)
	fmt.Fprintf(&out, "killed, of those that can change an answer: %d of %d (%.1f%%)\n", killed, visible, percent(killed, visible))
	return out.String()
}

func percent(part, all int) float64 { return 100 * float64(part) / float64(max(all, 1)) }
