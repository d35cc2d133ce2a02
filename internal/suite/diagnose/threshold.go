package diagnose

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// A threshold is where answers go from right to wrong.
type threshold struct {
	dimension
	right, wrong int
	splits       bool // a character lies across byte number wrong; right is unused
}

const (
	// No rule is about more than a few things at once, so a request that needs more than this needs them for their number.
	fewThings = 8
	// A shorter string may be needed for what it says, like a UUID or a word with a certain hash, unless it is mostly padding.
	shortString = 64
	// Integers of up to 39 digits are about the limits of number types, which V6 and B12 name better than a size does.
	fewDigits = 39
)

// findThreshold returns the dimension that best accounts for a limit that shrinking met.
func findThreshold(shrunk shrink.Result) (best threshold, found bool) {
	smallest, bestScore := sizesOf(shrunk.Trial), 0
	offer := func(t threshold, score int) {
		if score > bestScore {
			best, bestScore = t, score
		}
	}
	for _, limit := range slices.Backward(shrunk.Limits) {
		right, wrong := sizesOf(limit.Right), sizesOf(limit.Wrong)
		if !isPadded(limit.Wrong.Request) && !slices.ContainsFunc([]dimension{edges, nodes, entries, members, elements, formPairs, ignoredPaths}, func(d dimension) bool { return right[d] < wrong[d] }) &&
			wrong[stringBytes] <= shortString && wrong[digits] <= fewDigits && wrong[recordBytes]+wrong[bodyBytes] < 1000 {
			continue
		}
		if t, splits := splitCharacter(limit); splits {
			offer(t, 100)
		}
		for d := range dimensions {
			// A limit that the shrinker later got below was none in this dimension.
			if right[d] >= wrong[d] || smallest[d] <= right[d] || wrong[d] <= fewThings || d == digits && wrong[d] <= fewDigits ||
				d == stringUnits && wrong[d] == wrong[stringBytes] {
				continue
			}
			t := threshold{dimension: d, right: right[d], wrong: min(wrong[d], smallest[d])}
			if score := t.roundness(); d < outputBytes {
				offer(t, 1+score)
			} else if t.wrong >= shortString*4 {
				offer(t, score)
			}
		}
	}
	// Nesting is taken off a level at a time, so what is left of it was needed.
	if n := smallest[depth]; shrunk.Finished && n > fewThings {
		offer(threshold{dimension: depth, right: n - 1, wrong: n}, 1)
	}
	return best, bestScore > 0
}

// roundness is 0 unless the threshold holds a number that a programmer would
// choose. It is higher the less likely that is to be chance.
func (t threshold) roundness() (score int) {
	low, high := t.right, t.wrong
	if t.dimension == requestBytes {
		low, high = low-3, high+3 // the id's digits and the line's end
	}
	for _, first := range []int{1, 3, 5} {
		for _, base := range []int{2, 10} {
			for round := first; round <= high; round *= base {
				if round >= low && round >= fewThings {
					score = max(score, 2*bits.Len(uint(round/(high-low+1)/first/2)))
				}
			}
		}
	}
	return score
}

// splitCharacter reports whether a limit is one of a character that lies across a round offset only on its wrong side.
func splitCharacter(limit shrink.Limit) (threshold, bool) {
	texts := func(t shrink.Trial) map[dimension]string {
		record, _ := protocol.ReadBytes(t.Request.Get("bytes"))
		return map[dimension]string{outputBytes: t.Want.Bytes, recordBytes: record, bodyBytes: t.Request.Text("baseline")}
	}
	right, wrong := texts(limit.Right), texts(limit.Wrong)
	splits := func(text string, at int) bool { return at < len(text) && !utf8.RuneStart(text[at]) }
	for _, d := range []dimension{outputBytes, recordBytes, bodyBytes} {
		at := 1 << bits.Len(uint(len(wrong[d]))) / 2
		if at >= 4*shortString && splits(wrong[d], at) && !splits(right[d], at) && utf8.RuneCountInString(wrong[d]) > len(wrong[d])-fewThings {
			return threshold{dimension: d, wrong: at, splits: true}, true
		}
	}
	return threshold{}, false
}

func (t threshold) describe(rightWhenLonger bool) string {
	name := dimensionNames[t.dimension]
	right, wrong := thousands(t.right), thousands(t.wrong)
	text := fmt.Sprintf("right up to %s %s, wrong from %s", right, name.unit, wrong)
	switch {
	case t.splits:
		text = fmt.Sprintf("it takes a character that lies across the end of the first %s bytes", wrong)
	case t.dimension == requestBytes:
		text = fmt.Sprintf("right up to about %s bytes, wrong above", right)
	case rightWhenLonger && t.dimension >= stringUnits && t.dimension != depth:
		text = fmt.Sprintf("wrong at exactly %s %s, right with one character of padding more or less", wrong, name.unit)
	case t.wrong > t.right+1:
		text = fmt.Sprintf("right at %s %s, wrong at %s", right, name.unit, wrong)
	}
	if !t.splits && t.roundness() == 0 {
		// Other things grow with it, and with no round number to go by, any of them may be what counts.
		return "It depends on size, here measured as " + name.of + ": " + text
	}
	return "It depends on " + name.of + ": " + text
}

// rightWhenLonger reports whether one more character of padding makes the answer right again.
func (in *investigation) rightWhenLonger(smallest shrink.Trial) bool {
	padding := longestRun(string(jsontree.Compact(smallest.Request.Without("hash"))))
	if len(padding) <= fewThings || padding[0] != 'a' {
		return false
	}
	longer := shrink.Replace(smallest.Request, padding, padding+"a")
	want, err := adapter.Solve(longer)
	return err == nil && (want.Refusal == nil) == (smallest.Want.Refusal == nil) && needs.Askable(longer, in.claims) && in.ask(nil, shrink.Trial{Request: longer, Want: want}).Agrees()
}

// isPadded reports whether a request holds more of one character in a row than any word does.
func isPadded(request protocol.Request) bool {
	return utf8.RuneCountInString(longestRun(string(jsontree.Compact(request.Without("hash"))))) > 12
}

// longestRun returns the longest stretch of text that repeats one character.
func longestRun(text string) (longest string) {
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		rest := strings.TrimLeft(text[size:], text[:size])
		if run := text[:len(text)-len(rest)]; len(run) > len(longest) {
			longest = run
		}
		text = rest
	}
	return longest
}

// thousands writes 8192 as 8,192.
func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
