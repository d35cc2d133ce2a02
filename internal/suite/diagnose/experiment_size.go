package diagnose

import (
	"fmt"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

const (
	// No rule is about more than a few things at once, so a request that needs more than this needs them for their number.
	fewThings = 8
	// A shorter string may be needed for what it says, like a UUID or a word with a certain hash, unless it is mostly padding.
	shortString = 64
	// Integers of up to 39 digits are about the limits of number types, which V6 and B12 name better than a size does.
	fewDigits = 39
)

// dimensions holds what each is called, and its unit. Of two that fit equally well, the first is named.
var dimensions = [classify.Dimensions]struct {
	name, unit   string
	circumstance circumstance
}{
	classify.Edges:        {"the size of a graph", "edges", withManyEdges},
	classify.Nodes:        {name: "the size of a graph", unit: "nodes"},
	classify.Entries:      {name: "the size of a class", unit: "entries"},
	classify.Members:      {name: "the size of an object", unit: "members"},
	classify.Elements:     {name: "the length of an array", unit: "elements"},
	classify.FormPairs:    {name: "the size of a form", unit: "pairs"},
	classify.IgnoredPaths: {name: "the length of ignore", unit: "paths"},
	classify.Digits:       {name: "the length of a number", unit: "digits"},
	classify.StringUnits:  {name: "the length of a string", unit: "UTF-16 units"},
	classify.StringBytes:  {name: "the length of a string", unit: "bytes"},
	classify.Depth:        {name: "the depth of nesting", unit: "levels"},
	classify.Documents:    {name: "the nesting of documents", unit: "documents"},
	classify.OutputBytes:  {"the size of the output", "bytes", withLargeOutput},
	classify.RecordBytes:  {name: "the size of the record", unit: "bytes"},
	classify.BodyBytes:    {name: "the size of a body", unit: "bytes"},
	classify.RequestBytes: {name: "the size of the request", unit: "bytes"},
}

func sizesOf(t shrink.Trial) classify.Sizes {
	sizes := classify.Request(t.Request).Sizes
	sizes[classify.OutputBytes], sizes[classify.RequestBytes] = len(t.Want.Bytes), len(protocol.Message(jsontree.Int(100), t.Request))
	return sizes
}

// A threshold is where answers go from right to wrong.
type threshold struct {
	dimension    classify.Dimension
	right, wrong int
	splits       bool // a character lies across byte number wrong; right is unused
}

// findThreshold names the dimension that best accounts for a limit that shrinking met, and reports whether there is one.
func (l *lab) findThreshold(c *cause, shrunk shrink.Result) bool {
	var best threshold
	smallest, bestScore := sizesOf(shrunk.Trial), 0
	offer := func(t threshold, score int) {
		if score > bestScore {
			best, bestScore = t, score
		}
	}
	for _, limit := range slices.Backward(shrunk.Limits) {
		right, wrong := sizesOf(limit.Right), sizesOf(limit.Wrong)
		isShort := wrong[classify.StringBytes] <= shortString && wrong[classify.Digits] <= fewDigits &&
			wrong[classify.RecordBytes]+wrong[classify.BodyBytes] < 1000 && utf8.RuneCountInString(paddingOf(limit.Wrong)) <= 12
		if sameLists := slices.Equal(right[:classify.Digits], wrong[:classify.Digits]); sameLists && isShort {
			continue // it is a word that lost a letter
		}
		if t, splits := splitCharacter(limit); splits {
			offer(t, 100)
		}
		for d := range classify.Dimensions {
			t := threshold{dimension: d, right: right[d], wrong: min(wrong[d], smallest[d])}
			switch {
			case t.wrong <= t.right: // also if the shrinker later got below it
			case wrong[d] <= fewThings, d == classify.Digits && wrong[d] <= fewDigits:
			case d == classify.StringUnits && wrong[d] == wrong[classify.StringBytes]:
			case d < classify.OutputBytes:
				offer(t, 1+t.roundness())
			case t.wrong >= 4*shortString:
				offer(t, t.roundness()) // these grow with anything in the request, so only a round number speaks for them
			}
		}
	}
	// Nesting is taken off a level at a time, so what is left of it was needed.
	if n := smallest[classify.Depth]; shrunk.Finished && n > fewThings {
		offer(threshold{dimension: classify.Depth, right: n - 1, wrong: n}, 1)
	}
	if bestScore > 0 {
		c.dependsOn, c.circumstance, c.finding = result.OnSize, dimensions[best.dimension].circumstance, best.describe(l.isRightWhenLonger(shrunk.Trial))
	}
	return bestScore > 0
}

// roundness is 0 unless the threshold holds a number that a programmer would
// choose. It is higher the less likely that is to be chance.
func (t threshold) roundness() (score int) {
	low, high := t.right, t.wrong
	if t.dimension == classify.RequestBytes {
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
	textOf := func(t shrink.Trial) (string, classify.Dimension) {
		if record, isHeld := protocol.ReadBytes(t.Request.Get("bytes")); isHeld {
			return record, classify.RecordBytes
		} else if t.Want.Bytes == "" {
			return t.Request.Text("baseline"), classify.BodyBytes
		}
		return t.Want.Bytes, classify.OutputBytes
	}
	right, _ := textOf(limit.Right)
	wrong, dimension := textOf(limit.Wrong)
	at := 1 << bits.Len(uint(len(wrong))) / 2
	splits := func(text string) bool { return at < len(text) && !utf8.RuneStart(text[at]) }
	isNearlyASCII := utf8.RuneCountInString(wrong) > len(wrong)-fewThings
	return threshold{dimension: dimension, wrong: at, splits: true}, at >= 4*shortString && splits(wrong) && !splits(right) && isNearlyASCII
}

func (t threshold) describe(isRightWhenLonger bool) string {
	name, unit := dimensions[t.dimension].name, dimensions[t.dimension].unit
	right, wrong := display.Thousands(t.right), display.Thousands(t.wrong)
	text := fmt.Sprintf("right up to %s %s, wrong from %s", right, unit, wrong)
	switch {
	case t.splits:
		text = fmt.Sprintf("it takes a character that lies across the end of the first %s bytes", wrong)
	case t.dimension == classify.RequestBytes:
		text = fmt.Sprintf("right up to about %s bytes, wrong above", right)
	case isRightWhenLonger && t.dimension >= classify.StringUnits && t.dimension != classify.Depth:
		text = fmt.Sprintf("wrong at exactly %s %s, right with one character of padding more or less", wrong, unit)
	case t.wrong > t.right+1:
		text = fmt.Sprintf("right at %s %s, wrong at %s", right, unit, wrong)
	}
	if !t.splits && t.roundness() == 0 {
		// Other things grow with it, and with no round number to go by, any of them may be what counts.
		name = "size, here measured as " + name
	}
	return "It depends on " + name + ": " + text
}

// isRightWhenLonger reports whether one more character of padding makes the answer right again.
func (l *lab) isRightWhenLonger(smallest shrink.Trial) bool {
	padding := paddingOf(smallest)
	if len(padding) <= fewThings || padding[0] != 'a' {
		return false
	}
	isRight, _ := l.tryInstead(smallest, nil, shrink.Replace(smallest.Request, padding, padding+"a"))
	return isRight
}

func paddingOf(t shrink.Trial) string { return longestRun(compact(t.Request.Without("hash"))) }
