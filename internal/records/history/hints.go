package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
)

// Caveats lists what a reader might take to have been checked, but was not.
func (h *History) Caveats() (caveats []string) {
	add := func(when bool, format string, args ...any) {
		if when {
			caveats = append(caveats, fmt.Sprintf(format, args...))
		}
	}
	outside := 0
	var unexpected []string
	for _, s := range h.Series {
		for _, r := range s.records {
			if !h.inPeriod(r.window) {
				outside++
			}
		}
		if _, found := slices.BinarySearch(h.Expect, s.Name); h.Expect != nil && !found {
			unexpected = append(unexpected, s.Name)
		}
	}
	hasSeries := len(h.Series) > 0
	add(hasSeries && h.Start == nil && h.End == nil, "No period was stated, so records missing before the first or after the last do not show.")
	add(hasSeries && h.Start == nil && h.End != nil, "The period has no start, so records missing before the first do not show.")
	add(hasSeries && h.Start != nil && h.End == nil, "The period has no end, so records missing after the last do not show.")
	add(outside > 0, "%s outside the period: gaps there are not reported.", display.Count(outside, "record"))
	add(unexpected != nil, "Series that were not expected: %s.", firstFew(unexpected))
	if before, after, found := h.splitSystem(); found {
		add(true, "The series %s and %s follow each other in time, as one system's records would: a gap between them does not show.", before, after)
	}
	add(h.undecided > 0, "%s set in time unproven, for want of a check that could not be made.", display.Count(h.undecided, "record"))
	add(h.envelopes > 0, "%s verified, but not set in time: an envelope has no window.", display.Count(h.envelopes, "graph envelope"))
	if p := h.Paper; p != nil {
		add(p.GoneOutside > 0, "The earlier paper lists %s outside the period that this delivery lacks.", display.Count(p.GoneOutside, "record"))
		add(p.RewrittenOutside > 0, "Rewritten since the earlier paper, but outside the period, and so no failure: %s.", display.Count(p.RewrittenOutside, "record"))
		add(p.Verdict != "passed", "The earlier paper's own verdict was %q: only the records that it set in time were compared.", p.Verdict)
	}
	return caveats
}

// splitSystem looks for one server in two series that never run at the same
// time. Folders named after months do that, and would hide a missing month.
func (h *History) splitSystem() (before, after string, found bool) {
	byStart := slices.Clone(h.Series)
	slices.SortStableFunc(byStart, func(a, b *Series) int { return a.Start.Compare(b.Start) })
	latest := map[string]*Series{}
	for _, s := range byStart {
		servers := strings.Join(s.servers, "/")
		if before := latest[servers]; before != nil && before.End.Sub(s.Start) <= h.slack {
			return display.Clip(before.Name, 100), display.Clip(s.Name, 100), true
		}
		latest[servers] = s
	}
	return "", "", false
}

// The ways out, in words for the command.
const (
	HintSeries  = "say what tells the systems apart with --series folder or a pointer such as --series /host; --series none makes one series"
	HintFolders = "records in different folders cover the same times; if each folder is a system, --series folder keeps them apart"
	HintHosts   = "many records cover the same times; if the windows name their system, a pointer such as --series /host keeps them apart"
	HintPeriod  = "if this delivery is not meant to repeat the earlier one, state its period with --from and --to"
)

func (h *History) addHint(hint string) {
	if hint != "" && !slices.Contains(h.hints, hint) {
		h.hints = append(h.hints, hint)
	}
}

// Hints says what to try next. Each is one of the constants above, or outline.HintWindows.
func (h *History) Hints() []string {
	// A few clashes are faults of the archive. When most records clash, a series holds several systems.
	for _, s := range h.Series {
		clashing, acrossFolders := 0, 0
		for i, r := range s.records[1:] {
			if before := s.records[i]; before.end.since(r.start) > h.slack {
				clashing++
				if filepath.Dir(h.paths[before.path]) != filepath.Dir(h.paths[r.path]) {
					acrossFolders++
				}
			}
		}
		switch {
		case 3*clashing < s.Len():
		case 2*acrossFolders >= clashing:
			h.addHint(HintFolders)
		case clashing > 1:
			h.addHint(HintHosts)
		}
	}
	return h.hints
}
