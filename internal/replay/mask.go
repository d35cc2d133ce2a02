package replay

import (
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/reference/bodydiff"
)

// ParseMask reads a mask as a report prints one.
func ParseMask(typed string) (bodydiff.Mask, error) {
	mask, err := bodydiff.ParseMask(display.Unspell(typed))
	if err != nil && !strings.HasPrefix(typed, "$") {
		err = fmt.Errorf("%w, which needs single quotes in a shell; '$..name' hides a name at any depth", err)
	}
	return mask, err
}

// ReadMasks reads a file that has a mask on each line, but for blank lines and
// lines that start with #.
func ReadMasks(path string, maxBytes int64) (masks []bodydiff.Mask, err error) {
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
		mask, err := bodydiff.ParseMask(display.Unspell(line))
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", files.Name(path), number, err)
		}
		masks = append(masks, mask)
	}
	return masks, nil
}

// maskOf returns the mask that matches a path at any index.
func maskOf(path string) string {
	var mask strings.Builder
	mask.WriteByte('$')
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
