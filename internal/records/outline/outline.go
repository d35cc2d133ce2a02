// Package outline reads what a diff record says of itself: its window, its edges
// and its server. A keyring and a history both go by these, and must agree on them.
//
// Decoding a record takes about twice as long as verifying it, and the records of
// an archive repeat the same few entries. So [Split] cuts a record's bytes apart,
// and a [Reader] decodes each different entry once. On an accepted record the cuts
// are exact, since its members have one spelling and one order (D7), and no string
// holds a bare quote. On other bytes they give nonsense, but never panic.
package outline

import "bytes"

// Split returns the text of a record's classes, and that of its window.
func Split(record []byte) (classes, window []byte) {
	_, rest, _ := bytes.Cut(record, []byte(`"classes":`))
	classes, rest, found := bytes.Cut(rest, []byte(`]},"coverage":{`))
	if !found { // a record that failed for being reformatted still has its window last
		classes, rest = nil, record
	}
	_, window, _ = bytes.Cut(rest, []byte(`"window":`))
	return classes, bytes.TrimSuffix(bytes.TrimSpace(window), []byte("}"))
}

// An OptionError says that an option cannot have the value that it was given.
type OptionError struct {
	Option  string // the name of the flag, without its dashes
	Problem string
}

func (e *OptionError) Error() string { return e.Problem }

// A Table numbers distinct values, from zero.
type Table[T comparable] struct {
	Values  []T
	numbers map[T]int32
}

// Number returns the position of value in Values, to which it adds a new one.
func (t *Table[T]) Number(value T) int32 {
	n, known := t.numbers[value]
	if !known {
		if t.numbers == nil {
			t.numbers = map[T]int32{}
		}
		n = int32(len(t.Values))
		t.numbers[value], t.Values = n, append(t.Values, value)
	}
	return n
}
