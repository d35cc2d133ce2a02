package diagnose

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
)

// examineEnvelope compares two graph envelopes.
func (f *failure) examineEnvelope(wanted, written any) {
	want, got, ok := f.examineShape(wanted, written, "the envelope", "G3")
	if !ok {
		return
	}
	f.examineHead(want, got)
	for _, name := range []string{"nodes", "edges"} {
		if value, has := got.Lookup(name); has && !f.examineList(name, want.Get(name), value) {
			return
		}
	}
}

// examineList reports whether it is worth reading on.
func (f *failure) examineList(name string, wanted, written any) bool {
	if _, isArray := written.([]any); !isArray {
		f.note(clue{topic: "list type", rule: "G3", layer: layerContent, says: name + " is not written as an array", example: spelled(written), fix: "empty", follows: []string{"empty"}})
		return false
	}
	want, got := listOf(wanted), listOf(written)
	if !f.examineEntryShape(wanted, written, "a node or an edge", "G3") || !f.examineIDs(want.labels, got.labels) {
		return false
	}
	if len(want.labels) != len(got.labels) || slices.ContainsFunc(want.labels, func(l label) bool { return got.entries[l] == nil }) {
		f.note(clue{topic: "list", rule: "G3", layer: layerContent, says: "the envelope does not list the " + name + " that were given",
			example: fmt.Sprintf("%d instead of %d", len(got.labels), len(want.labels)), advice: "Write every node and every edge, of both provenances"})
		return false
	}
	if !slices.Equal(want.labels, got.labels) {
		f.note(clue{topic: "graph order", rule: "G4", layer: layerRecord, says: name + " are in the wrong order", example: misplaced(want.labels, got.labels, label.String),
			guesses: labelGuesses(want.labels, got.labels, f.exchange.Request), length: len(got.labels), fix: "utf8",
			advice: "Sort nodes by NFC id, and edges by from, to, kind and provenance, each by UTF-8 bytes"})
	}
	for _, l := range want.labels {
		f.examineEntry(want.entries[l], got.entries[l])
	}
	return true
}

func (f *failure) examineEntry(want, got jsontree.Object) {
	f.examineShape(want, got, "a node or an edge", "G3")
	for _, m := range want {
		switch value, has := got.Lookup(m.Name); {
		case !has || same(value, m.Value):
		case m.Name == "labels":
			f.examineValue(m.Value, value, site{"labels", f.exchange.Request.Get("graph")})
		default:
			k := clue{topic: "word", rule: "G3", layer: layerContent, says: "a " + m.Name + " is not written as it was given", example: instead(m.Value, value)}
			if m.Name == "sign" {
				k.rule, k.advice = "H1", "Each version has its own signs; never translate one"
			}
			f.note(k)
		}
	}
}
