package scenario

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// Features spell characters as reports do: <U+00E9>, and <0xFF> for a lone byte.
var spellingAttempt = regexp.MustCompile(`<(?:[Uu]\+|0x)[0-9A-Za-z]*>?`)

func checkSpelling(texts []string) error {
	for _, text := range texts {
		if !strings.Contains(text, "<") {
			continue
		}
		for _, a := range spellingAttempt.FindAllString(text, -1) {
			if display.Unspell(a) == a {
				return fmt.Errorf("%.40s is neither a character such as <U+00E9> nor a byte such as <0xFF>", a)
			}
		}
	}
	return nil
}

// clipAt is how much of a text a message shows.
const clipAt = 200

// show makes text short and safe for a message.
func show(text string) string { return display.Spell(display.Clip(text, clipAt)) }

func showValue(v any) string { return show(string(jsontree.Compact(v))) }

// arg returns one of the step's arguments.
func (s step) arg(i int) string { return display.Unspell(s.args[i]) }

// replacement returns the two arguments of a step that puts one text for another.
func (s step) replacement() (before, after string) {
	if before, after = s.arg(0), s.arg(1); before == "" || before == after {
		mistakef("the first text must be neither empty nor the same as the second")
	}
	return before, after
}

// list returns an argument such as "a", "b" and "c", or nil if it was left out.
func (s step) list(i int) []string {
	var list []string
	for j, part := range strings.Split(s.args[i], `"`) {
		if j%2 == 1 {
			list = append(list, display.Unspell(part))
		}
	}
	return list
}

// paths returns an argument such as $.a, $.b and $.c, or nil if it was left out.
func (s step) paths(i int) []string {
	var paths []string
	for word := range strings.FieldsSeq(s.args[i]) {
		if word != "and" {
			paths = append(paths, display.Unspell(strings.TrimSuffix(word, ",")))
		}
	}
	return paths
}

// block returns the doc string as one line, since canonical bytes have no
// white space and are hard to read without it.
func (s step) block() string {
	var b strings.Builder
	for line := range strings.Lines(s.doc) {
		b.WriteString(strings.TrimSpace(line))
	}
	return display.Unspell(b.String())
}

// value returns an argument that is JSON, as it travels in a request.
func (s step) value(i int) any {
	v, err := jsontree.Parse([]byte(s.arg(i)))
	if err != nil {
		mistakef("%s is not JSON: %v", show(s.arg(i)), err)
	}
	return tagNumbers(v)
}

// tagNumbers puts a tag on each number that a request cannot carry bare.
func tagNumbers(v any) any {
	switch v := v.(type) {
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") {
			return jsontree.Obj("$float", string(v))
		}
		if !protocol.IsPlainInteger(string(v)) {
			return jsontree.Obj("$int", string(v))
		}
	case []any:
		for i := range v {
			v[i] = tagNumbers(v[i])
		}
	case jsontree.Object:
		for i := range v {
			v[i].Value = tagNumbers(v[i].Value)
		}
	}
	return v
}

// objects returns the table's rows, keyed by its header and without empty cells.
func (s step) objects(columns ...string) (objects []any) {
	header := s.rows[0]
	for i, name := range header {
		if !slices.Contains(columns, name) || slices.Index(header, name) != i {
			mistakef("the column %.80q is repeated, or none of %s", name, strings.Join(columns, ", "))
		}
	}
	if len(s.rows) == 1 {
		mistakef("the table has no rows under its header")
	}
	for _, row := range s.rows[1:] {
		object := jsontree.Object{}
		for j, cell := range row {
			if cell != "" {
				object = object.With(header[j], display.Unspell(cell))
			}
		}
		objects = append(objects, object)
	}
	return objects
}
