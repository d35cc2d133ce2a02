package bodydiff

import "cmp"

// A walker finds the places at which two bodies disagree.
type walker struct {
	engine    Engine
	report    func(Finding)
	path      []byte // of the place that was reached last
	pathBytes int
	err       error // ends the walk
	// outOfOrder holds the pairs known to disagree under ordered. B7 asks at
	// each level of nested arrays, and the answer must not be sought anew.
	outOfOrder map[[2]*node]bool
}

func (w *walker) compare(at place, b, c value) {
	switch {
	case w.err != nil || at.ignored():
	case !alike(b, c):
		if !equal(b, c) {
			w.differ(at, b, c, false)
		}
	case b.isMultiset(w.engine):
		w.compareMultisets(at, b, c)
	default:
		at = at.enter(b.kind)
		for p := range pairs(b, c) {
			w.compare(w.step(at, b.kind, p), p.b, p.c)
		}
	}
}

// compareMultisets applies B7 and B15 to two arrays.
func (w *walker) compareMultisets(at place, b, c value) {
	if w.agreeInOrder(at, b, c) {
		return
	}
	bs, cs := leftovers(b, c, w.engine)
	i, j := bs.next(0), cs.next(0)
	if i == len(bs.ids) && j == len(cs.ids) {
		w.absorb(at)
		return
	}
	// Leftovers pair in their order, at the baseline element's index.
	reported := make([]bool, max(len(bs.ids), len(cs.ids)))
	for ; i < len(bs.ids); i, j = bs.next(i+1), cs.next(j+1) {
		w.compare(w.index(at, i), bs.at(i), cs.at(j))
		reported[i] = !alike(bs.at(i), cs.at(j))
	}
	// A candidate element without a partner differs at its own.
	for ; j < len(cs.ids) && w.err == nil; j = cs.next(j + 1) {
		if at := w.index(at, j); !at.ignored() {
			w.differ(at, value{}, cs.at(j), reported[j])
		}
	}
}

// agreeInOrder reports whether b and c agree under ordered, ignore applied.
func (w *walker) agreeInOrder(at place, b, c value) bool {
	switch {
	case at.ignored():
		return true
	case len(at.ignore) == 0 || !alike(b, c):
		return agree(b, c, Ordered)
	case w.outOfOrder[[2]*node{b.node, c.node}]:
		return false
	}
	for p := range pairs(b, c) {
		if !w.agreeInOrder(w.step(at, b.kind, p), p.b, p.c) {
			w.outOfOrder[[2]*node{b.node, c.node}] = true
			return false
		}
	}
	return true
}

func (w *walker) absorb(at place) {
	w.err = w.countPaths(at.length)
	if w.err == nil {
		w.report(Finding{Difference: Difference{Path: w.spell(at)}, Absorbed: true})
	}
}

func (w *walker) differ(at place, b, c value, repeated bool) {
	bytes := at.length
	for e := at.entered; e != nil; e = e.at.entered {
		bytes += e.at.length
	}
	w.err = cmp.Or(w.countPaths(bytes), b.affordShowing(at.length), c.affordShowing(at.length))
	if w.err == nil {
		path := w.spell(at)
		w.report(Finding{Difference: Difference{path, b.String(), c.String(), at.entered.list(path)}, Repeated: repeated})
	}
}

// countPaths counts the paths of a finding against PathBytes.
func (w *walker) countPaths(bytes int) error {
	w.pathBytes += bytes
	if w.pathBytes > maxPathBytes {
		return &LimitError{Limit: PathBytes}
	}
	return nil
}
