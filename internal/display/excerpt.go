package display

import "unicode/utf8"

// FirstDifference returns the index of the first byte in which a and b differ.
func FirstDifference(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

// Excerpts cuts a and b around the first character in which they differ. It
// returns the end of what they share and the start of the rest of each, with
// "..." at every cut. Each piece is passed through show, and is then about
// before or after characters long.
func Excerpts(a, b string, before, after int, show func(string) string) (shared, restA, restB string) {
	first := FirstDifference(a, b)
	split := min(characterStart(a, first), characterStart(b, first))
	start := split
	for start > 0 && utf8.RuneCountInString(show(a[start:split])) < before {
		start = RuneStart(a, start-1)
	}
	if shared = show(a[start:split]); start > 0 {
		shared = "..." + shared
	}
	head := func(s string) string {
		for end := range s {
			if text := show(s[:end]); utf8.RuneCountInString(text) >= after {
				return text + "..."
			}
		}
		return show(s)
	}
	return shared, head(a[split:]), head(b[split:])
}

// characterStart is RuneStart, but takes a marker that is literally in s for
// one character: cut in two, it would be spelled as no marker.
func characterStart(s string, i int) int {
	const longest = len("<U+10FFFF>")
	from := max(0, i-longest)
	for _, at := range marker.FindAllStringIndex(s[from:min(len(s), i+longest)], -1) {
		if from+at[0] < i && i < from+at[1] {
			return from + at[0]
		}
	}
	return RuneStart(s, i)
}
