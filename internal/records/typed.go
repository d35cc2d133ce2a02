package records

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/connectome"
)

// errIrregular says that a file does not fit a Graph. What is wrong with it is
// for untypedGraph and admission to say.
var errIrregular = errors.New("not a well-typed graph")

// unsigned marks an edge without a sign until the version, which may come last, is known.
const unsigned = "\xff"

var newestSigns = versions.Rows[len(versions.Rows)-1].Signs

// typedGraph reads a graph without building a tree of it.
func typedGraph(f *jsontree.File, side connectome.Provenance) (connectome.Graph, error) {
	r := reader{d: jsontext.NewDecoder(bytes.NewBuffer(f.Text), jsontext.AllowDuplicateNames(true))}
	var g connectome.Graph
	r.object(graphMembers, 3, func(name string) {
		switch name {
		case "schema_version":
			g.Version, _ = strconv.Atoi(string(r.raw()))
		case "algorithm":
			r.value()
		case "nodes":
			r.array(func() { g.Nodes = append(g.Nodes, r.node()) })
		case "edges":
			// Growing a large slice copies it, so take room for as many edges as there can be.
			rest := r.d.UnreadBuffer()
			g.Edges = make([]connectome.Edge, 0, min(bytes.Count(rest, []byte("{")), len(rest)/len(`{"from":"","to":"","kind":"read"}`)))
			r.array(func() { g.Edges = append(g.Edges, r.edge(side)) })
		}
	})
	if _, err := r.d.ReadToken(); r.irregular || err != io.EOF {
		return connectome.Graph{}, errIrregular
	}
	row, _ := versions.OfGraph(g.Version)
	for i := range g.Edges {
		if g.Edges[i].Sign == unsigned {
			g.Edges[i].Sign = connectome.Sign(row.Abstain)
		}
	}
	return g, nil
}

// A reader stops at the first thing that it does not expect.
type reader struct {
	d         *jsontext.Decoder
	irregular bool
}

func (r *reader) node() (n connectome.Node) {
	r.object(nodeMembers, 3, func(name string) {
		switch name {
		case "id":
			n.ID = r.text()
		case "kind":
			n.Kind = connectome.NodeKind(r.text())
		case "level":
			n.Level = connectome.Level(r.text())
		case "labels":
			labels, isObject := r.value().(jsontree.Object)
			r.require(isObject)
			n.Labels = objectOf(labels)
		}
	})
	return n
}

func (r *reader) edge(side connectome.Provenance) connectome.Edge {
	e := connectome.Edge{Provenance: side, Sign: unsigned}
	r.object(edgeMembers, 3, func(name string) {
		switch name {
		case "from":
			e.From = r.text()
		case "to":
			e.To = r.text()
		case "kind":
			e.Kind = connectome.EdgeKind(r.word(versions.EdgeKinds))
		case "provenance":
			e.Provenance = connectome.Provenance(r.word(versions.Provenances))
		case "sign":
			e.Sign = connectome.Sign(r.word(newestSigns))
		case "weight":
			// A weight reaches no bytes, so it is enough that it is admissible.
			weight := r.raw()
			digits, _, _ := bytes.Cut(bytes.ToLower(weight), []byte("e"))
			r.require(weight.Kind() == 'n' || weight.Kind() == '0' && (weight[0] != '-' || !bytes.ContainsAny(digits, "123456789")))
		}
	})
	return e
}

// object reads members that are among names, each once, the first few required.
func (r *reader) object(names []string, required int, member func(name string)) {
	r.delimiter('{')
	seen := 0
	for !r.irregular && r.d.PeekKind() != '}' {
		i := r.name(names)
		if r.require(i >= 0 && seen&(1<<i) == 0) {
			seen |= 1 << i
			member(names[i])
		}
	}
	r.require(^seen&(1<<required-1) == 0)
	r.delimiter('}')
}

func (r *reader) name(names []string) int {
	token := r.raw()
	if i := plainIndex(token, names); i >= 0 {
		return i
	}
	return slices.Index(names, r.decode(token))
}

// plainIndex returns which of the words a token spells without any escape, or -1.
func plainIndex(token jsontext.Value, words []string) int {
	for i, word := range words {
		if len(token) == len(word)+2 && token[0] == '"' && string(token[1:len(token)-1]) == word {
			return i
		}
	}
	return -1
}

func (r *reader) array(element func()) {
	r.delimiter('[')
	for !r.irregular && r.d.PeekKind() != ']' {
		element()
	}
	r.delimiter(']')
}

func (r *reader) text() string { return r.decode(r.raw()) }

// word is text, but quicker for the likely ones.
func (r *reader) word(likely []string) string {
	token := r.raw()
	if i := plainIndex(token, likely); i >= 0 {
		return likely[i]
	}
	return r.decode(token)
}

// decode does not share the strings of ids that recur: in a large graph, finding one takes longer than copying it.
func (r *reader) decode(token jsontext.Value) string {
	if !r.require(token.Kind() == '"') {
		return ""
	}
	return jsontree.Unquote(token)
}

func (r *reader) value() any {
	v, err := jsontree.Parse(r.raw())
	r.require(err == nil)
	return v
}

func (r *reader) raw() jsontext.Value {
	v, err := r.d.ReadValue()
	r.require(err == nil)
	return v
}

func (r *reader) delimiter(kind jsontext.Kind) {
	token, err := r.d.ReadToken()
	r.require(err == nil && token.Kind() == kind)
}

func (r *reader) require(ok bool) bool {
	r.irregular = r.irregular || !ok
	return ok
}
