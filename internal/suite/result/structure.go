package result

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

const (
	maxLines    = 6
	maxCompared = 1 << 20 // go-cmp is too slow for more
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
	var r reporter
	if cmp.Equal(keyed(x), keyed(y), cmp.Reporter(&r)) {
		return []string{"the same content, in another order or spelling"}
	}
	if r.count > maxLines {
		return append(r.lines, fmt.Sprintf("and %d more", r.count-maxLines))
	}
	return r.lines
}

// Arrays are compared as maps. On slices go-cmp chooses among equally short
// edits at random, and a report must be the same every time.
type (
	object map[string]any
	array  map[string]any
)

func keyed(v any) any {
	switch v := v.(type) {
	case jsontree.Object:
		o := object{}
		for _, m := range v {
			o[m.Name] = keyed(m.Value)
		}
		return o
	case []any:
		a := array{}
		for i, element := range v {
			key := identity(element)
			if _, taken := a[key]; taken || key == "" {
				key = strconv.Itoa(i)
			}
			a[key] = keyed(element)
		}
		return a
	}
	return v
}

// identity names a node or an edge, so that one missing entry does not shift all after it.
func identity(v any) string {
	switch o, _ := v.(jsontree.Object); {
	case o.Text("id") != "" && o.Text("level") != "":
		return "(" + o.Text("id") + ")"
	case o.Text("kind") != "" && o.Get("from") != nil:
		return fmt.Sprintf("(%s %s %s)", o.Text("from"), o.Text("kind"), o.Text("to"))
	}
	return ""
}

type reporter struct {
	path  cmp.Path
	lines []string
	count int
}

func (r *reporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }
func (r *reporter) PopStep()                   { r.path = r.path[:len(r.path)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	if r.count++; r.count > maxLines {
		return
	}
	where := ""
	for _, step := range r.path {
		if index, ok := step.(cmp.MapIndex); ok && len(index.Key().String()) > 0 && index.Key().String()[0] == '(' {
			where += " " + index.Key().String()
		} else if ok {
			where += string(jsontext.Pointer("").AppendToken(index.Key().String()))
		}
	}
	if where == "" {
		where = "the whole"
	}
	x, y := r.path.Last().Values()
	line := fmt.Sprintf("expected %s, got %s", brief(x), brief(y))
	if !x.IsValid() {
		line = "not expected"
	} else if !y.IsValid() {
		line = "missing"
	}
	r.lines = append(r.lines, display.Spell(display.Clip(where, 120)+": "+line))
}

func brief(v reflect.Value) string {
	if !v.IsValid() {
		return ""
	}
	switch value := v.Interface().(type) {
	case object:
		return "an object of " + display.Count(len(value), "member")
	case array:
		return "an array of " + display.Count(len(value), "element")
	case string:
		return `"` + display.Clip(value, 40) + `"`
	default:
		return display.Clip(string(jsontree.Compact(value)), 40)
	}
}
