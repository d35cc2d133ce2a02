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
	switch {
	case len(h.Series) == 0:
	case h.From == nil && h.To == nil:
		caveats = append(caveats, "Records missing before the first or after the last do not show: state the period with --from and --to.")
	case h.From == nil:
		caveats = append(caveats, "Records missing before the first do not show: give --from.")
	case h.To == nil:
		caveats = append(caveats, "Records missing after the last do not show: give --to.")
	}
	if n := h.outsidePeriod(); n > 0 {
		caveats = append(caveats, display.Count(n, "record")+" outside the period: gaps there are not reported, but all else is.")
	}
	if h.envelopes > 0 {
		caveats = append(caveats, display.Count(h.envelopes, "graph envelope")+" verified, but not set in time: an envelope has no window.")
	}
	return caveats
}

func (h *History) outsidePeriod() (n int) {
	for _, s := range h.Series {
		for r := range s.Records() {
			if h.From != nil && r.Start.Before(*h.From) && !r.End.After(*h.From) || h.To != nil && !r.Start.Before(*h.To) {
				n++
			}
		}
	}
	return n
}

// serversInHint is how many of a series' servers are kept.
const serversInHint = 4

// Hint says how to choose the series if they look wrong, or returns "".
func (h *History) Hint() string {
	for _, s := range h.Series {
		// One server's record could stand in the place of another's, and leave no gap.
		if len(s.servers) > 1 {
			return fmt.Sprintf("records of several servers (such as %s) were read as one series; --series server keeps them apart",
				firstFew(slices.Sorted(slices.Values(s.servers))))
		}
	}
	switch {
	case len(h.Series) == 0:
		return ""
	case h.SeriesBy != "":
		return h.hintOfSplitSystem()
	}
	// A few clashes are faults of the archive. When most windows clash, it holds several systems.
	s, clashes, acrossFolders := h.Series[0], 0, 0
	for f := range concat(s.overlaps, s.duplicates, s.conflicts) {
		clashes++
		if filepath.Dir(h.paths[f.sources[0].path]) != filepath.Dir(h.paths[f.sources[len(f.sources)-1].path]) {
			acrossFolders++
		}
	}
	switch {
	case clashes > 0 && 2*acrossFolders >= s.Windows:
		return "records in different folders cover the same times; if each folder is a system, --series folder keeps them apart"
	case clashes > 1 && 2*clashes >= s.Windows:
		return "many records cover the same times; if the windows name their system, a pointer such as --series /host keeps them apart"
	}
	return ""
}

// hintOfSplitSystem looks for one server in two series that never run at the same
// time. Folders named after months do that, and would hide a missing month.
func (h *History) hintOfSplitSystem() string {
	byStart := slices.Clone(h.Series)
	slices.SortStableFunc(byStart, func(a, b *Series) int { return a.Start.Compare(b.Start) })
	latest := map[string]*Series{}
	for _, s := range byStart {
		server := strings.Join(s.servers, "") // it has one at most
		if before := latest[server]; before != nil && before.End.Sub(s.Start) <= h.Slack {
			return fmt.Sprintf("the series %q and %q follow each other in time, as one system's records would; a gap between two series is not reported",
				display.Clip(before.Name, 100), display.Clip(s.Name, 100))
		}
		latest[server] = s
	}
	return ""
}
