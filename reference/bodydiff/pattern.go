package bodydiff

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseMask reads a pattern in the part of JSONPath (RFC 9535) that has names,
// indexes, * and .., but no filters or slices:
//
//	$.attempts[*].id   $..trace   $.items[0,-1]   $['a.b']["*"]
//
// A name after a dot runs to the next . or [, spaces included, so that every
// path of a [Difference] is a pattern. Only the key * must be quoted.
//
// A pattern that ends in [*]~, such as $.sessions[*]~, hides the names of an
// object's members, and not their values. Those are then compared as a multiset,
// and have indexes in paths. It is for a map whose keys are new each time.
func ParseMask(pattern string) (Mask, error) {
	rest, ok := strings.CutPrefix(pattern, "$")
	if !ok {
		return Mask{}, errors.New("a mask starts with $")
	}
	m := Mask{pattern: pattern}
	rest, m.names = strings.CutSuffix(rest, "[*]~")
	for rest != "" {
		s, after, err := parseStep(strings.TrimLeft(rest, blanks))
		if err != nil {
			return Mask{}, err
		}
		m.steps, rest = append(m.steps, s), after
	}
	return m, nil
}

const (
	blanks   = " \t\r\n"
	maxIndex = 1<<53 - 1 // RFC 9535, section 2.1
)

var (
	bareName   = regexp.MustCompile(`^[^.\[\]"]+`)
	quotedName = regexp.MustCompile(`^(?:"(?:[^"\\\x00-\x1f]|\\[^'])*"|'(?:[^'\\\x00-\x1f]|\\[^"])*')`)
	integer    = regexp.MustCompile(`^(?:0|-?[1-9][0-9]*)`)
	slice      = regexp.MustCompile(`^-?[0-9]*\s*:`)
	// escaped matches a run of \u escapes as one, since two can make a character.
	escaped = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\.`)
)

func parseStep(text string) (s step, rest string, err error) {
	rest, s.anyDepth = strings.CutPrefix(text, "..")
	if strings.HasPrefix(rest, "[") {
		rest, err = s.parseBrackets(rest)
		return s, rest, err
	}
	dotted := s.anyDepth
	if !dotted {
		rest, dotted = strings.CutPrefix(rest, ".")
	}
	switch name := bareName.FindString(rest); {
	case !dotted || name == "":
		return s, "", expected(`.name, .*, ..name, [index], [*] or ["name"]`, text)
	case name == "*":
		s.all = true
		return s, rest[1:], nil
	default:
		s.names = []string{name}
		return s, rest[len(name):], nil
	}
}

// parseBrackets reads a list of selectors in brackets, and returns what follows.
func (s *step) parseBrackets(text string) (rest string, err error) {
	for rest = text; !strings.HasPrefix(rest, "]"); {
		if rest, err = s.parseSelector(strings.TrimLeft(rest[1:], blanks)); err != nil {
			return "", err
		}
		if rest = strings.TrimLeft(rest, blanks); !strings.HasPrefix(rest, ",") && !strings.HasPrefix(rest, "]") {
			return "", expected("] or a comma", rest)
		}
	}
	return rest[1:], nil
}

func (s *step) parseSelector(text string) (rest string, err error) {
	quoted, digits := quotedName.FindString(text), integer.FindString(text)
	switch {
	case strings.HasPrefix(text, "?"):
		return "", errors.New("a mask cannot have a filter")
	case slice.MatchString(text):
		return "", errors.New("a mask cannot have a slice")
	case strings.HasPrefix(text, "*"):
		s.all = true
		return text[1:], nil
	case quoted != "":
		name, err := unescape(quoted[1 : len(quoted)-1])
		s.names = append(s.names, name)
		return text[len(quoted):], err
	case digits != "":
		index, err := strconv.ParseInt(digits, 10, 64)
		if err != nil || index > maxIndex || index < -maxIndex {
			return "", fmt.Errorf("the index %s is out of range", digits)
		}
		s.indexes = append(s.indexes, index)
		return text[len(digits):], nil
	}
	return "", expected("an index, * or a name in quotes", text)
}

// unescape leaves all but the escapes alone: a form's key may be ill-formed UTF-8.
func unescape(text string) (name string, err error) {
	name = escaped.ReplaceAllStringFunc(text, func(escape string) string {
		if escape == `\'` {
			return "'"
		}
		chars, fault := jsontext.AppendUnquote(nil, `"`+escape+`"`)
		if fault != nil {
			err = fmt.Errorf("%s is not the escape of a character", escape)
		}
		return string(chars)
	})
	return name, err
}

func expected(what, rest string) error {
	if rest == "" {
		return fmt.Errorf("at its end, expected %s", what)
	}
	return fmt.Errorf("at '%s', expected %s", rest, what)
}
