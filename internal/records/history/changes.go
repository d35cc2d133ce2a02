package history

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/internal/versions"
)

// The findings of this file follow a record's version, digest and declaration
// from each window to the next.

// changes yields each record with a value that no record of the window before
// it has, beside the record of that window whose value is greatest. Records on
// one window are in no order of time, so they are not compared with each other.
// A record whose value is none is passed over.
func (s *Series) changes(value func(*record) int32) iter.Seq2[*record, *record] {
	return func(yield func(before, after *record) bool) {
		var before *record
		var had, has []int32
		for same := range s.windows() {
			has = has[:0]
			greatest := same[0]
			var reported map[int32]bool
			for _, r := range same {
				v := value(r)
				has = append(has, v)
				if v > value(greatest) {
					greatest = r
				}
				if _, kept := slices.BinarySearch(had, v); kept || v == none || before == nil || reported[v] {
					continue
				}
				if !yield(before, r) {
					return
				}
				if reported == nil {
					reported = map[int32]bool{}
				}
				reported[v] = true
			}
			if value(greatest) != none {
				slices.Sort(has)
				before, had, has = greatest, has, had
			}
		}
	}
}

// stepsDown yields each change to a lower value, which name puts in words.
func (s *Series) stepsDown(kind Kind, value func(*record) int32, name func(int32) string) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for before, after := range s.changes(value) {
			message := func() string {
				return fmt.Sprintf("%s follows %s at %s", name(value(after)), name(value(before)), after.start)
			}
			if value(after) < value(before) && !yield(s.finding(kind, after.window, message, before.source, after.source)) {
				return
			}
		}
	}
}

func (s *Series) downgrades() iter.Seq[Finding] {
	return s.stepsDown(Downgrade, func(r *record) int32 { return int32(r.version) }, func(v int32) string { return fmt.Sprint("version ", v) })
}

func (s *Series) weakerDigests() iter.Seq[Finding] {
	return s.stepsDown(WeakerDigest, func(r *record) int32 { return int32(r.algorithm) }, func(a int32) string { return versions.Algorithms[a] })
}

// changedDeclarations yields each record that declares other edges than the one before.
func (s *Series) changedDeclarations(yield func(Finding) bool) {
	h := s.history
	for before, after := range s.changes(h.declarationOf) {
		added, removed := h.declaredOnlyBy(after, before), h.declaredOnlyBy(before, after)
		f := s.finding(DeclarationChanged, after.window, func() string {
			var parts []string
			if len(added) > 0 {
				parts = append(parts, fmt.Sprintf("gains %s (%s)", display.Count(len(added), "edge"), firstFew(added)))
			}
			if len(removed) > 0 {
				parts = append(parts, fmt.Sprintf("loses %s (%s)", display.Count(len(removed), "edge"), firstFew(removed)))
			}
			return fmt.Sprintf("at %s the declaration %s", after.start, strings.Join(parts, " and "))
		}, before.source, after.source)
		f.Added, f.Removed = added, removed
		if !yield(f) {
			return
		}
	}
}

// declaredOnlyBy returns the labels that a declares and b does not.
func (h *History) declaredOnlyBy(a, b *record) (labels []outline.Label) {
	ofB := h.declared(h.declarationOf(b))
	for _, label := range h.declared(h.declarationOf(a)) {
		if _, found := slices.BinarySearch(ofB, label); !found {
			labels = append(labels, h.reader.Labels.Values[label])
		}
	}
	slices.SortFunc(labels, outline.Label.Compare)
	return labels
}

// declaredDrift yields, once for each edge, the first declaration of an edge
// that was observed undeclared in an earlier window.
func (s *Series) declaredDrift(yield func(Finding) bool) {
	h := s.history
	undeclared := map[int32]*Edge{}
	for _, edge := range s.Edges {
		if edge.Class == Undeclared {
			undeclared[edge.label] = edge
		}
	}
	for _, r := range s.changes(h.declarationOf) {
		var declared []*Edge
		for _, label := range h.declared(h.declarationOf(r)) {
			if edge := undeclared[label]; edge != nil && edge.FirstSeen.Before(r.start.time()) {
				declared = append(declared, edge)
				delete(undeclared, label)
			}
		}
		slices.SortFunc(declared, func(a, b *Edge) int { return a.Label.Compare(b.Label) })
		for _, edge := range declared {
			f := s.finding(DriftDeclared, r.window, func() string {
				return fmt.Sprintf("%s was observed undeclared at %s, and is declared at %s", edge.Label, Moment(edge.FirstSeen), r.start)
			}, edge.first, r.source)
			f.Added = []outline.Label{edge.Label}
			if !yield(f) {
				return
			}
		}
	}
}
