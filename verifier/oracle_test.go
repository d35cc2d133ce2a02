package verifier_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// The oracle is group A the slow and plain way: it builds a tree, applies one
// rule after another, and asks the reference what would have been written.

type object = map[string]any

// oracle returns the code that data is refused with, leaving out A4, or "".
func oracle(data []byte) string {
	root, names, err := parseRecord(data)
	if err != nil {
		return "json"
	}
	_, isDiff := root["classes"]
	row, ok := rowOf(root, isDiff)
	if !ok {
		return "version"
	}
	algorithm, named := root["algorithm"]
	if named != row.NamesAlgorithm || named && !isOneOf(algorithm, versions.Algorithms) {
		return "algorithm"
	}
	if isDiff {
		if written, _ := canonical.Encode(root); !bytes.Equal(written, data) {
			return "uncanonical"
		}
		return judgeDiff(root, row)
	}
	if !isCanonicalEnvelope(data, root, names) {
		return "uncanonical"
	}
	return judgeEnvelope(root, row)
}

// parseRecord returns the record and its members' names as they stand.
func parseRecord(data []byte) (root object, names []string, err error) {
	// AllowInvalidUTF8 lets an escaped lone surrogate through as U+FFFD, for A5 to find.
	dec := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if !utf8.Valid(data) || dec.PeekKind() != '{' {
		return nil, nil, errors.New("no object in UTF-8")
	}
	value, err := parseValue(dec, &names)
	if err != nil {
		return nil, nil, err
	}
	if _, err := dec.ReadToken(); err != io.EOF {
		return nil, nil, errors.New("more after the object")
	}
	return value.(object), names, nil
}

func parseValue(dec *jsontext.Decoder, names *[]string) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return json.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	case 'n':
		return nil, nil
	}
	opener, items := token.Kind(), []any{}
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		item, err := parseValue(dec, new([]string))
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := dec.ReadToken(); err != nil || opener == '[' {
		return items, err
	}
	members := object{}
	for pair := range slices.Chunk(items, 2) {
		*names = append(*names, pair[0].(string))
		members[pair[0].(string)] = pair[1]
	}
	return members, nil
}

func versionOf(root object) int {
	number, _ := root["schema_version"].(json.Number)
	if n, err := number.Int64(); err == nil && 0 < n && n < 100 {
		return int(n)
	}
	return 0
}

func rowOf(root object, isDiff bool) (versions.Row, bool) {
	if isDiff {
		return versions.OfRecord(versionOf(root))
	}
	return versions.OfGraph(versionOf(root))
}

func isOneOf(v any, words []string) bool {
	word, ok := v.(string)
	return ok && slices.Contains(words, word)
}

func isCanonicalEnvelope(data []byte, root object, names []string) bool {
	var members [][]byte
	var places []int
	for _, name := range names {
		written, err := canonical.Encode(object{name: root[name]})
		if err != nil {
			return false
		}
		members = append(members, written[1:len(written)-1])
		if i := slices.Index([]string{"schema_version", "algorithm", "nodes", "edges"}, name); i >= 0 {
			places = append(places, i)
		}
	}
	return len(names) == len(root) && slices.IsSorted(places) && string(data) == "{"+string(bytes.Join(members, []byte(",")))+"}"
}

// fits reports whether v is shaped like model: a string, a count, a list of one
// model, an object of models, or an empty object for any object.
func fits(v, model any) bool {
	switch model := model.(type) {
	case string:
		_, ok := v.(string)
		return ok
	case int:
		n, ok := v.(json.Number)
		return ok && n[0] != '-'
	case []any:
		list, ok := v.([]any)
		return ok && !slices.ContainsFunc(list, func(item any) bool { return !fits(item, model[0]) })
	}
	members, ok := v.(object)
	return ok && (len(model.(object)) == 0 || maps.EqualFunc(members, model.(object), fits))
}

func rootModel(row versions.Row, model object) object {
	model["schema_version"] = 0
	if row.NamesAlgorithm {
		model["algorithm"] = ""
	}
	return model
}

// A table is a list of objects that are known to fit their model.
type table []any

// tuples returns the named members of each object.
func (t table) tuples(names ...string) (tuples [][]string) {
	for _, item := range t {
		var tuple []string
		for _, name := range names {
			tuple = append(tuple, item.(object)[name].(string))
		}
		tuples = append(tuples, tuple)
	}
	return tuples
}

func (t table) words(names ...string) []string { return slices.Concat(t.tuples(names...)...) }

func (t table) within(vocabulary []string, names ...string) bool {
	return !slices.ContainsFunc(t.words(names...), func(word string) bool { return !slices.Contains(vocabulary, word) })
}

func (t table) ascends(compare func(a, b string) int, names ...string) bool {
	tuples := t.tuples(names...)
	for i := 1; i < len(tuples); i++ {
		if slices.CompareFunc(tuples[i-1], tuples[i], compare) >= 0 {
			return false
		}
	}
	return true
}

func judgeEnvelope(root object, row versions.Row) string {
	if !fits(root, rootModel(row, object{
		"nodes": []any{object{"id": "", "kind": "", "labels": object{}, "level": ""}},
		"edges": []any{object{"from": "", "kind": "", "provenance": "", "sign": "", "to": ""}},
	})) {
		return "shape"
	}
	nodes, edges := table(root["nodes"].([]any)), table(root["edges"].([]any))
	switch {
	case !nodes.within(row.NodeKinds, "kind"), !nodes.within(versions.Levels, "level"),
		!edges.within(versions.EdgeKinds, "kind"), !edges.within(versions.Provenances, "provenance"), !edges.within(row.Signs, "sign"):
		return "vocabulary"
	case !nodes.ascends(strings.Compare, "id"), !edges.ascends(strings.Compare, "from", "to", "kind", "provenance"):
		return "order"
	case !edges.within(nodes.words("id"), "from", "to"):
		return "membership"
	}
	return ""
}

