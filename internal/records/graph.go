package records

import (
	"strconv"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/connectome"
)

var (
	graphMembers = []string{"schema_version", "nodes", "edges", "algorithm"}
	nodeMembers  = []string{"id", "kind", "level", "labels"}
	edgeMembers  = []string{"from", "to", "kind", "provenance", "sign", "weight"}
)

// Graph returns the graph in f, which has the right members and types but is
// not yet admitted. An edge without a provenance gets side's.
func Graph(f *jsontree.File, side connectome.Provenance) (connectome.Graph, error) {
	g, err := typedGraph(f, side)
	if err == nil {
		return g, nil
	}
	untyped, version, err := untypedGraph(f, side)
	if err != nil {
		return g, err
	}
	_, err = connectome.EncodeUntyped(version, untyped, connectome.SHA256)
	return g, place(f, err, "")
}

// untypedGraph returns the file's value with what people may leave out filled
// in, and the version that it states. It refuses only misspelt members: the
// protocol ignores those, but here one would silently drop a sign.
func untypedGraph(f *jsontree.File, side connectome.Provenance) (graph any, version int, err error) {
	graph, err = f.Parse()
	object, isObject := graph.(jsontree.Object)
	if !isObject {
		return jsontree.Plain(graph), 0, err
	}
	version, _ = object.Int("schema_version")
	row, _ := versions.OfGraph(version)
	edgeDefaults := jsontree.Obj("sign", row.Abstain)
	if side != "" {
		edgeDefaults = edgeDefaults.With("provenance", string(side))
	}
	if err := f.CheckMembers(object, "", graphMembers); err != nil {
		return nil, 0, err
	}
	if err := complete(f, object, "nodes", nodeMembers, jsontree.Obj("labels", jsontree.Object{})); err != nil {
		return nil, 0, err
	}
	if err := complete(f, object, "edges", edgeMembers, edgeDefaults); err != nil {
		return nil, 0, err
	}
	return jsontree.Plain(object), version, nil
}

func complete(f *jsontree.File, graph jsontree.Object, list string, known []string, defaults jsontree.Object) error {
	elements := graph.Array(list)
	for i, element := range elements {
		object, isObject := element.(jsontree.Object)
		if !isObject {
			continue
		}
		if err := f.CheckMembers(object, "/"+list+"/"+strconv.Itoa(i), known); err != nil {
			return err
		}
		for _, m := range defaults {
			if _, given := object.Lookup(m.Name); !given {
				object = append(object, m)
			}
		}
		elements[i] = object
	}
	return nil
}
