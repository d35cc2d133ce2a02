// Package classify says what a request holds: its strings and numbers, how large
// it is in each dimension, and its traits, such as "a float" or "a form".
//
// It is the one place that takes requests apart for that. Package needs asks it
// who may be asked a request, the diagnosis what failing requests have in
// common, and the fuzzer whether two of them show the same bug.
package classify

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// A Dimension is a way in which a request can be large.
type Dimension int

// The dimensions. Those up to IgnoredPaths count the parts of a list. Those from
// OutputBytes on grow with anything in the request.
const (
	Edges Dimension = iota
	Nodes
	Entries // of a class in a held record
	Members
	Elements
	FormPairs
	IgnoredPaths
	Digits
	StringUnits // of UTF-16
	StringBytes
	Depth
	Documents // embedded in one another
	OutputBytes
	RecordBytes
	BodyBytes
	RequestBytes
	Dimensions // how many there are
)

// Sizes holds how large a request is in each dimension, at its largest.
// OutputBytes and RequestBytes are left to whoever has the answer and the message.
type Sizes [Dimensions]int

// Contents is what a request holds, in its held record and its embedded documents too.
// Each list is sorted, and has no repeats.
type Contents struct {
	Sizes   Sizes
	Texts   []string // the strings and keys that its author chose; of a form, the keys and values
	Words   []string // those that are the format's own
	Numbers []string // as they are spelled, apart from $float tags
	Tags    []string
	NotJSON []string // records, bodies and would-be documents that are not JSON
	Lax     bool     // a record, body or document is JSON only to a parser that does not keep B13

	request  protocol.Request
	ofBodies bool
	seen     map[string]bool // the types of its values, and the traits that only reading it shows
}

// Request returns the contents of a request.
func Request(request protocol.Request) *Contents {
	op := protocol.OpOf(request)
	c := &Contents{request: request, ofBodies: op.Takes(protocol.BodyInput), seen: map[string]bool{}}
	for _, input := range op.Inputs {
		switch v := request.Get(input.Member); input.Kind {
		case protocol.HashInput, protocol.EngineInput:
		case protocol.RecordInput:
			record, _ := protocol.ReadBytes(v)
			if tag, _ := protocol.Tag(v); tag != "" {
				c.Tags = append(c.Tags, tag)
			}
			c.grow(RecordBytes, len(record))
			c.addText(record)
		case protocol.BodyInput:
			c.grow(BodyBytes, len(request.Text(input.Member)))
			c.addText(request.Text(input.Member))
		case protocol.PathsInput:
			c.grow(IgnoredPaths, len(request.Array(input.Member)))
		default:
			c.addValue(v, place{name: input.Member, hasTags: true})
		}
	}
	for _, list := range []*[]string{&c.Texts, &c.Words, &c.Numbers, &c.Tags, &c.NotJSON} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return c
}

// Value returns the contents of one value.
func Value(v any) *Contents { return Request(jsontree.Obj("op", protocol.EncodeValue, "value", v)) }

// A place is where a value stands.
type place struct {
	name             string // of its member
	depth, documents int    // the containers and the embedded documents around it
	hasTags          bool
}

func (p place) inside(name string) place { return place{name, p.depth + 1, p.documents, p.hasTags} }

func (c *Contents) grow(d Dimension, size int) { c.Sizes[d] = max(c.Sizes[d], size) }

// addText adds a record or a body. One that is not JSON is a single string (B1).
func (c *Contents) addText(text string) {
	if !c.addJSON(text, place{}) {
		c.addString(text, place{})
	}
}

// addJSON adds the value that text spells, and reports whether it spells one.
func (c *Contents) addJSON(text string, at place) bool {
	tree, err := jsontree.Parse([]byte(text))
	if err != nil {
		if tree, err = jsontree.ParseLoose([]byte(text)); err != nil {
			c.NotJSON = append(c.NotJSON, text)
			return false
		}
		c.Lax = true
	}
	if string(jsontree.Compact(tree)) != text {
		c.seen[respelled] = true
	}
	c.addValue(tree, at)
	return true
}

func (c *Contents) addValue(v any, at place) {
	if tag, content := protocol.Tag(v); tag != "" && at.hasTags {
		c.addTagged(v, tag, content, at)
		return
	}
	switch v := v.(type) {
	case nil:
		c.seen["null"] = true
	case bool:
		c.seen["boolean"] = true
	case json.Number:
		c.seen["number"] = true
		c.Numbers = append(c.Numbers, string(v))
		c.grow(Digits, len(strings.TrimPrefix(string(v), "-")))
	case string:
		c.seen["string"] = true
		c.addString(v, at)
	case []any:
		c.seen["array"] = true
		c.grow(Depth, at.depth+1)
		c.grow(c.dimensionOfArray(at), len(v))
		for _, element := range v {
			c.addValue(element, at.inside(""))
		}
	case jsontree.Object:
		c.seen["object"] = true
		c.grow(Depth, at.depth+1)
		if at.name != "coverage" { // its size is the format's
			c.grow(Members, len(v))
		}
		for _, m := range v {
			c.addKey(m.Name)
			c.addValue(m.Value, at.inside(m.Name))
		}
	}
}

func (c *Contents) addTagged(v any, tag string, content any, at place) {
	c.Tags = append(c.Tags, tag)
	switch text, _ := content.(string); tag {
	case "$int":
		c.addValue(json.Number(text), at)
	case "$atom":
		c.addString(text, at)
	case "$bytes":
		text, _ = protocol.ReadBytes(v)
		c.addString(text, at)
	case "$map":
		pairs, _ := content.([]any)
		c.grow(Depth, at.depth+1)
		c.grow(Members, len(pairs))
		for _, pair := range pairs {
			c.addValue(pair, at) // as an array, whose level stands for the map's
		}
	}
}

func (c *Contents) dimensionOfArray(at place) Dimension {
	switch {
	case c.ofBodies:
	case at.depth == 1 && at.name == "edges":
		return Edges
	case at.depth == 1 && at.name == "nodes":
		return Nodes
	case at.depth == 2 && slices.Contains(Classes, at.name):
		return Entries
	}
	return Elements
}

func (c *Contents) addKey(key string) {
	if key == "" || strings.ContainsAny(key, `.[]"`) {
		c.seen[oddKey] = true
	}
	c.addPlain(key)
}

// addString adds a string or, in a body, what it carries (B3).
func (c *Contents) addString(text string, at place) {
	at.name, at.documents = "", at.documents+1
	switch {
	case c.ofBodies && looksLikeDocument(text) && c.addJSON(text, at):
		c.grow(Documents, at.documents)
		c.measure(text)
	case c.ofBodies && strings.Contains(text, "&"):
		c.grow(FormPairs, strings.Count(text, "&")+1)
		c.measure(text)
		for pair := range strings.SplitSeq(text, "&") {
			key, value, _ := strings.Cut(pair, "=")
			c.addKey(key)
			c.addPlain(value)
		}
	default:
		c.addPlain(text)
	}
}

func (c *Contents) addPlain(text string) {
	if IsFixedWord(text) {
		c.Words = append(c.Words, text)
		return
	}
	c.Texts = append(c.Texts, text)
	c.measure(text)
}

func (c *Contents) measure(text string) {
	c.grow(StringBytes, len(text))
	c.grow(StringUnits, len(utf16.Encode([]rune(text))))
}
