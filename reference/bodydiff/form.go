package bodydiff

import (
	"bytes"
	"cmp"
	"slices"
)

var ampersand, equals = []byte("&"), []byte("=")

// isForm is B3's test for a string that is no document.
func isForm(s []byte) bool { return bytes.Contains(s, ampersand) && allPairs(s) }

// allPairs reports whether each segment of s has a key before its first =.
func allPairs(s []byte) bool {
	for segment := range bytes.SplitSeq(s, ampersand) {
		if bytes.Index(segment, equals) < 1 {
			return false
		}
	}
	return true
}

// A segment is the offsets of one key=value in a form.
type segment struct{ start, equals, end uint32 }

// formOrOpaque makes a form of the opaque string n, if its content s is one.
func (r *reading) formOrOpaque(n *node, s []byte) error {
	if !isForm(s) || r.IsText != nil && r.IsText(s, !n.quoted) {
		return r.afford(0)
	}
	return r.keys(n, s, 0)
}

// keys makes n the form that s holds from an offset on. It adds each key once,
// with its values in the order they came and nothing decoded (B5).
func (r *reading) keys(n *node, s []byte, start int) error {
	count := bytes.Count(s, ampersand) + 1
	if err := r.afford(2 * int64(count) * bytesPerNode); err != nil {
		return err
	}
	segments := make([]segment, 0, count)
	for text := range bytes.SplitSeq(s[start:], ampersand) {
		segments = append(segments, segment{uint32(start), uint32(start + bytes.Index(text, equals)), uint32(start + len(text))})
		start += len(text) + len(ampersand)
	}
	byKey := func(a, b segment) int { return bytes.Compare(s[a.start:a.equals], s[b.start:b.equals]) }
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Or(byKey(a, b), cmp.Compare(a.start, b.start)) })

	var k *node
	for i, at := range segments {
		if i == 0 || byKey(segments[i-1], at) != 0 {
			k = r.add(key, int(at.start), int(at.equals))
		}
		r.add(opaque, int(at.equals)+len(equals), int(at.end))
		k.after = r.count
	}
	n.kind, n.after = form, r.count
	return nil
}
