package outline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/reference/connectome"
)

// A Class is one of D2's, in the order in which a record has them.
type Class uint8

const (
	ChangedSign Class = iota
	DeclaredAndObserved
	DeclaredNeverObserved
	ObservedButUndeclared
	classCount
)

func (c Class) Declared() bool { return c != ObservedButUndeclared }
func (c Class) Observed() bool { return c != DeclaredNeverObserved }
func (c Class) Drifts() bool   { return c == ObservedButUndeclared || c == ChangedSign }

// A Label identifies an edge (D1).
type Label struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
}

func (l Label) String() string { return l.From + " -" + l.Kind + "-> " + l.To }

// Compare orders labels.
func (l Label) Compare(m Label) int {
	return cmp.Or(cmp.Compare(l.From, m.From), cmp.Compare(l.To, m.To), cmp.Compare(l.Kind, m.Kind))
}

// Signs are the two signs of an entry in the class ChangedSign.
type Signs struct {
	Declared connectome.Sign `json:"declared_sign"`
	Observed connectome.Sign `json:"observed_sign"`
}

// An Entry is what a record says of one edge.
type Entry struct {
	Label int32 // a position in Reader.Labels
	Class Class
	Signs Signs
}

// Edges is what a record says of all its edges. Records may share one.
type Edges struct {
	Entries  []int32  // positions in Reader.Entries
	Declared []int32  // positions in Reader.Labels, ascending
	Observed bool     // some edge was
	Drifts   bool     // some edge does
	Servers  []string // see [Servers]
}

// A Reader reads the classes of records. Read is safe for concurrent use, and
// the tables may be looked at once the last has returned.
type Reader struct {
	Labels  Table[Label]
	Entries Table[Entry]

	mu         sync.Mutex
	byText     [classCount]map[string]int32 // positions in Entries
	recent     map[string]*Edges            // by the text of the classes
	recentSize int
}

// maxRecent bounds the bytes of the classes that a Reader remembers whole.
const maxRecent = 2 << 20

// Read returns the edges in the text of a record's classes.
func (r *Reader) Read(classes []byte) *Edges {
	r.mu.Lock()
	defer r.mu.Unlock()
	if edges := r.recent[string(classes)]; edges != nil {
		return edges
	}
	edges := &Edges{}
	for class, text := range entryTexts(classes) {
		n := r.entryNumber(class, text)
		edges.Entries = append(edges.Entries, n)
		if class.Declared() {
			edges.Declared = append(edges.Declared, r.Entries.Values[n].Label)
		}
		edges.Observed, edges.Drifts = edges.Observed || class.Observed(), edges.Drifts || class.Drifts()
	}
	slices.Sort(edges.Declared)
	edges.Servers = Servers(edges.Entries, func(n int32) (from, to string) {
		label := r.Labels.Values[r.Entries.Values[n].Label]
		return label.From, label.To
	})

	if r.recentSize += len(classes); r.recent == nil || r.recentSize > maxRecent {
		r.recent, r.recentSize = map[string]*Edges{}, len(classes)
	}
	r.recent[string(classes)] = edges
	return edges
}

func (r *Reader) entryNumber(class Class, text []byte) int32 {
	n, known := r.byText[class][string(text)]
	if !known {
		if r.byText[class] == nil {
			r.byText[class] = map[string]int32{}
		}
		var decoded struct {
			Label
			Signs
		}
		json.Unmarshal(text, &decoded) // fails only in a record that the verifier refused
		n = r.Entries.Number(Entry{r.Labels.Number(decoded.Label), class, decoded.Signs})
		r.byText[class][string(text)] = n
	}
	return n
}

// spelling has, for each class, the text that opens it and that between two of its entries.
var spelling = [classCount]struct{ opening, between []byte }{
	{[]byte(`{"changed_sign":[`), []byte(`,{"declared_sign":"`)},
	{[]byte(`],"declared_and_observed":[`), []byte(`,{"from":"`)},
	{[]byte(`],"declared_never_observed":[`), []byte(`,{"from":"`)},
	{[]byte(`],"observed_but_undeclared":[`), []byte(`,{"from":"`)},
}

// entryTexts yields the class and the JSON object of each entry.
func entryTexts(classes []byte) iter.Seq2[Class, []byte] {
	return func(yield func(Class, []byte) bool) {
		_, rest, _ := bytes.Cut(classes, spelling[0].opening)
		for class := range classCount {
			list := rest
			if class+1 < classCount {
				list, rest, _ = bytes.Cut(rest, spelling[class+1].opening)
			}
			for len(list) > 0 {
				end := bytes.Index(list, spelling[class].between)
				if end < 0 {
					end = len(list)
				}
				if !yield(class, list[:end]) {
					return
				}
				list = list[min(end+1, len(list)):]
			}
		}
	}
}

// Servers says whose edges these are. An id names its server before the first slash.
//
// The answer is the server at which every edge starts, or else the only one that
// every edge touches, so that a call to or from another server changes nothing.
// If there is no such server it is all that are named, and none if there are no edges.
// If no id has a slash, the ids are of another scheme, and their server's name is "".
func Servers[Edge any](edges []Edge, ids func(Edge) (from, to string)) []string {
	if len(edges) == 0 {
		return nil
	}
	hasSlash := func(e Edge) bool {
		from, to := ids(e)
		return strings.Contains(from, "/") || strings.Contains(to, "/")
	}
	if !slices.ContainsFunc(edges, hasSlash) {
		return []string{""}
	}
	ends := func(e Edge) (from, to string) {
		from, to = ids(e)
		from, _, _ = strings.Cut(from, "/")
		to, _, _ = strings.Cut(to, "/")
		return from, to
	}
	a, b := ends(edges[0]) // no other server can be the one
	allFromA, allTouchA, allTouchB := true, true, true
	for _, e := range edges {
		from, to := ends(e)
		allFromA = allFromA && from == a
		allTouchA = allTouchA && (from == a || to == a)
		allTouchB = allTouchB && (from == b || to == b)
	}
	switch {
	case allFromA || allTouchA && (a == b || !allTouchB):
		return []string{a}
	case allTouchB && !allTouchA:
		return []string{b}
	}
	var servers []string
	for _, e := range edges {
		from, to := ends(e)
		servers = append(servers, from, to)
	}
	slices.Sort(servers)
	return slices.Compact(servers)
}
