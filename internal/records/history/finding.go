package history

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
)

// A Kind is a kind of finding.
type Kind string

// These fail a history.
const (
	Gap       Kind = "gap"
	Overlap   Kind = "overlap"
	Duplicate Kind = "duplicate"
	Conflict  Kind = "conflict"
	Unplaced  Kind = "unplaced"
)

// These only inform.
const (
	Downgrade          Kind = "downgrade"
	KeyReturned        Kind = "key_returned"
	DeclarationChanged Kind = "declaration_changed"
	DriftDeclared      Kind = "drift_declared"
)

// Kinds lists them all, those that fail first.
var Kinds = []Kind{Gap, Overlap, Duplicate, Conflict, Unplaced, Downgrade, KeyReturned, DeclarationChanged, DriftDeclared}

// Fails reports whether a finding of this kind fails the history.
func (k Kind) Fails() bool { return slices.Index(Kinds, k) <= slices.Index(Kinds, Unplaced) }

// A Finding is something that shows only when records are set in time.
type Finding struct {
	Kind           Kind
	Series         string
	Start, End     time.Time // the time that it is about; none if it is Unplaced
	Added, Removed []Label   // what the declaration gained and lost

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

// Findings yields the unplaced records, and then the findings of each series.
func (h *History) Findings() iter.Seq[Finding] {
	all := []iter.Seq[Finding]{h.Unplaced()}
	for _, s := range h.Series {
		all = append(all, s.Findings())
	}
	return concat(all...)
}

// Unplaced yields a finding for each record that has no place.
func (h *History) Unplaced() iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for _, u := range h.unplaced {
			message := func() string { return h.reasons[u.reason] }
			if !yield(Finding{Kind: Unplaced, Series: u.series, history: h, sources: []source{u.source}, message: message}) {
				return
			}
		}
	}
}

// Findings yields the findings of one series. Those that fail come first, and
// those of one kind are in the order of time.
func (s *Series) Findings() iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		concat(s.gaps, s.overlaps, s.duplicates, s.conflicts, s.downgrades, s.returnedKeys, s.changedDeclarations, s.declaredDrift)(yield)
	}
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
