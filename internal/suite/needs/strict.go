package needs

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/reference/bodydiff"
)

// This file tells which comparisons a lax engine may answer in its own
// way, because the answer could depend on the strict rules B11 to B15.
//
// A lax engine keeps B1 to B10, and may do any of these:
//
//   - take an absent value for null (B11);
//   - read numbers through a float64 (B12);
//   - accept repeated names and lone surrogates (B13);
//   - write every key as .key (B14);
//   - under unordered: cancel documents and forms by their text, let the values
//     of a repeated form key swap, disregard ignore, and report leftovers as it
//     likes, unless they are a single pair at index 0 (B15).

// dependsOnStrictRules reports whether the result of a comparison could depend on B11 to
// B15. It is true when in doubt. It is meant for bodies the size of test cases:
// its time grows with their size times the square of their depth.
func dependsOnStrictRules(baseline, candidate []byte, opts bodydiff.Options, contents *classify.Contents) bool {
	// Ignore only takes away from this result, so what is safe here stays so.
	whole, err := bodydiff.Compare(baseline, candidate, bodydiff.Options{Arrays: opts.Arrays})
	switch {
	case err != nil || !utf8.Valid(baseline) || !utf8.Valid(candidate):
		return true
	case bytes.Equal(baseline, candidate):
		return false
	case slices.ContainsFunc(whole.Differences, nullForAbsent):
		return true
	case slices.ContainsFunc(append(whole.Paths(), whole.Absorbed...), hasQuotedKey):
		return true
	case contents.Lax || floatsMislead(contents.Numbers):
		return true
	}
	return opts.Arrays == bodydiff.Unordered &&
		(unorderedDepends(classify.Body(string(baseline)), classify.Body(string(candidate))) || ignoreCounts(baseline, candidate, opts, whole))
}

// ignoreCounts reports whether opts.Ignore could change the whole result.
func ignoreCounts(baseline, candidate []byte, opts bodydiff.Options, whole bodydiff.Result) bool {
	// Inside an array it may let elements agree in order for a lax engine alone.
	inArray := slices.ContainsFunc(opts.Ignore, func(path string) bool { return strings.Contains(path, "[") })
	if inArray && len(whole.Differences)+len(whole.Absorbed) > 0 {
		return true
	}
	rest, err := bodydiff.Compare(baseline, candidate, opts)
	return err != nil || !slices.Equal(rest.Paths(), whole.Paths()) || !slices.Equal(rest.Absorbed, whole.Absorbed)
}

func nullForAbsent(d bodydiff.Difference) bool { return d.Baseline+d.Candidate == "null" }

// hasQuotedKey is exact, since a key that holds [ or " is itself quoted (B14).
func hasQuotedKey(path string) bool { return strings.Contains(path, `["`) }

// unorderedDepends follows the unordered engine through two values.
func unorderedDepends(b, c any) bool {
	switch b := b.(type) {
	case string:
		if bTree, cTree := classify.Document(b), classify.Document(c); bTree != nil || cTree != nil {
			return unorderedDepends(bTree, cTree)
		}
		text, _ := c.(string)
		other := form(text)
		for key, values := range form(b) {
			if !slices.Equal(values, other[key]) && slices.Equal(sorted(values), sorted(other[key])) {
				return true
			}
		}
	case jsontree.Object:
		c, _ := c.(jsontree.Object)
		return slices.ContainsFunc(b, func(m jsontree.Member) bool { return unorderedDepends(m.Value, c.Get(m.Name)) })
	case []any:
		c, ok := c.([]any)
		return ok && arraysDepend(b, c)
	}
	return false
}

// arraysDepend asks the keenest and the blindest engine. Every other one lies
// between them, so where they see the same, all do.
func arraysDepend(b, c []any) bool {
	if (view{}).key(b) == (view{}).key(c) {
		return false
	}
	if blind := (view{blind: true}); blind.key(b) == blind.key(c) {
		return true // some engines find them to agree in order
	}
	keen, blind := view{unordered: true}, view{unordered: true, blind: true}
	both := slices.Concat(b, c)
	if len(slices.Compact(keen.sortedKeys(both))) != len(slices.Compact(blind.sortedKeys(both))) {
		return true // which elements cancel depends on the engine
	}
	if keen.key(b) == keen.key(c) {
		return false
	}
	if len(b) == 0 || len(c) == 0 {
		return true
	}
	// An element at index 0 cancels first, so it is left only if it has no like.
	bRest, cRest := keen.sortedKeys(b[1:]), keen.sortedKeys(c[1:])
	singlePair := slices.Equal(bRest, cRest) && !slices.Contains(bRest, keen.key(b[0])) && !slices.Contains(cRest, keen.key(c[0]))
	return !singlePair || unorderedDepends(b[0], c[0])
}

func sorted(s []string) []string { return slices.Sorted(slices.Values(s)) }
