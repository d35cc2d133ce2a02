package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/history"
)

// This file puts a history in words for someone who has not read the manual.

// kindWords has a title for each kind of finding. One that fails also has words for the last line, and for the first sentence.
var kindWords = map[history.Kind]struct {
	title         string
	count, clause plural
}{
	history.Absent:    {"System absent", plural{"absent", "absent"}, plural{"expected system has no record", "expected systems have no record"}},
	history.Rewritten: {"Rewritten", plural{"rewritten", "rewritten"}, plural{"record was rewritten since the earlier paper", "records were rewritten since the earlier paper"}},
	history.Vanished:  {"Vanished", plural{"vanished", "vanished"}, plural{"record of the earlier paper has vanished", "records of the earlier paper have vanished"}},
	history.Gap:       {"No record", plural{"gap", "gaps"}, plural{"stretch of time has no record", "stretches of time have no record"}},
	history.Overlap:   {"Covered twice", plural{"overlap", "overlaps"}, plural{"stretch of time is covered twice", "stretches of time are covered twice"}},
	history.Duplicate: {"Copied", plural{"duplicate", "duplicates"}, plural{"record is there more than once", "records are there more than once"}},
	history.Conflict:  {"Records disagree", plural{"conflict", "conflicts"}, plural{"period has records that disagree", "periods have records that disagree"}},
	history.Unplaced:  {"Not set in time", plural{"unplaced", "unplaced"}, plural{"record cannot be set in time", "records cannot be set in time"}},

	history.Silent:              {title: "Nothing observed"},
	history.Downgrade:           {title: "Older format"},
	history.WeakerDigest:        {title: "Weaker digest"},
	history.KeyReturned:         {title: "Key out of turn"},
	history.DeclarationChanged:  {title: "Declaration changed"},
	history.DeclaredSignChanged: {title: "Declared sign changed"},
	history.DriftDeclared:       {title: "Drift declared"},
}

// trendWords spell out the trends of drift.
var trendWords = map[string]string{
	"lasting": "it goes on", "new": "it is new, and goes on", "gone": "the many records since then lack it",
	"unclear": "the records do not show whether it goes on", "declared": "it is declared now",
}

// faults returns a clause for each of these kinds of finding that there is.
func (h *History) faults(kinds ...history.Kind) (clauses []string) {
	for _, kind := range kinds {
		if n := h.Counts[kind]; n > 0 && kind.Fails() {
			clauses = append(clauses, kindWords[kind].clause.of(n))
		}
	}
	return clauses
}

// Sentence says what is wrong, or what was shown.
func (h *History) Sentence() string {
	clauses := append(faults(h.summary, h.shortfall()), h.faults(history.Kinds...)...)
	if h.FailOnDrift && h.Drifting() > 0 {
		clauses = append(clauses, drifted.of(h.Drifting()))
	}
	if i := slices.Index(clauses, kindWords[history.Gap].clause.of(1)); i >= 0 {
		clauses[i] = h.onlyGap()
	}
	reservations := leftOut(h.summary)
	if n := h.Counts[history.Silent]; n > 0 {
		reservations = append(reservations, "nothing was observed during "+plural{"stretch of time", "stretches of time"}.of(n))
	}
	if h.Drifting() > 0 {
		reservations = append(reservations, drifted.of(h.Drifting()))
	}
	return conclusion(clauses, soundness(h.summary, h.Placed())+", with no gap "+h.covered(), reservations)
}

var drifted = plural{"connection was not as declared", "connections were not as declared"}

func (h *History) onlyGap() string {
	for f := range h.Findings() {
		if f.Kind == history.Gap {
			return fmt.Sprintf("no record%s covers %s", strings.TrimSuffix(" of "+display.Clip(f.Series, 100), " of "), history.Period(f.Start, f.End))
		}
	}
	return ""
}

// covered says which time was looked at for gaps.
func (h *History) covered() string {
	var periods, names []string
	for _, s := range h.Series {
		start, end := s.Start, s.End
		if h.Start != nil {
			start = *h.Start
		}
		if h.End != nil {
			end = *h.End
		}
		periods, names = append(periods, history.Period(start, end)), append(names, display.Clip(s.Name, 100))
	}
	const fewNames = 5
	systems := " for " + inWords(names)
	if len(names) > fewNames {
		systems = fmt.Sprintf(" for %d systems", len(names))
	}
	if periods = slices.Compact(periods); len(periods) != 1 {
		return "between the first record and the last" + systems
	}
	return "in " + periods[0] + strings.TrimSuffix(systems, " for ")
}

// checks lists what the history adds to the checks of the audit, and what it leaves unchecked.
func (h *History) checks() (made []check, unmade []string) {
	made, unmade = auditChecks(h.audit, h.summary)
	add := func(question, yes string, kinds ...history.Kind) {
		c := answer(question, yes, h.faults(kinds...))
		if c.Tone == "good" && !h.summary.Complete() {
			c.Answer, c.Tone, c.Detail = "Not known", "warn", "not everything could be checked"
		}
		made = append(made, c)
	}
	if len(h.Series) > 0 {
		add("Is the time covered, and only once?", "there is no gap "+h.covered(), history.Gap, history.Overlap, history.Duplicate, history.Conflict, history.Unplaced)
	}
	if h.Expect != nil {
		add("Is every expected system there?", inWords(h.Expect), history.Absent)
	} else {
		unmade = append(unmade, "No systems were named as expected, so one that is wholly missing does not show.")
	}
	switch p := h.Paper; {
	case p == nil:
		unmade = append(unmade, "No earlier paper was given, so a record that was rewritten and signed again does not show.")
	case p.Unchanged+h.Counts[history.Rewritten]+h.Counts[history.Vanished] > 0:
		add("Are the records of the earlier paper still there?", display.Count(p.Unchanged, "record")+" unchanged", history.Rewritten, history.Vanished)
	}
	if len(h.Series) > 0 {
		made = append(made, driftCheck(h.Drifting(), drifted.of(h.Drifting()), h.FailOnDrift))
	}
	return made, slices.Concat(h.Caveats(), unmade, []string{"A record's period is its writer's own claim. " + unseen})
}
