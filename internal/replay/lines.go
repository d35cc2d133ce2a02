package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// Lines pairs the lines of two files by their numbers. A number at which
// neither has more than a blank line is no pair.
func (in Input) Lines(baselinePath, candidatePath string) (iter.Seq[Pair], error) {
	baseline, err := in.openLines(baselinePath)
	if err != nil {
		return nil, err
	}
	candidate, err := in.openLines(candidatePath)
	if err != nil {
		baseline.Close()
		return nil, err
	}
	return func(yield func(Pair) bool) {
		defer baseline.Close()
		defer candidate.Close()
		for number := 1; ; number++ {
			b, c := baseline.next(), candidate.next()
			p := Pair{name: "line " + strconv.Itoa(number), held: len(b.text) + len(c.text)}
			switch err := cmp.Or(b.err, c.err); {
			case !b.present && !c.present:
				return
			case err != nil:
				p = unreadable(p.name, err)
			case b.blank() && c.blank() && (!in.Exact || bytes.Equal(b.text, c.text)):
				continue
			case !b.present:
				p.missing = "baseline"
			case !c.present:
				p.missing = "candidate"
			default:
				bodies := [2]body{
					{name: baseline.name + " " + p.name, text: b.text, inLine: true},
					{name: candidate.name + " " + p.name, text: c.text, inLine: true},
				}
				p.read = func([2]afford) ([2]body, error) { return bodies, nil }
			}
			// What follows a break in a file is unknown, not missing.
			if !yield(p) || baseline.broken || candidate.broken {
				return
			}
		}
	}, nil
}

// Members makes a pair of two members of the object on each line of a file.
func (in Input) Members(path string, names [2]string) (iter.Seq[Pair], error) {
	in.Exact = false // the members are values, and the file around them is no body
	file, err := in.openLines(path)
	if err != nil {
		return nil, err
	}
	return func(yield func(Pair) bool) {
		defer file.Close()
		for number := 1; ; number++ {
			l, name := file.next(), "line "+strconv.Itoa(number)
			p := Pair{name: name, held: len(l.text), read: func([2]afford) ([2]body, error) { return members(l.text, name, names) }}
			if l.err != nil {
				p = unreadable(name, l.err)
			}
			if !l.present || !l.blank() && !yield(p) {
				return
			}
		}
	}, nil
}

// members cuts two members out of a line, and leaves judging them to bodydiff.
func members(text []byte, line string, names [2]string) (bodies [2]body, err error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if opener, err := dec.ReadToken(); err != nil || opener.Kind() != '{' {
		return bodies, errors.New("it is not a JSON object")
	}
	var found []string
	for dec.PeekKind() == '"' {
		quoted, err := dec.ReadValue()
		if err != nil {
			return bodies, notJSON(text, err)
		}
		name := jsontree.Unquote(quoted)
		value, err := dec.ReadValue()
		if err != nil {
			return bodies, notJSON(text, err)
		}
		if len(found) < 10 {
			found = append(found, display.Clip(name, 40))
		}
		if side := slices.Index(names[:], name); side >= 0 {
			if bodies[side].isValue {
				return bodies, fmt.Errorf("it has the member %q twice", name)
			}
			end := int(dec.InputOffset())
			bodies[side] = body{name: fmt.Sprintf("%s of %s", name, line), text: text[end-len(value) : end], inLine: true, isValue: true}
		}
	}
	if _, err := dec.ReadToken(); err != nil {
		return bodies, notJSON(text, err)
	}
	switch rest := bytes.TrimRight(dec.UnreadBuffer(), " \t\r"); {
	case bytes.HasPrefix(rest, []byte("\r")):
		return bodies, errors.New("it ends with a lone CR; save the file with LF or CRLF line ends")
	case len(rest) > 0:
		return bodies, errors.New("more text follows its object")
	}
	for side, b := range bodies {
		if !b.isValue {
			return bodies, fmt.Errorf("it has no member %q (name the two with --members; it has %s)", names[side], cmp.Or(strings.Join(found, ", "), "none"))
		}
	}
	return bodies, nil
}

func notJSON(text []byte, err error) error {
	return fmt.Errorf("it is not JSON: %s", body{text: text, inLine: true}.fault(err))
}
