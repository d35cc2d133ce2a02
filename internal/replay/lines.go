package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// Lines pairs the lines of a file for each side by their numbers. A number at
// which neither baseline nor candidate has more than a blank line is no pair.
func (r *Replay) Lines(paths []string) (err error) {
	r.hasControl = len(paths) > control
	starts := make([]func() *lineFile, len(paths))
	for side, path := range paths {
		if starts[side], err = r.openLines(path); err != nil {
			return err
		}
	}
	r.pairs = func(yield func(pair) bool) {
		var opened []*lineFile
		for _, start := range starts {
			opened = append(opened, start())
		}
		for number := 1; ; number++ {
			var (
				p      = pair{name: "line " + strconv.Itoa(number)}
				lines  [len(sides)]line
				bodies []body
			)
			for side, file := range opened {
				if lines[side] = file.next(); side != control || !lines[side].blank() {
					bodies = append(bodies, body{name: file.name + " " + p.name, text: lines[side].text, inLine: true})
				}
				p.held += len(lines[side].text)
			}
			b, c := lines[baseline], lines[candidate]
			switch err := cmp.Or(b.err, c.err, lines[control].err); {
			case !b.present && !c.present:
				return
			case err != nil:
				p = unreadable(p.name, err)
			case b.blank() && c.blank() && (!r.Exact || bytes.Equal(b.text, c.text)):
				continue
			case !b.present:
				p.missing = sides[baseline]
			case !c.present:
				p.missing = sides[candidate]
			default:
				p.read = func(*room) ([]body, error) { return bodies, nil }
			}
			// What follows a break in a file is unknown, not missing.
			if !yield(p) || opened[baseline].broken || opened[candidate].broken {
				return
			}
		}
	}
	return nil
}

// Members makes a pair of the members, one for each side, of the object on each
// line of a file.
func (r *Replay) Members(path string, names []string) error {
	r.hasControl = len(names) > control
	r.Exact = false // the members are values, and the file around them is no body
	start, err := r.openLines(path)
	r.pairs = func(yield func(pair) bool) {
		file := start()
		for number := 1; ; number++ {
			l, name := file.next(), "line "+strconv.Itoa(number)
			p := pair{name: name, held: len(l.text), read: func(*room) ([]body, error) { return members(l.text, name, names) }}
			if l.err != nil {
				p = unreadable(name, l.err)
			}
			if !l.present || !l.blank() && !yield(p) {
				return
			}
		}
	}
	return err
}

// members cuts the bodies out of a line, and leaves judging them to bodydiff.
//
// The replay system deja saves baseline_body and candidate_body, with their
// statuses beside them. Where a side has a status, that counts, and its body may be absent.
func members(text []byte, line string, names []string) ([]body, error) {
	object, err := readObject(text)
	if err != nil {
		return nil, err
	}
	var bodies []body
	isDejas := object.get("status_candidate") != nil && object.get("candidate") == nil && object.get("baseline") == nil
	for side, name := range names {
		if isDejas && name == sides[side] && object.get(name) == nil {
			name += "_body"
		}
		statusName := "status_" + strings.TrimSuffix(name, "_body")
		b := body{name: name + " of " + line, text: object.get(name), inLine: true, isValue: true}
		if status := object.get(statusName); status != nil {
			b.head, b.absent = fmt.Appendf(nil, `{"status":%s}`, status), b.text == nil && strings.HasSuffix(name, "_body")
		}
		switch repeated := cmp.Or(object.repeated(name), object.repeated(statusName)); {
		case repeated != nil:
			return nil, repeated
		case b.text != nil || b.absent:
			bodies = append(bodies, b)
		case side != control:
			return nil, fmt.Errorf("it has no member %q (name the two with --members; it has %s)", name, object.names())
		}
	}
	if string(object.get("status_match")) == "false" && bytes.Equal(bodies[baseline].head, bodies[candidate].head) {
		return nil, errors.New("its status_match is false, but it has no two statuses that differ")
	}
	return bodies, nil
}

// A lineObject is the members of the object on a line, as they are written.
type lineObject []lineMember

type lineMember struct {
	name  string
	value []byte
}

func readObject(text []byte) (object lineObject, err error) {
	notJSON := func(err error) error {
		return fmt.Errorf("it is not JSON: %s", body{text: text, inLine: true}.fault(err))
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if opener, err := dec.ReadToken(); err != nil || opener.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	for dec.PeekKind() == '"' {
		quoted, err := dec.ReadValue()
		if err != nil {
			return nil, notJSON(err)
		}
		name := jsontree.Unquote(quoted)
		value, err := dec.ReadValue()
		if err != nil {
			return nil, notJSON(err)
		}
		end := int(dec.InputOffset())
		object = append(object, lineMember{name, text[end-len(value) : end]})
	}
	if _, err := dec.ReadToken(); err != nil {
		return nil, notJSON(err)
	}
	switch rest := bytes.TrimRight(dec.UnreadBuffer(), " \t\r"); {
	case bytes.HasPrefix(rest, []byte("\r")):
		return nil, errors.New("it ends with a lone CR; save the file with LF or CRLF line ends")
	case len(rest) > 0:
		return nil, errors.New("more text follows its object")
	}
	return object, nil
}

func (o lineObject) index(name string) int {
	return slices.IndexFunc(o, func(m lineMember) bool { return m.name == name })
}

func (o lineObject) get(name string) []byte {
	if i := o.index(name); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o lineObject) repeated(name string) error {
	if o[o.index(name)+1:].index(name) >= 0 {
		return fmt.Errorf("it has the member %q twice", name)
	}
	return nil
}

// names lists the first few, for a message.
func (o lineObject) names() string {
	var names []string
	for _, m := range o[:min(len(o), 10)] {
		names = append(names, display.Clip(m.name, 40))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
