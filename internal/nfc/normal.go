package nfc

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsNormal reports whether b is in NFC, in one pass that allocates
// nothing. It never builds the normal form: b is that unless it holds a
// character that NFC replaces, marks out of order, or a pair that composes.
func IsNormal(b []byte) bool {
	if norm.NFC.QuickSpan(b) == len(b) {
		return true
	}
	var starter []byte // the last character of class 0, unless nothing composes with it
	var lastClass uint8
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		current := b[:size]
		b = b[size:]
		if r < utf8.RuneSelf {
			starter, lastClass = current, 0
			continue
		}
		if !isAssigned(r) {
			starter, lastClass = nil, 0
			continue
		}
		c := charOf(r)
		unblocked := lastClass == 0 || lastClass < c.class
		if isReplaced(current) || c.class != 0 && c.class < lastClass ||
			c.second && unblocked && starter != nil && composes(starter, c) {
			return false
		}
		if lastClass = c.class; c.class == 0 {
			starter = current
		}
	}
	return true
}

// isReplaced reports whether a character decomposes and is not put together again.
func isReplaced(char []byte) bool {
	return norm.NFD.Properties(char).Decomposition() != nil && norm.NFC.QuickSpan(char) != len(char)
}

// composes reports whether c would join the starter before it. A mark is sorted
// ahead of the starter's own marks of a higher class, so it meets the starter
// without them.
func composes(starter []byte, c char) bool {
	base, _ := utf8.DecodeRune(starter)
	if c.class != 0 {
		for i, part := range string(norm.NFD.Properties(starter).Decomposition()) {
			if i == 0 {
				base = part
			} else if charOf(part).class <= c.class {
				base, _ = pair(base, part)
			}
		}
	}
	_, ok := pair(base, c.r)
	return ok
}
