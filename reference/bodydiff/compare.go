package bodydiff

import "iter"

// A walker compares two trees. A nil node is an absent value (B11).
type walker struct {
	engine    Engine
	result    Result
	pathBytes int
	// outOfOrder holds the pairs known to disagree under ordered. B7 asks at
	// each level of nested arrays, and the answer must not be sought anew.
	outOfOrder map[[2]*node]bool
}

func (w *walker) compare(at place, b, c *node) {
	switch {
	case w.full() || at.ignored() || same(b, c):
	case !alike(b, c):
		w.differ(at, b, c)
	case b.kind == array && w.engine == Unordered:
		w.compareMultisets(at, b, c)
	default:
		for p := range unlikeParts(at, b, c) {
			if w.compare(p.at, p.b, p.c); w.full() {
				return
			}
		}
	}
}

// same reports whether b and c agree under ordered, and so under both engines.
func same(b, c *node) bool { return b != nil && c != nil && b.ordered == c.ordered }

// alike reports whether b and c can be compared part by part.
func alike(b, c *node) bool { return b != nil && c != nil && b.kind == c.kind && b.kind >= array }

// A pair is two values to be compared, and their place.
type pair struct {
	at   place
	b, c *node
}

// unlikeParts pairs the parts of two alike nodes as ordered does, and yields
// the pairs that are not the same.
func unlikeParts(at place, b, c *node) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		at := at
		if b.kind == document || b.kind == form {
			at = at.enter(b.kind)
		}
		bs, cs := b.parts, c.parts
		for i := 0; len(bs) > 0 || len(cs) > 0; i++ {
			// Parts without names pair by index (B6), the others by name.
			var p pair
			var name []byte
			takeB := len(cs) == 0 || len(bs) > 0 && byName(bs[0], cs[0]) <= 0
			takeC := len(bs) == 0 || len(cs) > 0 && byName(bs[0], cs[0]) >= 0
			if takeB {
				p.b, name, bs = &bs[0], bs[0].name, bs[1:]
			}
			if takeC {
				p.c, name, cs = &cs[0], cs[0].name, cs[1:]
			}
			switch {
			case same(p.b, p.c):
				continue
			case b.kind == document: // B4
				p.at = at
			case b.kind == array:
				p.at = at.index(i)
			default:
				p.at = at.member(name)
			}
			if !yield(p) {
				return
			}
		}
	}
}

// compareMultisets applies B7 and B15 to two arrays.
func (w *walker) compareMultisets(at place, b, c *node) {
	if w.agreeInOrder(at, b, c) {
		return
	}
	if b.unordered == c.unordered {
		w.result.Absorbed = append(w.result.Absorbed, w.spell(at))
		return
	}
	bLeft, cLeft := leftovers(b.parts, c.parts), leftovers(c.parts, b.parts)
	for n := 0; n < max(len(bLeft), len(cLeft)) && !w.full(); n++ {
		switch {
		case n >= len(cLeft):
			w.compare(at.index(bLeft[n]), &b.parts[bLeft[n]], nil)
		case n >= len(bLeft):
			w.compare(at.index(cLeft[n]), nil, &c.parts[cLeft[n]])
		default:
			w.compare(at.index(bLeft[n]), &b.parts[bLeft[n]], &c.parts[cLeft[n]])
		}
	}
}

// agreeInOrder reports whether b and c agree under ordered, ignore applied.
func (w *walker) agreeInOrder(at place, b, c *node) bool {
	if at.ignored() || same(b, c) {
		return true
	}
	if len(at.ignore) == 0 || !alike(b, c) || w.outOfOrder[[2]*node{b, c}] {
		return false
	}
	for p := range unlikeParts(at, b, c) {
		if !w.agreeInOrder(p.at, p.b, p.c) {
			w.outOfOrder[[2]*node{b, c}] = true
			return false
		}
	}
	return true
}

// leftovers returns the indexes of the elements that others do not cancel.
// Elements that agree cancel first with first, so the last ones are left (B7).
func leftovers(elements, others []node) []int {
	uncancelled := map[int]int{}
	for _, other := range others {
		uncancelled[other.unordered]++
	}
	var left []int
	for i, element := range elements {
		if uncancelled[element.unordered] > 0 {
			uncancelled[element.unordered]--
		} else {
			left = append(left, i)
		}
	}
	return left
}

func (w *walker) differ(at place, b, c *node) {
	d := Difference{Path: w.spell(at), Entered: at.entered}
	for _, entry := range d.Entered {
		w.pathBytes += len(entry.Path)
	}
	if b != nil {
		d.Baseline = string(b.text)
	}
	if c != nil {
		d.Candidate = string(c.text)
	}
	w.result.Differences = append(w.result.Differences, d)
}

// spell returns a path for the result, and counts it against PathBytes.
func (w *walker) spell(at place) string {
	w.pathBytes += len(at.path)
	return string(at.path)
}

func (w *walker) full() bool { return w.pathBytes > maxPathBytes }
