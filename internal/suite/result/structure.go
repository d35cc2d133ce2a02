package result

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

const (
	maxLines    = 6
	maxCompared = 1 << 20 // a tree takes many times the memory of its text
)

// structure lists how two JSON texts differ as values.
func structure(expected, got string) []string {
	if len(got) > maxCompared {
		return nil
	}
	x, errX := jsontree.ParseLoose([]byte(expected))
	y, errY := jsontree.ParseLoose([]byte(got))
	if errX != nil || errY != nil {
		return nil
	}
	var d differences
	d.compare("", x, y)
	switch {
	case d.count == 0:
		return []string{"the same content, in another order or spelling"}
	case d.count > maxLines:
		return append(d.lines, fmt.Sprintf("and %d more", d.count-maxLines))
	}
	return d.lines
}

type differences struct {
	lines []string
	count int
}

func (d *differences) add(where, what string) {
	if d.count++; d.count <= maxLines {
		d.lines = append(d.lines, display.Spell(cmp.Or(where, "the whole")+": "+what))
	}
}

func (d *differences) compare(where string, x, y any) {
	xs, ys := children(x), children(y)
	if xs == nil || reflect.TypeOf(x) != reflect.TypeOf(y) {
		if x != y {
			d.add(where, fmt.Sprintf("expected %s, got %s", brief(x), brief(y)))
		}
		return
	}
	all := maps.Clone(xs)
	maps.Copy(all, ys)
	for _, step := range slices.Sorted(maps.Keys(all)) {
		x, expected := xs[step]
		switch y, got := ys[step]; {
		case expected && got:
			d.compare(display.Clip(where+step, 120), x, y)
		case expected:
			d.add(display.Clip(where+step, 120), "missing")
		default:
			d.add(display.Clip(where+step, 120), "not expected")
		}
	}
}

// children returns the parts of an object or an array by the step that leads to each, or nil for a scalar.
func children(v any) (parts map[string]any) {
	switch v := v.(type) {
	case jsontree.Object:
		parts = map[string]any{}
		for _, m := range v {
			parts[string(jsontext.Pointer("").AppendToken(m.Name))] = m.Value
		}
	case []any:
		parts = map[string]any{}
		for i, element := range v {
			step := identity(element)
			if _, taken := parts[step]; taken || step == "" {
				step = "/" + strconv.Itoa(i)
			}
			parts[step] = element
		}
	}
	return parts
}

// identity names a node or an edge, so that one missing entry does not shift all after it.
func identity(v any) string {
	switch o, _ := v.(jsontree.Object); {
	case o.Text("id") != "" && o.Text("level") != "":
		return " (" + o.Text("id") + ")"
	case o.Text("kind") != "" && o.Get("from") != nil:
		return fmt.Sprintf(" (%s %s %s)", o.Text("from"), o.Text("kind"), o.Text("to"))
	}
	return ""
}

func brief(v any) string {
	switch v := v.(type) {
	case jsontree.Object:
		return "an object of " + display.Count(len(v), "member")
	case []any:
		return "an array of " + display.Count(len(v), "element")
	case string:
		return `"` + display.Clip(v, 40) + `"`
	}
	return display.Clip(string(jsontree.Compact(v)), 40)
}
