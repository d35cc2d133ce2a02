package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/conform/conform/internal/suite/result"
)

// A comparison sets runs side by side. People see them numbered from 1.
type comparison struct {
	runs     []Saved
	profiles []profileRow
	rules    []ruleRow
	changes  []change
}

// A change is what happened between two runs of one implementation.
type change struct {
	From           int          `json:"from"` // an index of the runs
	To             int          `json:"to"`
	Broke          []caseChange `json:"broke"`            // passed, and now goes wrong
	NewlyWrong     []caseChange `json:"newly_wrong"`      // was not judged, and goes wrong
	NoLongerJudged []caseChange `json:"no_longer_judged"` // is skipped or absent now: neither broken nor fixed
	Fixed          []caseChange `json:"fixed"`
	StillWrong     []caseChange `json:"still_wrong"`
	NewlyPassed    []caseChange `json:"newly_passed"`
}

// A caseChange is one case in two runs.
type caseChange struct {
	Name    string        `json:"name"`
	Before  result.Status `json:"before"`
	After   result.Status `json:"after"`
	Message string        `json:"message,omitempty"` // the later run's
}

// compare takes runs, the older first. Each is also set against the last one
// before it whose target has the same name.
func compare(runs []Saved) *comparison {
	c := &comparison{runs: runs, profiles: profileRows(runs), changes: []change{}}
	var reports []*result.Report
	last := map[string]int{}
	for i, r := range runs {
		reports = append(reports, r.Report)
		if before, ok := last[r.Target.Name]; ok {
			c.changes = append(c.changes, c.changeBetween(before, i))
		}
		last[r.Target.Name] = i
	}
	c.rules = ruleRows(reports...)
	return c
}

// Warnings say why runs may not be comparable.
func Warnings(runs []Saved) []string {
	var warnings []string
	for i, r := range runs {
		if r.Suite.Digest != runs[0].Suite.Digest || r.Suite.AddedDigest != runs[0].Suite.AddedDigest {
			warnings = append(warnings, fmt.Sprintf("the suite digests of runs 1 and %d differ, so their cases may differ too, even under one name", i+1))
		}
	}
	return warnings
}

func (c *comparison) changeBetween(from, to int) change {
	ch := change{From: from, To: to}
	later := c.runs[to].ResultsByName()
	for _, row := range caseRows(c.runs[from], c.runs[to]) {
		s := caseChange{Name: row.Name, Before: row.Statuses[0], After: row.Statuses[1]}
		if res := later[s.Name]; res != nil {
			s.Message = res.Message
		}
		if list := ch.listFor(s.Before, s.After); list != nil {
			*list = append(*list, s)
		}
	}
	return ch
}

func (ch *change) listFor(before, after result.Status) *[]caseChange {
	switch {
	case wentWrong(after) && before == result.Passed:
		return &ch.Broke
	case wentWrong(after) && wentWrong(before):
		return &ch.StillWrong
	case wentWrong(after):
		return &ch.NewlyWrong
	case after == result.Passed && wentWrong(before):
		return &ch.Fixed
	case after == result.Passed && before != result.Passed:
		return &ch.NewlyPassed
	case after != result.Passed && (before == result.Passed || wentWrong(before)):
		return &ch.NoLongerJudged
	}
	return nil
}

// A group is one of a change's lists.
type group struct {
	look
	Cases  []caseChange
	Listed bool // else it is no news, and only counted
}

// Groups puts the worst news first.
func (ch change) Groups() []group {
	return []group{
		{look{"Broke", "bad"}, ch.Broke, true},
		{look{"Newly judged, and wrong", "bad"}, ch.NewlyWrong, true},
		{look{"No longer judged", "warn"}, ch.NoLongerJudged, true},
		{look{"Fixed", "good"}, ch.Fixed, true},
		{look{"Still wrong", "plain"}, ch.StillWrong, false},
		{look{"Newly judged, and passed", "plain"}, ch.NewlyPassed, false},
	}
}

// Heading names the two runs.
func (ch change) Heading() string { return fmt.Sprintf("From run %d to run %d", ch.From+1, ch.To+1) }

// Move is "passed -> failed".
func (s caseChange) Move() string {
	return fmt.Sprintf("%s -> %s", statusLooks[s.Before].Word, statusLooks[s.After].Word)
}

// A caseRow is one case's status in each of some runs.
type caseRow struct {
	Name     string
	Rules    []string
	Statuses []result.Status
}

func caseRows(runs ...Saved) []caseRow {
	byName := map[string]caseRow{}
	for i, r := range runs {
		for _, res := range r.Results {
			if _, ok := byName[res.Name]; !ok {
				byName[res.Name] = caseRow{res.Name, res.Rules, slices.Repeat([]result.Status{absent}, len(runs))}
			}
			byName[res.Name].Statuses[i] = res.Status
		}
	}
	var rows []caseRow
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		rows = append(rows, byName[name])
	}
	return rows
}
