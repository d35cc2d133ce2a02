package connectome

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/reference/canonical"
)

// ReadGraph reads a graph file, such as an envelope: UTF-8 JSON with the members
// schema_version, nodes and edges. An "algorithm" member is passed over.
//
// A node may leave out its labels, and an edge its sign, which then abstains.
// An edge without a provenance gets side; pass "" if each must state its own.
// Of a weight, only whether it is admissible is kept. A label whose value is an
// array or an object holds it as a [json.RawMessage].
//
// The graph is not yet admitted: [Encode] and [Diff] do that, and so refuse a
// version, word or weight of the wrong type. But a Graph cannot hold a list, an id
// or labels of the wrong type. Then the error is the [*Refusal] that Diff would give
// for that side, or Encode for none, and the Graph holds only the version.
// Any other error is an [*UnknownMemberError], or says why text is not JSON.
func ReadGraph(text []byte, side Provenance) (Graph, error) {
	r := graphReader{file: true, side: side}
	if err := r.read(text); err != nil {
		return Graph{}, err
	}
	r.abstain()
	if len(r.mistyped) > 0 {
		prefix := PrefixInvalidGraph
		if side != "" {
			prefix = string(side) + "."
		}
		return Graph{Version: r.Version}, behind(r.checkStructure(r.Version), prefix, "")
	}
	return r.Graph, nil
}

// An UnknownMemberError reports a member that a graph file must not have.
// The protocol ignores such members, but in a file a misspelt "sign" would hide drift.
type UnknownMemberError struct {
	Pointer string   // the member's JSON pointer
	Name    string   // its name
	Known   []string // the names that may stand there
}

func (e *UnknownMemberError) Error() string {
	return fmt.Sprintf("unknown member %+.80q at %.200q", e.Name, e.Pointer)
}

var (
	graphMembers = []string{"schema_version", "nodes", "edges", "algorithm"}
	nodeMembers  = []string{"id", "kind", "level", "labels"}
	edgeMembers  = []string{"from", "to", "kind", "provenance", "sign", "weight"}
)

// A graphReader builds a candidate from JSON text, an element at a time. What the
// members of an element mean is for addNode and addEdge to say.
type graphReader struct {
	candidate
	file     bool       // the text is a graph file: members may be left out, and none may be unknown
	side     Provenance // for a file's edges that state none
	unsigned []int      // a file's edges that state no sign

	decoder *jsontext.Decoder
	err     error // the first, after which every loop ends
}

func (r *graphReader) read(text []byte) error {
	r.decoder = jsontext.NewDecoder(bytes.NewBuffer(text))
	r.mistyped = map[place]bool{{"nodes", wholeList, ""}: true, {"edges", wholeList, ""}: true} // until they are met
	r.object(graphMembers, func(name string) {
		switch name {
		case "nodes":
			r.list(name, nodeMembers, r.node)
		case "edges":
			// Growing a long list would take several times its size, so room is made for all that can follow.
			rest := r.decoder.UnreadBuffer()
			r.Edges = make([]Edge, 0, min(bytes.Count(rest, []byte("{")), len(rest)/len(`{"from":"","to":"","kind":"read"}`)))
			r.list(name, edgeMembers, r.edge)
		case "schema_version":
			r.Version = versionOf(r.value())
		default:
			r.value()
		}
	})
	if _, err := r.decoder.ReadToken(); err != io.EOF {
		return cmp.Or(r.err, errors.New("more text follows the graph"))
	}
	return r.err
}

func (r *graphReader) list(name string, known []string, add func(members map[string]any)) {
	if r.decoder.PeekKind() != '[' {
		r.value()
		return
	}
	delete(r.mistyped, place{name, wholeList, ""})
	members := map[string]any{}
	r.token()
	for i := 0; r.err == nil && r.decoder.PeekKind() != ']'; i++ {
		clear(members)
		if r.object(known, func(name string) { members[name] = r.value() }) {
			add(members)
		} else {
			r.markElement(name, i)
		}
	}
	r.token()
}

func (r *graphReader) node(members map[string]any) {
	if _, given := members["labels"]; r.file && !given {
		members["labels"] = canonical.Object(nil)
	}
	r.addNode(members)
}

func (r *graphReader) edge(members map[string]any) {
	i := len(r.Edges)
	r.addEdge(members)
	if !r.file || len(r.Edges) == i {
		return
	}
	if _, given := members["provenance"]; !given {
		r.Edges[i].Provenance = r.side
	}
	if _, given := members["sign"]; !given {
		r.unsigned = append(r.unsigned, i)
	}
}

// abstain signs the unsigned edges. It comes last, since the version may too.
func (r *graphReader) abstain() {
	sign := Sign(r.row().Abstain)
	for _, i := range r.unsigned {
		r.Edges[i].Sign = sign
	}
}

// object reports whether the next value is an object, and calls read at the value
// of each of its known members. With nil for known, every member is.
func (r *graphReader) object(known []string, read func(name string)) bool {
	if r.decoder.PeekKind() != '{' {
		r.value()
		return false
	}
	r.token()
	for r.err == nil && r.decoder.PeekKind() != '}' {
		switch name := r.token().String(); {
		case known == nil || slices.Contains(known, name):
			read(name)
		case r.file:
			r.err = cmp.Or[error](r.err, &UnknownMemberError{string(r.decoder.StackPointer()), name, slices.Clone(known)})
		default:
			r.value()
		}
	}
	r.token()
	return true
}

// value decodes a scalar, and leaves an array or an object as its text.
func (r *graphReader) value() any {
	kind := r.decoder.PeekKind()
	if kind == '[' || kind == '{' {
		text, err := r.decoder.ReadValue()
		r.err = cmp.Or(r.err, err)
		return json.RawMessage(text.Clone())
	}
	switch token := r.token(); kind {
	case '"':
		return token.String()
	case '0':
		return json.Number(token.String())
	case 'n':
		return nil
	}
	return kind == 't'
}

func (r *graphReader) token() jsontext.Token {
	token, err := r.decoder.ReadToken()
	r.err = cmp.Or(r.err, err)
	return token
}

// readObject decodes one level of the text of an object.
func readObject(text []byte) (canonical.Object, bool) {
	// The map shows a repeated name, so the decoder need not keep a second one.
	r := graphReader{decoder: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))}
	object, members := canonical.Object{}, 0
	isObject := r.object(nil, func(name string) {
		object[name] = r.value()
		members++
	})
	_, end := r.decoder.ReadToken()
	return object, isObject && len(object) == members && r.err == nil && end == io.EOF
}
