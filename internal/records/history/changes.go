package history

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
)

// The findings of this file follow a record's version, key and declaration
// from each window to the next.

// changes yields each record with a value that no record of the window before
// it has, beside the record of that window whose value is greatest. Records on
// one window are in no order of time, so they are not compared with each other.
func (s *Series) changes(value func(*record) int32) iter.Seq2[*record, *record] {
	return func(yield func(before, after *record) bool) {
		var before *record
		var had, has []int32
		for same := range s.windows() {
			has = has[:0]
			greatest := &same[0]
			var reported map[int32]bool
			for i := range same {
				r, v := &same[i], value(&same[i])
				has = append(has, v)
				if v > value(greatest) {
					greatest = r
				}
				if _, kept := slices.BinarySearch(had, v); kept || before == nil || reported[v] {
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
			slices.Sort(has)
			before, had, has = greatest, has, had
		}
	}
}

// downgrades yields each step down to an older version.
func (s *Series) downgrades(yield func(Finding) bool) {
	for before, after := range s.changes(func(r *record) int32 { return int32(r.version) }) {
		if after.version > before.version {
			continue
		}
		message := func() string {
			return fmt.Sprintf("version %d follows version %d at %s", after.version, before.version, after.start)
		}
		if !yield(s.finding(Downgrade, after.window, message, before.source, after.source)) {
			return
		}
	}
}

// returnedKeys yields each return to a retired key. A key is retired once a key
// that is new to the series signs a later window. So when A, B, A and B sign in
// turn, A has returned, and B has only carried on.
func (s *Series) returnedKeys(yield func(Finding) bool) {
	keys := s.history.keys.values
	firstUse := map[int16]*record{}
	var successors []*record // the first record of each key, in order
	for i := range s.records {
		if r := &s.records[i]; keys[r.key] != nil && firstUse[r.key] == nil {
			firstUse[r.key], successors = r, append(successors, r)
		}
	}
	for before, after := range s.changes(func(r *record) int32 { return int32(r.key) }) {
		first := firstUse[after.key]
		i := slices.IndexFunc(successors, func(r *record) bool {
			return first != nil && first.window.compare(r.window) < 0 && r.window.compare(after.window) < 0
		})
		if i < 0 {
			continue
		}
		message := func() string {
			return fmt.Sprintf("%s signs again at %s, though %s took over at %s",
				keys[after.key].File, after.start, keys[successors[i].key].File, successors[i].start)
		}
		if !yield(s.finding(KeyReturned, after.window, message, before.source, after.source)) {
			return
		}
	}
}

// changedDeclarations yields each record that declares other edges than the one before.
func (s *Series) changedDeclarations(yield func(Finding) bool) {
	h := s.history
	for before, after := range s.changes(func(r *record) int32 { return r.declaration }) {
		added, removed := h.labelsOf(h.declaredOnlyBy(after, before)), h.labelsOf(h.declaredOnlyBy(before, after))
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

// declaredDrift yields, once for each edge, the first declaration of an edge
// that was observed undeclared in an earlier window.
func (s *Series) declaredDrift(yield func(Finding) bool) {
	undeclared := map[int32]*Edge{}
	for e, edge := range s.edges {
		if e.class() == observedButUndeclared {
			undeclared[e.label()] = edge
		}
	}
	for i := 0; i < len(s.records) && len(undeclared) > 0; i++ {
		r := &s.records[i]
		var declared []*Edge
		for e := range s.history.edgesOf(r) {
			if edge := undeclared[e.label()]; edge != nil && e.class().declared() && edge.FirstSeen.Before(r.start.time()) {
				declared = append(declared, edge)
				delete(undeclared, e.label())
			}
		}
		slices.SortFunc(declared, func(a, b *Edge) int { return a.Label.compare(b.Label) })
		for _, edge := range declared {
			f := s.finding(DriftDeclared, r.window, func() string {
				return fmt.Sprintf("%s was observed undeclared at %s, and is declared at %s", edge.Label, FormatTime(edge.FirstSeen), r.start)
			}, edge.first, r.source)
			f.Added = []Label{edge.Label}
			if !yield(f) {
				return
			}
		}
	}
}

// declaredOnlyBy returns the entries that a declares and b does not.
func (h *History) declaredOnlyBy(a, b *record) []entry {
	declared := func(r *record) []entry { return slices.Collect(unpack([]byte(h.declarations.values[r.declaration]))) }
	ofB := declared(b)
	return slices.DeleteFunc(declared(a), func(e entry) bool {
		_, found := slices.BinarySearch(ofB, e)
		return found
	})
}

func (h *History) labelsOf(entries []entry) (labels []Label) {
	for _, e := range entries {
		labels = append(labels, h.labels.values[e.label()])
	}
	slices.SortFunc(labels, Label.compare)
	return labels
}
