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
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
)

// An ordering is a way in which strings might have been sorted.
type ordering struct {
	guess
	compare func(a, b string) int
}

// orderings lists the usual ones. Given is the request, for those that depend on it.
func orderings(given any) []ordering {
	position, spelling := map[string]int{}, map[string]string{}
	see := func(s string) {
		if normal := nfc.String(s); position[normal] == 0 {
			position[normal], spelling[normal] = len(position)+1, s
		}
	}
	jsontree.Walk(given, func(v any) {
		if s, ok := v.(string); ok {
			see(s)
		}
		o, _ := v.(jsontree.Object)
		for _, m := range o {
			see(m.Name)
		}
	})
	by := func(key func(string) string) func(a, b string) int {
		return func(a, b string) int { return canonical.Compare(key(a), key(b)) }
	}
	inInput := func(a, b string) int { return position[a] - position[b] }
	// Strings that a key cannot tell apart fit any order, so they must have kept that of the input.
	stably := func(key func(string) string) func(a, b string) int {
		return func(a, b string) int { return cmp.Or(by(key)(a, b), inInput(a, b)) }
	}
	return []ordering{
		{guess{says: "they are sorted by code point or by UTF-8 bytes", fix: "utf16"}, strings.Compare},
		{guess{says: "they are sorted by UTF-16 code units", fix: "utf8"}, canonical.Compare},
		{guess{says: "they are sorted before NFC"}, by(func(s string) string { return cmp.Or(spelling[s], s) })},
		{guess{says: "they are sorted in their escaped, quoted form"}, by(func(s string) string { return string(jsontree.Compact(s)) })},
		{guess{says: "those that look like integers come first, as in a JavaScript object", fix: "integer keys"}, integersFirst},
		{guess{says: "they are sorted by their letters and digits, as by a locale", fix: "locale", byChance: true, rough: true}, by(folded)},
		{guess{says: "they are sorted without regard to case", fix: "locale", byChance: true, rough: true}, stably(strings.ToLower)},
		{guess{says: "shorter ones come first", byChance: true}, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }},
		{guess{says: "they stay in the order of the input", fix: "utf16", byChance: true, rough: true}, inInput},
		{guess{says: "they descend", byChance: true}, func(a, b string) int { return canonical.Compare(b, a) }},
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

func keyOrderClue(want, got []string, given any) clue {
	k := clue{topic: "key order", rule: "V4", layer: layerValue, says: "members are in the wrong order", example: misplaced(want, got, quoted),
		advice: "Sort the NFC keys, unescaped, by their UTF-16 code units", fix: "utf16", length: len(got)}
	for _, o := range orderings(given) {
		if explains(o.compare, want, got) {
			k.guesses = append(k.guesses, o.guess)
		}
	}
	return k
}

// explains reports whether a comparison gives the written order, and tells apart the first two that are the wrong way round.
func explains[T comparable](compare func(a, b T) int, want, got []T) bool {
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return compare(got[i], want[i]) != 0 && slices.IsSortedFunc(got, compare)
		}
	}
	return false
}

// misplaced names the first pair that is the wrong way round.
func misplaced[T comparable](want, got []T, show func(T) string) string {
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("%s comes before %s", show(got[i]), show(want[i]))
		}
	}
	return "one is repeated"
}

// A label identifies an entry, an edge or, by its first field alone, a node.
type label [4]string // from, to, kind, provenance

func (l label) String() string {
	if l[2] == "" {
		return quoted(l[0])
	}
	return strings.TrimSpace(fmt.Sprintf("(%s to %s, %s %s", quoted(l[0]), quoted(l[1]), l[2], l[3])) + ")"
}

// labelGuesses returns the ways of sorting that would give this order.
func labelGuesses(want, got []label, given any) []guess {
	var guesses []guess
	fits := func(g guess, compare func(a, b label) int) {
		if explains(compare, want, got) && !slices.Contains(guesses, g) {
			guesses = append(guesses, g)
		}
	}
	for _, o := range orderings(given) {
		fits(o.guess, func(a, b label) int { return slices.CompareFunc(a[:], b[:], o.compare) })
	}
	for _, compare := range []func(a, b string) int{canonical.Compare, strings.Compare} {
		if explains(func(a, b label) int { return slices.CompareFunc(a[:], b[:], compare) }, want, got) {
			continue // the guesses below would fit only because they share this comparison
		}
		for _, separator := range []string{"", "\x00", " ", ",", "|", "/", ":", "->", "\t", "\x1f"} {
			fits(guess{says: "the fields are joined into one string and sorted as that"}, func(a, b label) int {
				return compare(strings.Join(a[:], separator), strings.Join(b[:], separator))
			})
		}
		for _, by := range []struct {
			says   string
			fields []int
		}{{"kind is compared before to", []int{0, 2, 1}}, {"to is compared before from", []int{1, 0}}, {"kind is compared first", []int{2, 0, 1}}} {
			fits(guess{says: by.says, byChance: true}, func(a, b label) (order int) {
				for _, field := range by.fields {
					order = cmp.Or(order, compare(a[field], b[field]))
				}
				return order
			})
		}
	}
	return guesses
}

// refutesOrdering reports whether the right answer to a request holds keys, or else labels, that the guess would sort otherwise.
func refutesOrdering(request protocol.Request, g guess, ofKeys bool) (refuted bool) {
	all := orderings(request)
	at := slices.IndexFunc(all, func(o ordering) bool { return o.guess == g })
	if at < 0 {
		return false
	}
	answer, _ := adapter.Solve(request)
	written, _ := jsontree.Parse([]byte(answer.Bytes))
	top, _ := written.(jsontree.Object)
	if !ofKeys {
		lists := append(top.Object("classes"), jsontree.Obj("nodes", top.Get("nodes"), "edges", top.Get("edges"))...)
		return slices.ContainsFunc(lists, func(m jsontree.Member) bool {
			return !slices.IsSortedFunc(listOf(m.Value).labels, func(a, b label) int { return slices.CompareFunc(a[:], b[:], all[at].compare) })
		})
	}
	if request.Text("op") == protocol.EncodeGraph {
		written = top.Get("nodes") // the envelope itself is not sorted
	}
	jsontree.Walk(written, func(v any) {
		object, _ := v.(jsontree.Object)
		refuted = refuted || !slices.IsSortedFunc(object.Names(), all[at].compare)
	})
	return refuted
}
