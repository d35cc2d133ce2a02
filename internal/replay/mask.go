package replay

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/reference/bodydiff"
)

// A response has two parts, which are compared alike. Paths in the body start with
// $, and those in the head, which is the status and the headers, with @.
const (
	bodyPart = iota
	headPart
	roots = "$@"
)

// A Mask hides values, but not that they are there, nor their JSON types. One that
// drops hides those too.
type Mask struct {
	maskName
	rule bodydiff.Mask
}

type maskName struct {
	pattern string
	drop    bool
}

func newMask(pattern string, drop bool) (Mask, error) {
	if pattern == "" || !strings.Contains(roots, pattern[:1]) {
		return Mask{}, errors.New("a mask starts with $")
	}
	rule, err := bodydiff.ParseMask("$" + pattern[1:])
	if !drop {
		rule = rule.KeepType()
	}
	return Mask{maskName{pattern, drop}, rule}, err
}

// ParseMask reads a mask as a report prints one.
func ParseMask(typed string, drop bool) (Mask, error) {
	mask, err := newMask(display.Unspell(typed), drop)
	if err != nil && !strings.ContainsAny(typed, roots) {
		err = fmt.Errorf("%w, which needs single quotes in a shell; '$..name' hides a name at any depth", err)
	}
	return mask, err
}

func (m maskName) String() string {
	if m.drop {
		return "drop " + printed(m.pattern)
	}
	return "mask " + printed(m.pattern)
}

// hidesAll reports whether the mask leaves nothing of a body to compare.
func (m maskName) hidesAll() bool {
	switch m.pattern {
	case "$", "$.*", "$[*]", "$..*", "$..[*]":
		return true
	}
	return false
}

// rulesFor returns the rules of the masks for one part of a response.
func rulesFor(part int, masks []Mask) (rules []bodydiff.Mask) {
	for _, m := range masks {
		if m.pattern[0] == roots[part] {
			rules = append(rules, m.rule)
		}
	}
	return rules
}

// ReadMasks reads a file that has a pattern on each line, but for blank lines and
// lines that start with #. The word drop may stand before a pattern.
func ReadMasks(path string, maxBytes int64) (masks []Mask, err error) {
	text, err := files.ReadText(path, maxBytes)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		number++
		line = strings.Trim(line, " \t\n\ufeff")
		if line == "" || line[0] == '#' {
			continue
		}
		pattern, drop := strings.CutPrefix(line, "drop")
		mask, err := newMask(display.Unspell(strings.TrimLeft(pattern, " \t")), drop)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", files.Name(path), number, err)
		}
		masks = append(masks, mask)
	}
	return masks, nil
}

// SaveMasks writes what was learnt from the control, for [ReadMasks]. A mask from a
// file holds in every pair, so one that did not is written as a comment.
func (s *Summary) SaveMasks(w io.Writer) error {
	fmt.Fprintln(w, "# conform masks, format 1")
	for _, l := range s.learntMasks() {
		line := strings.TrimPrefix(l.maskName.String(), "mask ")
		if !l.everywhere {
			line = fmt.Sprintf("# %s (%s)", line, l.extent())
		}
		fmt.Fprintln(w, line)
	}
	return nil
}

// maskOf returns the mask that matches a path at any index.
func maskOf(path string) string {
	var mask strings.Builder
	mask.WriteByte(path[0])
	for rest := path[1:]; rest != ""; {
		step := rest[:stepLength(rest)]
		rest = rest[len(step):]
		switch {
		case step == ".*":
			step = `["*"]`
		case step[0] == '[' && step[1] != '"':
			step = "[*]"
		}
		mask.WriteString(step)
	}
	return mask.String()
}

// stepLength returns the length of the first of some well-formed steps (B2, B14).
func stepLength(steps string) int {
	if strings.HasPrefix(steps, `["`) {
		end := len(`["`)
		for ; steps[end] != '"'; end++ {
			if steps[end] == '\\' {
				end++
			}
		}
		return end + len(`"]`)
	}
	if next := strings.IndexAny(steps[1:], ".["); next >= 0 {
		return 1 + next
	}
	return len(steps)
}

// printed spells a path or a mask so that it can be typed back.
func printed(path string) string { return showFinalSpace(display.Exact(path)) }

func showFinalSpace(path string) string {
	if rest, ok := strings.CutSuffix(path, " "); ok {
		return rest + "<U+0020>"
	}
	return path
}