func diffModel(row versions.Row) object {
	entries := []any{object{"from": "", "kind": "", "to": ""}}
	coverage := object{"declared_edges": 0, "observed_edges": 0, "declared_nodes": 0, "observed_nodes": 0, "nodes_in_both": 0,
		"declared_and_observed": 0, "declared_endpoint_covered": 0, "observed_endpoint_declared": 0}
	if row.SignCounts {
		coverage["declared_sign_only"], coverage["observed_sign_only"] = 0, 0
	}
	return rootModel(row, object{"coverage": coverage, "window": object{}, "classes": object{
		"changed_sign":          []any{object{"from": "", "kind": "", "to": "", "declared_sign": "", "observed_sign": ""}},
		"declared_and_observed": entries, "declared_never_observed": entries, "observed_but_undeclared": entries,
	}})
}

func classOf(root object, name string) table { return root["classes"].(object)[name].([]any) }

func judgeDiff(root object, row versions.Row) string {
	if !fits(root, diffModel(row)) {
		return "shape"
	}
	var all table
	sorted := true
	for name := range root["classes"].(object) {
		all = append(all, classOf(root, name)...)
		sorted = sorted && classOf(root, name).ascends(canonical.Compare, "from", "to", "kind")
	}
	changed := classOf(root, "changed_sign")
	labels := all.tuples("from", "to", "kind")
	slices.SortFunc(labels, slices.Compare)
	switch {
	case !all.within(versions.EdgeKinds, "kind"), !changed.within(row.Signs, "declared_sign", "observed_sign"):
		return "vocabulary"
	case !sorted:
		return "order"
	case len(slices.CompactFunc(labels, slices.Equal)) != len(all),
		slices.ContainsFunc(changed.tuples("declared_sign", "observed_sign"), func(signs []string) bool {
			return signs[0] == signs[1] || slices.Contains(signs, row.Abstain)
		}):
		return "membership"
	case !countsFit(root["coverage"].(object), leastRecord(root, row)):
		return "counts"
	}
	return ""
}

// leastRecord has the reference diff the smallest graphs that give these
// classes. Their counts are A10's lower bounds.
func leastRecord(root object, row versions.Row) *connectome.Record {
	graph := func(side connectome.Provenance, ownClass string) connectome.Graph {
		g := connectome.Graph{Version: row.Graph}
		entries := slices.Concat(classOf(root, "changed_sign"), classOf(root, "declared_and_observed"), classOf(root, ownClass))
		for i, l := range entries.tuples("from", "to", "kind") {
			sign, _ := entries[i].(object)[string(side)+"_sign"].(string)
			g.Edges = append(g.Edges, connectome.Edge{
				From: l[0], To: l[1], Kind: connectome.EdgeKind(l[2]), Provenance: side, Sign: connectome.Sign(cmp.Or(sign, row.Abstain)),
			})
		}
		for _, id := range slices.Compact(slices.Sorted(slices.Values(entries.words("from", "to")))) {
			g.Nodes = append(g.Nodes, connectome.Node{ID: id, Kind: connectome.Tool, Level: connectome.LevelServer})
		}
		return g
	}
	window := canonical.Object{}
	for key, value := range root["window"].(object) {
		window[key] = value
	}
	record, err := connectome.Diff(graph(connectome.Declared, "declared_never_observed"), graph(connectome.Observed, "observed_but_undeclared"),
		window, algorithmOf(root))
	if err != nil {
		panic(err)
	}
	return record
}

func algorithmOf(root object) connectome.Algorithm {
	name, _ := root["algorithm"].(string)
	return connectome.Algorithm(cmp.Or(name, versions.DefaultAlgorithm))
}

func countsFit(coverage object, least *connectome.Record) bool {
	count := func(name string) *big.Int {
		digits, _ := coverage[name].(json.Number)
		n, _ := new(big.Int).SetString(cmp.Or(string(digits), "0"), 10)
		return n
	}
	of := func(n int) *big.Int { return big.NewInt(int64(n)) }
	c := least.Coverage
	for _, ascending := range [][]*big.Int{
		{of(c.DeclaredEdges), count("declared_edges"), of(c.DeclaredEdges)},
		{of(c.ObservedEdges), count("observed_edges"), of(c.ObservedEdges)},
		{of(c.DeclaredAndObserved), count("declared_and_observed"), of(c.DeclaredAndObserved)},
		{of(c.DeclaredEndpointCovered), count("declared_endpoint_covered"), of(c.DeclaredEdges)},
		{of(c.ObservedEndpointDeclared), count("observed_endpoint_declared"), of(c.ObservedEdges)},
		{of(c.DeclaredNodes), count("declared_nodes")},
		{of(c.ObservedNodes), count("observed_nodes")},
		{of(c.NodesInBoth), count("nodes_in_both"), count("declared_nodes")},
		{count("nodes_in_both"), count("observed_nodes")},
		{new(big.Int).Add(count("declared_sign_only"), count("observed_sign_only")), of(len(least.Classes().DeclaredAndObserved))},
	} {
		if !slices.IsSortedFunc(ascending, (*big.Int).Cmp) {
			return false
		}
	}
	return true
}
