package history

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/outline"
)

// A Kind is a kind of finding.
type Kind string

// These fail a history.
const (
	Absent    Kind = "absent"
	Rewritten Kind = "rewritten"
	Vanished  Kind = "vanished"
	Gap       Kind = "gap"
	Overlap   Kind = "overlap"
	Duplicate Kind = "duplicate"
	Conflict  Kind = "conflict"
	Unplaced  Kind = "unplaced"
)

// These only inform.
const (
	Silent              Kind = "silent"
	Downgrade           Kind = "downgrade"
	WeakerDigest        Kind = "weaker_digest"
	KeyReturned         Kind = "key_returned"
	DeclarationChanged  Kind = "declaration_changed"
	DeclaredSignChanged Kind = "declared_sign_changed"
	DriftDeclared       Kind = "drift_declared"
)

// Kinds lists them all, those that fail first.
var Kinds = []Kind{
	Absent, Rewritten, Vanished, Gap, Overlap, Duplicate, Conflict, Unplaced,
	Silent, Downgrade, WeakerDigest, KeyReturned, DeclarationChanged, DeclaredSignChanged, DriftDeclared,
}

// Fails reports whether a finding of this kind fails the history.
func (k Kind) Fails() bool { return slices.Index(Kinds, k) <= slices.Index(Kinds, Unplaced) }

// HasTime reports whether a finding of this kind has a start and an end.
func (k Kind) HasTime() bool { return k != Unplaced && k != Absent }

// A Finding is something that shows only when records are set in time.
type Finding struct {
	Kind           Kind
	Series         string
	Start, End     time.Time       // the time that it is about; if its Kind has one
	Added, Removed []outline.Label // what the declaration gained and lost

	history *History
	sources []source
	message func() string // most walks only count, so the words wait until they are needed
}

// Message says what was found, in a sentence that may hold any text.
func (f Finding) Message() string { return f.message() }

// Paths names the records that the finding is about.
func (f Finding) Paths() []string {
	paths := make([]string, len(f.sources))
	for i, s := range f.sources {
		paths[i] = f.history.name(s)
	}
	return paths
}

func (s *Series) finding(kind Kind, w window, message func() string, sources ...source) Finding {
	return Finding{Kind: kind, Series: s.Name, Start: w.start.time(), End: w.end.time(), history: s.history, sources: sources, message: message}
}

// Findings yields what is wrong with the delivery as a whole, and then the findings of each series.
func (h *History) Findings() iter.Seq[Finding] {
	all := []iter.Seq[Finding]{h.General()}
	for _, s := range h.Series {
		all = append(all, s.Findings())
	}
	return concat(all...)
}

// General yields the findings that need no series to be there: what was expected
// and is not, and the records that have no place.
func (h *History) General() iter.Seq[Finding] {
	all := []iter.Seq[Finding]{h.absences, h.unplacedRecords}
	for _, name := range slices.Sorted(maps.Keys(h.series)) {
		if s := h.series[name]; s.Len() == 0 {
			all = append(all, s.lost)
		}
	}
	return concat(all...)
}

func (h *History) absences(yield func(Finding) bool) {
	for _, name := range h.Expect {
		s := cmp.Or(h.series[name], &Series{})
		message := func() string {
			if len(s.failed) > 0 {
				return fmt.Sprintf("%s was expected, and none of its records passed", name)
			}
			return fmt.Sprintf("%s was expected, and has no record", name)
		}
		if s.Len() == 0 && !yield(Finding{Kind: Absent, Series: name, history: h, message: message}) {
			return
		}
	}
}

func (h *History) unplacedRecords(yield func(Finding) bool) {
	for _, u := range h.unplaced {
		message := func() string { return h.reasons[u.reason] }
		if !yield(Finding{Kind: Unplaced, Series: u.series, history: h, sources: []source{u.source}, message: message}) {
			return
		}
	}
}

// Findings yields the findings of one series. Those that fail come first, and
// those of one kind are in the order of time.
func (s *Series) Findings() iter.Seq[Finding] {
	return concat(s.lost, s.gaps, s.overlaps, s.duplicates, s.conflicts,
		s.silences, s.downgrades(), s.weakerDigests(), s.returnedKeys, s.changedDeclarations, s.changedSigns, s.declaredDrift)
}

func concat(parts ...iter.Seq[Finding]) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for _, part := range parts {
			for f := range part {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// firstFew lists some items for a message, and counts the rest.
func firstFew[T any](items []T) string {
	const shown, longest = 5, 300
	var parts []string
	for _, item := range items[:min(len(items), shown)] {
		parts = append(parts, display.Clip(fmt.Sprint(item), longest))
	}
	if len(items) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(items)-shown))
	}
	return strings.Join(parts, ", ")
}
