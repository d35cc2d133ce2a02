package history

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/reference/connectome"
)

// Decoding a record takes about twice as long as verifying it, and the records
// of an archive repeat the same few entries. So this file cuts a record's bytes
// into entries, and decodes each different entry once. On an accepted record the
// cuts are exact, since its members have one spelling and one order (D7), and no
// string holds a bare quote. On other bytes they give nonsense, but never panic.

// A class is one of D2's, in the order in which a record has them.
type class uint32

const (
	changedSign class = iota
	declaredAndObserved
	declaredNeverObserved
	observedButUndeclared
	classCount
)

func (c class) declared() bool { return c != observedButUndeclared }
func (c class) drifts() bool   { return c == observedButUndeclared || c == changedSign }

// split returns what stands between the brackets of each class, and the window.
func split(data []byte) (classes [classCount][]byte, window []byte) {
	_, rest, _ := bytes.Cut(data, []byte(`"changed_sign":[`))
	for c, end := range [classCount]string{
		`],"declared_and_observed":[`, `],"declared_never_observed":[`, `],"observed_but_undeclared":[`, `]},"coverage":{`,
	} {
		classes[c], rest, _ = bytes.Cut(rest, []byte(end))
	}
	if rest == nil { // a record that failed for being reformatted still has its window last
		rest = data
	}
	_, window, _ = bytes.Cut(rest, []byte(`"window":`))
	return classes, bytes.TrimSuffix(bytes.TrimSpace(window), []byte("}"))
}

// entryTexts yields the JSON object of each entry of a class.
func entryTexts(c class, list []byte) iter.Seq[[]byte] {
	next := []byte(`,{"from":"`)
	if c == changedSign {
		next = []byte(`,{"declared_sign":"`)
	}
	return func(yield func([]byte) bool) {
		for i := bytes.Index(list, next); i >= 0; i = bytes.Index(list, next) {
			if !yield(list[:i]) {
				return
			}
			list = list[i+1:]
		}
		if len(list) > 0 {
			yield(list)
		}
	}
}

// A Label identifies an edge (D1).
type Label struct{ From, To, Kind string }

func (l Label) String() string { return l.From + " -" + l.Kind + "-> " + l.To }

func (l Label) compare(m Label) int {
	return cmp.Or(cmp.Compare(l.From, m.From), cmp.Compare(l.To, m.To), cmp.Compare(l.Kind, m.Kind))
}

// An entry is the number of a label, and its class in one record.
type entry uint32

func newEntry(label int32, c class) entry { return entry(label)*entry(classCount) + entry(c) }

func (e entry) label() int32 { return int32(e / entry(classCount)) }
func (e entry) class() class { return class(e) % classCount }

// A labelTable numbers the labels of all records.
type labelTable struct {
	mu sync.Mutex
	table[Label]
	byText map[string]int32
}

// read returns a record's entries in the order of their numbers, and its server
// or else why it has none.
func (t *labelTable) read(classes [classCount][]byte) (entries []entry, server string, noServer error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entries = make([]entry, 0, 16)
	for c := range classCount {
		for text := range entryTexts(c, classes[c]) {
			entries = append(entries, newEntry(t.numberOfText(text), c))
		}
	}
	server, noServer = t.serverOf(entries)
	slices.Sort(entries)
	return entries, server, noServer
}

func (t *labelTable) numberOfText(text []byte) int32 {
	n, known := t.byText[string(text)]
	if !known {
		if t.byText == nil {
			t.byText = map[string]int32{}
		}
		var e connectome.Entry
		json.Unmarshal(text, &e) // fails only in a record that the verifier refused
		n = t.number(Label{e.From, e.To, string(e.Kind)})
		t.byText[string(text)] = n
	}
	return n
}

var errNoEdges = errors.New("it has no edges, so no id names its server; use --series folder, or a pointer into the window")

// serverOf returns the server at which every edge starts, or else the one server
// that every edge touches. So a call to or from another server does not move a
// record out of its series.
func (t *labelTable) serverOf(entries []entry) (string, error) {
	if len(entries) == 0 {
		return "", errNoEdges
	}
	ends := func(e entry) (from, to string) {
		from, _, _ = strings.Cut(t.values[e.label()].From, "/")
		to, _, _ = strings.Cut(t.values[e.label()].To, "/")
		return from, to
	}
	a, b := ends(entries[0]) // no other server can be the one
	allFromA, allTouchA, allTouchB := true, true, true
	for _, e := range entries {
		from, to := ends(e)
		allFromA = allFromA && from == a
		allTouchA = allTouchA && (from == a || to == a)
		allTouchB = allTouchB && (from == b || to == b)
	}
	switch {
	case allFromA || allTouchA && (a == b || !allTouchB):
		return a, nil
	case allTouchB && !allTouchA:
		return b, nil
	}
	var servers []string
	for _, e := range entries {
		from, to := ends(e)
		servers = append(servers, from, to)
	}
	slices.Sort(servers)
	return "", fmt.Errorf("its ids name several servers (%s); use --series folder, or a pointer into the window", firstFew(slices.Compact(servers)))
}

// pack appends entries to packed, in a byte or two each.
func pack(packed []byte, entries []entry) []byte {
	for _, e := range entries {
		packed = binary.AppendUvarint(packed, uint64(e))
	}
	return packed
}

func unpack(packed []byte) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for rest := packed; len(rest) > 0; {
			e, size := binary.Uvarint(rest)
			if !yield(entry(e)) {
				return
			}
			rest = rest[size:]
		}
	}
}

// storeEdges keeps a record's entries, and returns where.
func (h *History) storeEdges(entries []entry) int {
	at, packed := len(h.packed), pack(make([]byte, 0, 64), entries)
	h.packed = append(binary.AppendUvarint(h.packed, uint64(len(packed))), packed...)
	return at
}

func (h *History) edgesOf(r *record) iter.Seq[entry] {
	size, n := binary.Uvarint(h.packed[r.edgesAt:])
	return unpack(h.packed[r.edgesAt+n:][:size])
}

// declarationOf packs the declared labels, all in one class. Two records declare
// the same edges exactly if they get the same string.
func declarationOf(entries []entry) string {
	packed := make([]byte, 0, 64)
	for _, e := range entries {
		if e.class().declared() {
			packed = pack(packed, []entry{newEntry(e.label(), declaredAndObserved)})
		}
	}
	return string(packed)
}
