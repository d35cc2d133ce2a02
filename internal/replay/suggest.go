package replay

import (
	"regexp"
	"strings"
)

// Without a control, nothing proves that a difference is noise: a regression in
// every response differs as often. So a mask is suggested only for values that look it.

// suggestions returns the masks of the paths at which ids or times differ in nine
// pairs of ten, and on neither side are constant.
func (s *Summary) suggestions() (masks []string) {
	for _, g := range s.sorted() {
		changed := g.pairs - g.moved
		if !s.hasControl && len(g.mask) > 1 && changed >= 2 && 10*changed >= 9*s.compared() &&
			4*g.noisy >= 3*changed && g.varies[baseline] && g.varies[candidate] {
			masks = append(masks, g.mask)
		}
	}
	return masks
}

var (
	// noisyName matches the paths that say that they hold an id, a time or a duration.
	noisyName = regexp.MustCompile(`(?:[._-](?i:id|uuid|at|ts|ms|time|timestamp|nonce|latency|duration|elapsed|took)|[a-z](?:Id|ID|At|Ms|Time))$`)
	// noisyValue matches the JSON text of what looks like one.
	noisyValue = regexp.MustCompile(strings.Join([]string{
		`[0-9]:[0-9]{2}:[0-9]`,                            // a time of day
		`^"?1[0-9]{9}(?:[0-9]{3})*(?:\.[0-9]+)?"?$`,       // seconds since 1970, or parts of them
		`^"\S*(?:[A-Za-z]\S*[0-9]|[0-9]\S*[A-Za-z])\S*"$`, // a word of letters and digits
		`^"(?:[a-z]*[A-Z]+[a-z]+){3,}[A-Z]*"$`,            // random letters of both cases
	}, "|"))
)

// looksLikeNoise reports whether two values at a path could be ids or times of one sort.
func looksLikeNoise(path, baseline, candidate string) bool {
	const longest = 200
	isString := func(value string) bool { return strings.HasPrefix(value, `"`) }
	isNumber := func(value string) bool { return value != "" && strings.ContainsAny(value[:1], "-0123456789") }
	switch longer, shorter := max(len(baseline), len(candidate)), min(len(baseline), len(candidate)); {
	case longer > longest, !(isString(baseline) && isString(candidate) || isNumber(baseline) && isNumber(candidate)):
		return false
	case isString(baseline) && longer-shorter > 2+shorter/8: // its format has changed
		return false
	}
	return noisyName.MatchString(path) || noisyValue.MatchString(baseline) && noisyValue.MatchString(candidate)
}
