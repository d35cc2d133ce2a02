package bodydiff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/reference/bodydiff"
)

// series joins n items made from format, backwards if asked.
func series(n int, format, separator string, backwards bool) string {
	items := make([]string, n)
	for i := range items {
		if backwards {
			items[n-1-i] = fmt.Sprintf(format, i)
		} else {
			items[i] = fmt.Sprintf(format, i)
		}
	}
	return strings.Join(items, separator)
}

// hardBodies make the baseline, or the candidate, at a size n.
var hardBodies = []struct {
	name   string
	n      int
	body   func(n int, candidate bool) string
	ignore func(n int) []string
}{
	{"integer", 3e6, func(n int, c bool) string { return strings.Repeat("7", n) + digit(c) }, nil},
	{"exponent", 3e6, func(n int, c bool) string { return digit(c) + "0e" + strings.Repeat("9", n) }, nil},
	{"1e999999999", 1e5, func(n int, c bool) string { return "[" + series(n, "1%de999999999", ",", c) + "]" }, nil},
	{"keys", 1e6, func(n int, c bool) string { return "{" + series(n, `"k%d":%[1]d`, ",", c) + "}" }, nil},
	{"permuted", 1e5, func(n int, c bool) string { return "[" + series(n, `{"id":%d,"tags":["a","b%[1]d"]}`, ",", c) + "]" }, nil},
	{"nested", 1000, func(n int, c bool) string { return nest(n, digit(c)) }, nil},
	{"nested-payload", 1e6, nestedPayload, nil},
	{"nested-ignore", 1e6, nestedPayload, func(int) []string { return []string{"$" + strings.Repeat("[0]", 1000)} }},
	{"embedded", 1e6, func(n int, c bool) string { return embed(32, `["`+strings.Repeat("x", n)+`",`+digit(c)+"]") }, nil},
	{"form", 1e6, func(n int, c bool) string { return series(n, "k%d=%[1]d", "&", c) }, nil},
	{"ignore-list", 1e5, func(n int, c bool) string { return "[" + series(n, "%d", ",", c) + "]" },
		func(n int) []string { return strings.Fields(series(n, "$[%d]", " ", true)) }},
	{"not-json", 1e7, func(n int, c bool) string { return nest(n/2, "x"+digit(c)) }, nil},
}

func digit(candidate bool) string {
	if candidate {
		return "2"
	}
	return "1"
}

func nestedPayload(n int, candidate bool) string {
	return nest(1000, series(n, "%d", ",", false)+",-"+digit(candidate))
}

// BenchmarkCompare runs each at a tenth of its size too: where time is linear,
// both have the same MB/s.
func BenchmarkCompare(b *testing.B) {
	for _, hard := range hardBodies {
		for _, n := range []int{hard.n / 10, hard.n} {
			b.Run(fmt.Sprintf("%s/%d", hard.name, n), func(b *testing.B) {
				baseline, candidate := []byte(hard.body(n, false)), []byte(hard.body(n, true))
				var opts bodydiff.Options
				if hard.ignore != nil {
					opts.Ignore = hard.ignore(n)
				}
				b.SetBytes(int64(len(baseline) + len(candidate)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := bodydiff.Compare(baseline, candidate, opts); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
