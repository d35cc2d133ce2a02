package scenario

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var recordSteps = []*definition{
	define(checks, `the classes hold exactly, in this order:`, classesAre).with(table),
	define(checks, `the only edge is classed as WORD`, onlyEdge),
	define(checks, `every class is empty`, classesEmpty),
	define(checks, `the coverage counts:`, countsAre).with(table),
	define(checks, `the coverage has (\d+) counts`, countsNumber),
	define(checks, `the second record mirrors the first`, mirrors),
	define(checks, `the envelope lists the nodes STRINGS`, nodesAre),
	define(checks, `the envelope lists the edges:`, edgesAre).with(table),
}

// mirrored gives the names of a record that change when the graphs change places.
var mirrored = map[string]string{
	"declared_never_observed": "observed_but_undeclared", "observed_but_undeclared": "declared_never_observed",
	"declared_sign": "observed_sign", "observed_sign": "declared_sign",
	"declared_edges": "observed_edges", "observed_edges": "declared_edges",
	"declared_nodes": "observed_nodes", "observed_nodes": "declared_nodes",
	"declared_sign_only": "observed_sign_only", "observed_sign_only": "declared_sign_only",
	"declared_endpoint_covered": "observed_endpoint_declared", "observed_endpoint_declared": "declared_endpoint_covered",
}

var (
	classNames = []string{"changed_sign", "declared_and_observed", "declared_never_observed", "observed_but_undeclared"}
	countNames = []string{
		"declared_edges", "observed_edges", "declared_and_observed", "declared_nodes", "observed_nodes", "nodes_in_both",
		"declared_endpoint_covered", "observed_endpoint_declared", "declared_sign_only", "observed_sign_only",
	}
)

func className(name string) string {
	if !slices.Contains(classNames, name) {
		mistakef("the class %.80q is none of %s", name, strings.Join(classNames, ", "))
	}
	return name
}

// classes returns the four arrays of a record. One that is missing is not empty (D7).
func (o output) classes() map[string][]any {
	object, classes := o.object.Object("classes"), map[string][]any{}
	for _, name := range classNames {
		entries, isArray := object.Get(name).([]any)
		if !isArray || len(object) != len(classNames) {
			failf("%sexpected the four classes, each an array, got %s", o.which, showValue(o.object.Get("classes")))
		}
		classes[name] = entries
	}
	return classes
}

// record returns the last answer, which must be a diff record.
func (w *world) record() output { return w.output(0, protocol.Diff) }

func (o output) classesAre(want map[string][]any) error {
	got := o.classes()
	for _, name := range classNames {
		if err := sameEntries(want[name], got[name]); err != nil {
			return fmt.Errorf("in %s, %w", name, err)
		}
	}
	return nil
}

// sameEntries compares two arrays, and shows the first place at which they differ.
func sameEntries(want, got []any) error {
	entry := func(entries []any, i int) string {
		if i >= len(entries) {
			return "no entry"
		}
		return showValue(entries[i])
	}
	for i := range max(len(want), len(got)) {
		if i >= len(want) || i >= len(got) || sameJSON(want[i], got[i]) != nil {
			return fmt.Errorf("at index %d, expected %s, got %s", i, entry(want, i), entry(got, i))
		}
	}
	return nil
}

func classesAre(w *world, s step) {
	want := map[string][]any{}
	for _, row := range s.objects("class", "from", "kind", "to", "declared_sign", "observed_sign") {
		entry := row.(jsontree.Object)
		class := className(entry.Text("class"))
		want[class] = append(want[class], entry.Without("class"))
	}
	must(w.record().classesAre(want))
}

func classesEmpty(w *world, _ step) { must(w.record().classesAre(nil)) }

func onlyEdge(w *world, s step) {
	want, classes := "1 in "+className(s.arg(0)), w.record().classes()
	var found []string
	for _, name := range classNames {
		if n := len(classes[name]); n > 0 {
			found = append(found, fmt.Sprintf("%d in %s", n, name))
		}
	}
	if got := strings.Join(found, " and "); got != want {
		failf("expected %s, got %s", want, cmp.Or(got, "four empty classes"))
	}
}

func countsAre(w *world, s step) {
	for _, row := range s.rows {
		if len(row) != 2 || !slices.Contains(countNames, row[0]) {
			mistakef("each row must be the name of a count (D4), and a number")
		}
		if n, err := strconv.Atoi(row[1]); err != nil || n < 0 || strconv.Itoa(n) != row[1] {
			mistakef("%.80q is not a count", row[1])
		}
	}
	coverage := w.record().object.Object("coverage")
	for _, row := range s.rows {
		got, has := coverage.Lookup(row[0])
		if !has {
			failf("expected %s to be %s, got no such count", row[0], row[1])
		}
		if n, _ := got.(json.Number); string(n) != row[1] {
			failf("expected %s to be %s, got %s", row[0], row[1], showValue(got))
		}
	}
}

func countsNumber(w *world, s step) {
	if names := w.record().object.Object("coverage").Names(); len(names) == 0 || strconv.Itoa(len(names)) != s.arg(0) {
		failf("expected %s counts, got %d: %s", s.arg(0), len(names), showValue(jsontree.Strings(names)))
	}
}

func mirrors(w *world, _ step) {
	first, second := w.output(1, protocol.Diff), w.record()
	want := map[string][]any{}
	for name, entries := range first.classes() {
		name = cmp.Or(mirrored[name], name)
		for _, entry := range entries {
			want[name] = append(want[name], mirror(entry))
		}
	}
	counts := first.object.Object("coverage")
	if len(counts) == 0 {
		failf("%sexpected counts, got %s", first.which, showValue(first.object.Get("coverage")))
	}
	byFirst(cmp.Or(second.classesAre(want), sameJSON(mirror(counts), second.object.Get("coverage"))))
}

// mirror returns an entry or the coverage with the two sides' names exchanged.
func mirror(v any) any {
	object, isObject := v.(jsontree.Object)
	if !isObject {
		return v
	}
	object = slices.Clone(object)
	for i, m := range object {
		object[i].Name = cmp.Or(mirrored[m.Name], m.Name)
	}
	slices.SortFunc(object, func(a, b jsontree.Member) int { return strings.Compare(a.Name, b.Name) })
	return object
}

func nodesAre(w *world, s step) {
	var ids []any
	for _, element := range w.output(0, protocol.EncodeGraph).object.Array("nodes") {
		node, _ := element.(jsontree.Object)
		ids = append(ids, node.Get("id"))
	}
	must(sameEntries(jsontree.Strings(s.list(0)), ids))
}

func edgesAre(w *world, s step) {
	want := s.objects("from", "to", "kind", "provenance", "sign")
	must(sameEntries(want, w.output(0, protocol.EncodeGraph).object.Array("edges")))
}
