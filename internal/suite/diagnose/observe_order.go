package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
)

// A label is what a list is sorted by: from, to, kind and provenance, or else a key or an id alone.
type label [4]string

func (l label) String() string {
	if l[2] == "" {
		return quoted(l[0])
	}
	return fmt.Sprintf("(%s to %s, %s)", quoted(l[0]), quoted(l[1]), clip(strings.TrimSpace(l[2]+" "+l[3]), 40))
}

func keysOf(object jsontree.Object) (keys []label) {
	for _, m := range object {
		keys = append(keys, label{m.Name})
	}
	return keys
}

// observeOrder compares two lists of the same labels, and guesses how the second was sorted.
func (o *observer) observeOrder(t *topic, want, got []label) {
	if slices.Equal(want, got) || !o.mayStudy() {
		return
	}
	i := 0
	for i < min(len(want), len(got)) && want[i] == got[i] {
		i++
	}
	if i == min(len(want), len(got)) {
		o.note(t, "one is repeated")
		return
	}
	k := o.note(t, fmt.Sprintf("%v comes before %v", got[i], want[i]))
	for n, by := range orderings(o.request) {
		g := by.guess
		if g.byChance && len(got) > 4 {
			g.byChance = false // only a short list is in many orders at once; a long one that fits outweighs any passing case
		} else {
			g.spoils = func(r protocol.Request) bool { return !isSortedBy(orderings(r)[n].compare, r, t == memberOrder) }
		}
		k.guess(by.compare(got[i], want[i]) != 0 && slices.IsSortedFunc(got, by.compare) && (by.plain == nil || !slices.IsSortedFunc(got, by.plain)), g)
	}
}

// An ordering is a way in which labels might have been sorted.
type ordering struct {
	guess
	compare func(a, b label) int
	plain   func(a, b label) int // the ordering that it is a variant of, which is the better guess if both fit
}

// orderings lists the usual ones. Some depend on how the request spells its strings, and where.
func orderings(request protocol.Request) []ordering {
	position, given := map[string]int{}, map[string]string{}
	jsontree.MapStrings(request, func(s string) string {
		if normal := nfc.String(s); position[normal] == 0 {
			position[normal], given[normal] = len(position)+1, s
		}
		return s
	})
	inInput := func(a, b string) int { return position[a] - position[b] }
	by := func(key func(string) string) func(a, b string) int {
		return func(a, b string) int { return canonical.Compare(key(a), key(b)) }
	}
	// Strings that a key cannot tell apart fit any order, so they must have kept that of the input.
	caseless := func(a, b string) int { return cmp.Or(by(strings.ToLower)(a, b), inInput(a, b)) }
	shortFirst := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	all := []ordering{
		{guess{says: "they are sorted by code point or by UTF-8 bytes"}, byFields(strings.Compare), nil},
		{guess{says: "they are sorted by UTF-16 code units"}, byFields(canonical.Compare), nil},
		{guess{says: "they are sorted before NFC"}, byFields(by(func(s string) string { return cmp.Or(given[s], s) })), nil},
		{guess{says: "they are sorted in their escaped, quoted form"}, byFields(by(func(s string) string { return compact(s) })), nil},
		{guess{says: "those that look like integers come first, as in a JavaScript object", hints: objectHints}, byFields(integersFirst), nil},
		{guess{says: "they are sorted by their letters and digits, as by a locale", hints: localeHints, byChance: true}, byFields(by(folded)), nil},
		{guess{says: "they are sorted without regard to case", hints: localeHints, byChance: true}, byFields(caseless), nil},
		{guess{says: "shorter ones come first", byChance: true}, byFields(shortFirst), nil},
		{guess{says: "they stay in the order of the input", byChance: true}, byFields(inInput), nil},
		{guess{says: "they descend", byChance: true}, byFields(func(a, b string) int { return canonical.Compare(b, a) }), nil},
	}
	for _, compare := range []func(a, b string) int{canonical.Compare, strings.Compare} {
		plain := byFields(compare)
		for _, separator := range []string{"", "\x00", " ", ",", "|", "/", ":", "->", "\t", "\x1f"} {
			all = append(all, ordering{guess{says: "their parts are joined into one string and sorted as that"}, func(a, b label) int {
				return compare(strings.Join(a[:], separator), strings.Join(b[:], separator))
			}, plain})
		}
		all = append(all,
			ordering{guess{says: "kind is compared before to", byChance: true}, byFields(compare, 0, 2, 1), plain},
			ordering{guess{says: "to is compared before from", byChance: true}, byFields(compare, 1, 0), plain},
			ordering{guess{says: "kind is compared first", byChance: true}, byFields(compare, 2, 0, 1), plain})
	}
	return all
}

// byFields compares labels by these fields, or else by all in their order.
func byFields(compare func(a, b string) int, fields ...int) func(a, b label) int {
	if fields == nil {
		fields = []int{0, 1, 2, 3}
	}
	return func(a, b label) (order int) {
		for i := 0; i < len(fields) && order == 0; i++ {
			order = compare(a[fields[i]], b[fields[i]])
		}
		return order
	}
}

func integersFirst(a, b string) int {
	index := func(s string) uint64 {
		if n, err := strconv.ParseUint(s, 10, 32); err == nil && strconv.FormatUint(n, 10) == s {
			return n
		}
		return 1 << 32
	}
	return cmp.Or(cmp.Compare(index(a), index(b)), canonical.Compare(a, b))
}

// folded keeps what a locale's collation looks at first: letters and digits, without case or accents.
func folded(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
}

// isSortedBy reports whether the right answer to a request has its keys, or else its lists, in some order.
func isSortedBy(compare func(a, b label) int, request protocol.Request, ofKeys bool) bool {
	answer, _ := adapter.Solve(request)
	top, _ := classify.Body(answer.Bytes).(jsontree.Object)
	sorted := true
	if !ofKeys {
		return !slices.ContainsFunc(listsIn(top), func(m jsontree.Member) bool { return !slices.IsSortedFunc(labelsOf(m.Value), compare) })
	}
	var written any = top
	if protocol.OpOf(request).Versioned() && top.Get("classes") == nil {
		written = top.Get("nodes") // the envelope itself is not sorted
	}
	jsontree.Walk(written, func(v any) {
		object, _ := v.(jsontree.Object)
		sorted = sorted && slices.IsSortedFunc(keysOf(object), compare)
	})
	return sorted
}
