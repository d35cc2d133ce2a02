package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// outline shows a request of ours, which a scenario may have built from an answer.
func (in *investigation) outline(request protocol.Request, length int) string {
	verdict := shrink.Trial{Request: request, Fault: "shown"}.Verdict()
	return display.Clip(string(jsontree.ASCII(abbreviated(in.Redact(verdict).Exchanges[0].Request))), length)
}

// abbreviated returns a value in which long runs of one character, and the middle of long lists, are only counted.
func abbreviated(v any) any {
	const shown = 2 // at each end of a list
	switch v := v.(type) {
	case string:
		for range 4 {
			if run := longestRun(v); utf8.RuneCountInString(run) > 2*fewThings {
				first, _ := utf8.DecodeRuneInString(run)
				v = strings.ReplaceAll(v, run, fmt.Sprintf("<%c x %s>", first, thousands(utf8.RuneCountInString(run))))
			}
		}
		if chars := []rune(v); len(chars) > 480 {
			return fmt.Sprintf("%s<%s more>%s", string(chars[:120]), thousands(len(chars)-240), string(chars[len(chars)-120:]))
		}
		return v
	case []any:
		if len(v) > fewThings {
			v = slices.Concat(v[:shown], []any{"<" + thousands(len(v)-2*shown) + " more>"}, v[len(v)-shown:])
		}
		short := make([]any, len(v))
		for i, element := range v {
			short[i] = abbreviated(element)
		}
		return short
	case jsontree.Object:
		if len(v) > fewThings {
			v = slices.Concat(v[:shown], jsontree.Obj("<"+thousands(len(v)-2*shown)+" more>", "..."), v[len(v)-shown:])
		}
		short := make(jsontree.Object, len(v))
		for i, m := range v {
			short[i] = jsontree.Member{Name: abbreviated(m.Name).(string), Value: abbreviated(m.Value)}
		}
		return short
	}
	return v
}
