package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
)

// examineRecord compares two diff records, from the lowest part up.
func (f *failure) examineRecord(wanted, written any) {
	want, got, ok := f.examineShape(wanted, written, "the record", "D7")
	if !ok {
		return
	}
	f.examineHead(want, got)
	if window, has := got.Lookup("window"); has {
		if _, isObject := window.(jsontree.Object); isObject {
			f.examineValue(want.Get("window"), window, site{"the window", f.exchange.Request.Get("options")})
		} else {
			f.note(clue{topic: "window", rule: "D5", layer: layerContent, says: "the window is not written as the object that was given",
				example: instead(want.Get("window"), window), follows: []string{"empty"}})
		}
	}
	wantClasses, gotClasses, classesOK := f.examineShape(want.Get("classes"), got.Get("classes"), "classes", "D7")
	wantCounts, gotCounts, countsOK := f.examineShape(want.Get("coverage"), got.Get("coverage"), "coverage", "D4")
	// Wrong classes make wrong counts, so those are then no evidence of their own.
	if classesOK && f.examineClasses(wantClasses, gotClasses) && countsOK {
		f.examineCounts(wantCounts, gotCounts)
	}
}

// versioned are the members that only some versions have.
var versioned = []string{"algorithm", "declared_sign_only", "observed_sign_only"}

// examineShape compares the members of an object whose members the format fixes.
func (f *failure) examineShape(wanted, written any, what, rule string) (want, got jsontree.Object, ok bool) {
	want, _ = wanted.(jsontree.Object)
	if got, ok = written.(jsontree.Object); !ok {
		f.note(clue{topic: "shape", rule: rule, layer: layerContent, says: what + " is not an object", example: spelled(written), follows: []string{"dropped"}})
		return nil, nil, false
	}
	missing, extra := without(want.Names(), got.Names()), without(got.Names(), want.Names())
	for _, name := range slices.Concat(missing, extra[:min(len(extra), mostStudiedParts)]) {
		k := clue{topic: "shape", rule: rule, layer: layerContent, says: "members are missing from " + what, example: quoted(name), follows: []string{"dropped", "empty"}}
		if slices.Contains(extra, name) {
			k.says, k.follows = what+" has members that it must not have", nil
			if rule == "D7" && len(missing) == 0 && !strings.HasSuffix(name, "_sign") {
				k.rule = "D8"
			}
		}
		if version, _ := f.exchange.Request.Int("schema_version"); slices.Contains(versioned, name) && (version != 3 || slices.Contains(extra, name)) {
			k.topic, k.rule, k.says, k.example = "versioned", "H1", "members are written at the wrong versions", fmt.Sprintf("%q at version %d", name, version)
			k.advice, k.follows = "The sign counts start with version 2, and algorithm with version 3", []string{"shape", "dropped"}
		}
		f.note(k)
	}
	if common, found := without(want.Names(), missing), without(got.Names(), extra); !slices.Equal(common, found) {
		k := clue{topic: "fixed order", rule: rule, layer: layerContent, says: "the members of " + what + " are in the wrong order",
			example: misplaced(common, found, quoted), advice: "They are sorted by name (V4): " + strings.Join(common, ", "), follows: []string{"key order"}}
		if what == "coverage" {
			k.rule = "D7"
		}
		if what == "the envelope" {
			k.advice, k.follows = "This one object is not sorted: write "+strings.Join(common, ", "), nil
		}
		f.note(k)
	}
	return want, got, true
}

// examineHead compares what a record or an envelope says of itself.
func (f *failure) examineHead(want, got jsontree.Object) {
	differs := func(name string) (string, bool) {
		value, has := got.Lookup(name)
		return instead(want.Get(name), value), has && want.Get(name) != nil && !same(value, want.Get(name))
	}
	if example, ok := differs("schema_version"); ok {
		f.note(clue{topic: "version", rule: "H1", layer: layerContent, says: "schema_version is wrong", example: example, follows: respelled(want.Get("schema_version"), got.Get("schema_version")),
			advice: "An envelope has its graph's version; so has a record, except that graphs of version 4 give a record of version 3"})
	}
	if example, ok := differs("algorithm"); ok {
		f.note(clue{topic: "algorithm", rule: "H2", layer: layerContent, says: "the bytes name the wrong algorithm", example: example,
			advice: "Name the one that the request asks for, in lowercase, and sha256 if it asks for none"})
	}
}

func (f *failure) examineCounts(want, got jsontree.Object) {
	var wrong []string
	for _, m := range want {
		if value, has := got.Lookup(m.Name); has && !same(value, m.Value) {
			wrong = append(wrong, m.Name)
		}
	}
	for _, name := range wrong {
		family := countFamilies[name]
		k := clue{topic: family.says, rule: "D4", layer: layerRecord, says: family.says, advice: family.advice, follows: respelled(want.Get(name), got.Get(name)),
			example: fmt.Sprintf("%s is %s, not %s", name, spelled(got.Get(name)), spelled(want.Get(name))), causedBy: family.causedBy}
		if !slices.ContainsFunc(k.causedBy, func(rule string) bool { return slices.Contains(f.rules, rule) }) {
			k.causedBy = nil
		}
		for _, other := range wrong {
			if other != name && same(got.Get(name), want.Get(other)) && same(got.Get(other), want.Get(name)) {
				k.guesses = append(k.guesses, guess{says: fmt.Sprintf("%s and %s are swapped", min(name, other), max(name, other))})
			}
		}
		if side, isNodes := strings.CutSuffix(name, "_nodes"); isNodes && same(got.Get(name), jsontree.Int(countEnds(f.exchange.Request.Object(side)))) {
			k.guesses = append(k.guesses, guess{says: "nodes are taken from the ends of edges"})
		}
		f.note(k)
	}
}

// respelled returns the topic that a wrong number follows from if only its spelling is wrong.
func respelled(want, got any) []string {
	if strings.TrimSuffix(strings.Trim(spelled(got), `"`), ".0") == spelled(want) {
		return []string{"number"}
	}
	return nil
}

func countEnds(graph jsontree.Object) int {
	ends := map[string]bool{}
	for _, e := range graph.Array("edges") {
		edge, _ := e.(jsontree.Object)
		ends[edge.Text("from")], ends[edge.Text("to")] = true, true
	}
	return len(ends)
}

type countFamily struct {
	says, advice string
	causedBy     []string
}

var (
	nodeCounts     = countFamily{"node counts are wrong", "Count each graph's node list, touched by an edge or not, and compare ids in NFC", []string{"D1"}}
	edgeCounts     = countFamily{"edge counts are wrong", "Count all of each graph's edges", []string{"D1"}}
	endpointCounts = countFamily{"endpoint counts are wrong", "Count one graph's edges that have both ends in the other graph's node list", []string{"D1"}}
	signCounts     = countFamily{"sign counts are wrong", "Count the labels in both graphs that are signed on that side and abstain on the other", []string{"D3", "D2"}}

	countFamilies = map[string]countFamily{
		"declared_nodes": nodeCounts, "observed_nodes": nodeCounts, "nodes_in_both": nodeCounts,
		"declared_edges": edgeCounts, "observed_edges": edgeCounts,
		"declared_endpoint_covered": endpointCounts, "observed_endpoint_declared": endpointCounts,
		"declared_sign_only": signCounts, "observed_sign_only": signCounts,
		"declared_and_observed": {"the count of labels in both graphs is wrong", "It is that class plus changed_sign", []string{"D1"}},
	}
)
