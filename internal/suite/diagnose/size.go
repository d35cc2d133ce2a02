package diagnose

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// A dimension is a way in which a request can be large. Of two that fit equally well, the first is named.
type dimension int

const (
	edges dimension = iota
	nodes
	entries
	members
	elements
	formPairs
	ignoredPaths
	digits
	stringUnits
	stringBytes
	depth
	// The rest grow with anything in the request, so they are named only for a round number.
	outputBytes
	recordBytes
	bodyBytes
	requestBytes
	dimensions
)

// dimensionNames holds what each dimension is called, and its unit.
var dimensionNames = [dimensions]struct{ of, unit string }{
	edges:        {"the size of a graph", "edges"},
	nodes:        {"the size of a graph", "nodes"},
	entries:      {"the size of a class", "entries"},
	members:      {"the size of an object", "members"},
	elements:     {"the length of an array", "elements"},
	formPairs:    {"the size of a form", "pairs"},
	ignoredPaths: {"the length of ignore", "paths"},
	digits:       {"the length of a number", "digits"},
	stringUnits:  {"the length of a string", "UTF-16 units"},
	stringBytes:  {"the length of a string", "bytes"},
	depth:        {"the depth of nesting", "levels"},
	outputBytes:  {"the size of the output", "bytes"},
	recordBytes:  {"the size of the record", "bytes"},
	bodyBytes:    {"the size of a body", "bytes"},
	requestBytes: {"the size of the request", "bytes"},
}

// sizes holds how large a request is in each dimension, at its largest.
type sizes [dimensions]int

func (s *sizes) note(d dimension, n int) { s[d] = max(s[d], n) }

// argumentNames are the members of a request that hold values and graphs.
var argumentNames = []string{"value", "graph", "declared", "observed", "options"}

func sizesOf(t shrink.Trial) (s sizes) {
	s[outputBytes], s[requestBytes] = len(t.Want.Bytes), len(protocol.Message(jsontree.Int(100), t.Request))
	switch r := t.Request; r.Text("op") {
	case protocol.Verify:
		record, _ := protocol.ReadBytes(r.Get("bytes"))
		s[recordBytes] = len(record)
		tree, _ := jsontree.ParseLoose([]byte(record))
		s.measure(tree, "", 0, false)
	case protocol.Compare:
		s[ignoredPaths] = len(r.Array("ignore"))
		for _, body := range []string{r.Text("baseline"), r.Text("candidate")} {
			s.note(bodyBytes, len(body))
			s.measure(bodyValue(body), "", 0, true)
		}
	default:
		for _, name := range argumentNames {
			s.measure(r.Get(name), name, 0, false)
		}
	}
	return s
}

// bodyValue reads a body as B1 does.
func bodyValue(body string) any {
	if tree, err := jsontree.ParseLoose([]byte(body)); err == nil {
		return tree
	}
	return body
}

// measure notes the sizes of a value that is the member of that name, inside so many containers.
func (s *sizes) measure(v any, name string, level int, inBody bool) {
	switch tag, content := protocol.Tag(v); {
	case tag == "$int" && !inBody:
		v = json.Number(fmt.Sprint(content))
	case tag == "$bytes" && !inBody:
		v, _ = protocol.ReadBytes(v)
	}
	switch v := v.(type) {
	case json.Number:
		s.note(digits, len(strings.TrimPrefix(string(v), "-")))
	case string:
		s.measureString(v, level, inBody)
	case []any:
		s.note(depth, level+1)
		switch {
		case !inBody && level == 1 && name == "edges":
			s.note(edges, len(v))
		case !inBody && level == 1 && name == "nodes":
			s.note(nodes, len(v))
		case !inBody && level == 2 && classify.IsFixedWord(name):
			s.note(entries, len(v))
		default:
			s.note(elements, len(v))
		}
		for _, element := range v {
			s.measure(element, "", level+1, inBody)
		}
	case jsontree.Object:
		s.note(depth, level+1)
		if name != "coverage" {
			s.note(members, len(v))
		}
		for _, m := range v {
			s.measureString(m.Name, level, false)
			s.measure(m.Value, m.Name, level+1, inBody)
		}
	}
}

func (s *sizes) measureString(text string, level int, inBody bool) {
	if classify.IsFixedWord(text) {
		return
	}
	s.note(stringBytes, len(text))
	s.note(stringUnits, len(utf16.Encode([]rune(text))))
	if !inBody {
		return
	}
	if document, isDocument := documentIn(text); isDocument {
		s.measure(document, "", level, true)
	} else {
		s.note(formPairs, strings.Count(text, "&")+1)
	}
}

// documentIn returns the object or array that a string of a body carries (B3).
func documentIn(text string) (any, bool) {
	if trimmed := strings.TrimSpace(text); trimmed == "" || trimmed[0] != '{' && trimmed[0] != '[' {
		return nil, false
	}
	tree, err := jsontree.ParseLoose([]byte(text))
	return tree, err == nil
}
