package needs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Values are encoding/json's, with these in place of strings that carry
// something (B3).
type (
	document struct {
		text  string
		value any
	}
	form struct {
		text   string
		values map[string][]string
	}
)

// A reader reads bodies as a lax engine does, and notes what it met.
type reader struct {
	laxJSON bool // text that is JSON but for B13
	numbers []string
}

func (r *reader) body(text string) any {
	if !json.Valid([]byte(text)) {
		return r.lookInto(text)
	}
	r.laxJSON = r.laxJSON || !jsontext.Value(text).IsValid()
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	var v any
	dec.Decode(&v) // the text is valid
	return r.lookInto(v)
}

func (r *reader) lookInto(v any) any {
	switch v := v.(type) {
	case json.Number:
		r.numbers = append(r.numbers, string(v))
	case []any:
		for i, element := range v {
			v[i] = r.lookInto(element)
		}
	case map[string]any:
		for name, value := range v {
			v[name] = r.lookInto(value)
		}
	case string:
		if kind := jsontext.Value(v).Kind(); (kind == '{' || kind == '[') && json.Valid([]byte(v)) {
			return document{v, r.body(v)}
		}
		return formOrOpaque(v)
	}
	return v
}

func formOrOpaque(s string) any {
	if !strings.Contains(s, "&") {
		return s
	}
	f := form{s, map[string][]string{}}
	for segment := range strings.SplitSeq(s, "&") {
		key, value, ok := strings.Cut(segment, "=")
		if !ok || key == "" {
			return s
		}
		f.values[key] = append(f.values[key], value)
	}
	return f
}

// A view is what an engine sees of a value. A keen one sees nulls, and the text
// of every string. A blind one sees no null in a container, and sees through
// documents, forms and the order within a repeated key.
type view struct{ unordered, blind bool }

// key returns a text that two values share if they look the same.
func (w view) key(v any) string {
	switch v := v.(type) {
	case json.Number:
		f, _ := v.Float64() // exact enough, unless floatsMislead
		if f == 0 {
			f = 0 // without its sign
		}
		return fmt.Sprintf("(%t %v)", isInteger(string(v)), f)
	case []any:
		return w.arrayKey(v)
	case map[string]any:
		var members []string
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if v[name] != nil || !w.blind {
				members = append(members, fmt.Sprintf("%q:%s", name, w.key(v[name])))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	case document:
		if w.blind {
			return "document" + w.key(v.value)
		}
		return w.key(v.text)
	case form:
		if w.blind {
			return fmt.Sprintf("form%q", sorted(strings.Split(v.text, "&")))
		}
		return w.key(v.text)
	}
	return fmt.Sprintf("%#v", v)
}

func (w view) arrayKey(elements []any) string {
	var keys []string
	for _, element := range elements {
		keys = append(keys, w.key(element))
	}
	null := w.key(nil)
	if w.unordered {
		slices.Sort(keys)
		keys = slices.DeleteFunc(keys, func(key string) bool { return w.blind && key == null })
	}
	for w.blind && len(keys) > 0 && keys[len(keys)-1] == null {
		keys = keys[:len(keys)-1]
	}
	return "[" + strings.Join(keys, ",") + "]"
}

func (w view) sortedKeys(elements []any) []string {
	keys := make([]string, len(elements))
	for i, element := range elements {
		keys[i] = w.key(element)
	}
	slices.Sort(keys)
	return keys
}
