package diagnose

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// This file shortens what messages quote. A number is shown whole, left out, or has
// its middle counted: with its end cut off, it would read as another number.

// numberAtEnd matches a number, in decimal or hexadecimal, that reaches the end of a text.
var numberAtEnd = regexp.MustCompile(`[-+.0-9a-fA-F]*[0-9][-+.0-9a-fA-F]*$`)

// clip cuts text to about n bytes, and marks the cut.
func clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return numberAtEnd.ReplaceAllString(text[:display.RuneStart(text, n)], "") + "..."
}

// quoted shows a string from either side.
func quoted(s string) string { return `"` + clip(abbreviated(clip(s, 1<<16)).(string), 60) + `"` }

// shown shows any value.
func shown(v any) string {
	if number, isNumber := v.(json.Number); isNumber {
		return fmt.Sprint(abbreviated(number))
	}
	return clip(compact(abbreviated(v)), 60)
}

// instead shows what was written, and then what is right.
func instead(want, got any) string {
	right, written := shown(want), shown(got)
	if right == written { // they differ only in what was left out
		right, written = excerpts(compact(want), compact(got), 4, 8)
	}
	return written + " instead of " + right
}

// around is instead for two strings, from just before their first difference.
func around(want, got string) string {
	right, written := excerpts(want, got, 4, 8)
	return `"` + written + `" instead of "` + right + `"`
}

var cutNumber = regexp.MustCompile(`^\.\.\.[0-9]|[0-9]\.\.\.$`)

// excerpts shows two texts around their first difference, with more of them where that keeps a number whole.
func excerpts(a, b string, before, after int) (string, string) {
	for more := 0; ; more++ {
		shared, restA, restB := display.Excerpts(a, b, before+more, after+more, strings.Clone)
		if x, y := shared+restA, shared+restB; more == shortString || !cutNumber.MatchString(x) && !cutNumber.MatchString(y) {
			return x, y
		}
	}
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return clip(strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]), 160)
}

func outline(request protocol.Request, length int) string {
	return clip(string(jsontree.ASCII(abbreviated(request))), length)
}

// abbreviated returns a value in which long runs of one character, and the middle of anything long, are only counted.
func abbreviated(v any) any {
	const ends = 2 // what is shown at each end of a list
	more := func(n int) string { return "<" + display.Thousands(n) + " more>" }
	switch v := v.(type) {
	case json.Number:
		if n := len(v); n > shortString {
			return v[:20] + json.Number(more(n-40)) + v[n-20:]
		}
	case string:
		for range 4 {
			if run := []rune(longestRun(v)); len(run) > 2*fewThings {
				v = strings.ReplaceAll(v, string(run), fmt.Sprintf("<%c x %s>", run[0], display.Thousands(len(run))))
			}
		}
		if chars := []rune(v); len(chars) > 480 {
			return string(chars[:120]) + more(len(chars)-240) + string(chars[len(chars)-120:])
		}
		return v
	case []any:
		if v = slices.Clone(v); len(v) > fewThings {
			v = slices.Replace(v, ends, len(v)-ends, any(more(len(v)-2*ends)))
		}
		for i := range v {
			v[i] = abbreviated(v[i])
		}
		return v
	case jsontree.Object:
		if v = slices.Clone(v); len(v) > fewThings {
			v = slices.Replace(v, ends, len(v)-ends, jsontree.Member{Name: more(len(v) - 2*ends), Value: "..."})
		}
		for i, m := range v {
			v[i] = jsontree.Member{Name: abbreviated(m.Name).(string), Value: abbreviated(m.Value)}
		}
		return v
	}
	return v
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
