package needs

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
)

// form returns each key's values, or nil if the text is no form (B3).
func form(text string) map[string][]string {
	if !strings.Contains(text, "&") {
		return nil
	}
	values := map[string][]string{}
	for segment := range strings.SplitSeq(text, "&") {
		key, value, ok := strings.Cut(segment, "=")
		if !ok || key == "" {
			return nil
		}
		values[key] = append(values[key], value)
	}
	return values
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
	case jsontree.Object:
		var members []string
		for _, m := range v {
			if m.Value != nil || !w.blind {
				members = append(members, fmt.Sprintf("%q:%s", m.Name, w.key(m.Value)))
			}
		}
		return "{" + strings.Join(sorted(members), ",") + "}"
	case string:
		if !w.blind {
			break
		}
		if tree := classify.Document(v); tree != nil {
			return "document" + w.key(tree)
		}
		if form(v) != nil {
			return fmt.Sprintf("form%q", sorted(strings.Split(v, "&")))
		}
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
