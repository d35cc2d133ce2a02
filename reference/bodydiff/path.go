package bodydiff

import (
	"bytes"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A place is where a comparison stands. Its path is the start of the walker's,
// so a place is good only until the one above it takes another step.
type place struct {
	length  int      // of the path
	ignore  []string // the ignored paths that start with the path, sorted
	entered *entered
}

// entered is the innermost string that a place is in.
type entered struct {
	at      place
	form    bool
	entries []Entry // made when a difference first needs them
}

func (w *walker) root(sortedIgnore []string) place {
	return w.extend(place{ignore: sortedIgnore}, append(w.path, '$'))
}

func (w *walker) spell(at place) string { return string(w.path[:at.length]) }

// ignored applies B8. A path sorts before all that start with it.
func (p place) ignored() bool {
	return len(p.ignore) > 0 && len(p.ignore[0]) == p.length
}

// step goes from two values of a kind to a pair of their parts.
func (w *walker) step(at place, k kind, p pair) place {
	switch {
	case k == document, isRest(k, p.name): // B4
		return at
	case k == object, k == form:
		return w.extend(at, appendName(w.path[:at.length], p.name))
	}
	return w.index(at, p.index)
}

// index takes the step [i] (B2).
func (w *walker) index(at place, i int) place {
	return w.extend(at, append(strconv.AppendInt(append(w.path[:at.length], '['), int64(i), 10), ']'))
}

// appendName appends the step .name (B2) or ["name"] (B14).
func appendName(path, name []byte) []byte {
	if len(name) == 0 || bytes.ContainsAny(name, `.[]"`) {
		return append(appendQuoted(append(path, '['), name), ']')
	}
	return append(append(path, '.'), name...)
}

// extend moves to a path that starts with at's. Only the new step is compared
// with the ignored paths, so neither depth nor a long list costs much.
func (w *walker) extend(at place, path []byte) place {
	w.path = path
	ignore, from := at.ignore, at.length
	if len(ignore) > 0 {
		step := string(path[from:])
		ignore = ignore[sort.Search(len(ignore), func(i int) bool { return ignore[i][from:] >= step }):]
		ignore = ignore[:sort.Search(len(ignore), func(i int) bool { return !strings.HasPrefix(ignore[i][from:], step) })]
	}
	return place{len(path), ignore, at.entered}
}

// enter goes into a value of a kind. Entering a string adds no step (B2).
func (p place) enter(k kind) place {
	if k == document || k == form {
		p.entered = &entered{at: p, form: k == form}
	}
	return p
}

// list returns the strings that a path leads into, e being the last.
func (e *entered) list(path string) []Entry {
	if e == nil {
		return nil
	}
	if e.entries == nil {
		e.entries = slices.Clip(append(e.at.entered.list(path), Entry{path[:e.at.length], e.form}))
	}
	return e.entries
}
