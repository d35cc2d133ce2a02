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

func checkClassName(name string) error {
	if !slices.Contains(classNames, name) {
		return mistakef("the class %.80q is none of %s", name, strings.Join(classNames, ", "))
	}
	return nil
}

// classes returns the four arrays of a record. One that is missing is not empty (D7).
func (o output) classes() (map[string][]any, error) {
	object, classes := o.object.Object("classes"), map[string][]any{}
	for _, name := range classNames {
		entries, isArray := object.Get(name).([]any)
		if !isArray || len(object) != len(classNames) {
			return nil, fmt.Errorf("expected the four classes, each an array, got %s", showValue(o.object.Get("classes")))
		}
		classes[name] = entries
	}
	return classes, nil
}

func (w *world) classes() (map[string][]any, error) {
	out, err := w.output(0, protocol.Diff)
	if err != nil {
		return nil, err
	}
	return out.classes()
}

func (w *world) expectClasses(want map[string][]any) error {
	got, err := w.classes()
	if err != nil {
		return err
	}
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

func classesAre(w *world, s step) error {
	rows, err := s.objects("class", "from", "kind", "to", "declared_sign", "observed_sign")
	if err != nil {
		return err
	}
	want := map[string][]any{}
	for _, row := range rows {
		class := row.Text("class")
		if err := checkClassName(class); err != nil {
			return err
		}
		want[class] = append(want[class], row.Without("class"))
	}
	return w.expectClasses(want)
}

func classesEmpty(w *world, _ step) error { return w.expectClasses(nil) }

func onlyEdge(w *world, s step) error {
	if err := checkClassName(s.arg(0)); err != nil {
		return err
	}
	classes, err := w.classes()
	if err != nil {
		return err
	}
	var found []string
	for _, name := range classNames {
		if n := len(classes[name]); n > 0 {
			found = append(found, fmt.Sprintf("%d in %s", n, name))
		}
	}
	if got := strings.Join(found, " and "); got != "1 in "+s.arg(0) {
		return fmt.Errorf("expected 1 in %s, got %s", s.arg(0), cmp.Or(got, "four empty classes"))
	}
	return nil
}

func countsAre(w *world, s step) error {
	for _, row := range s.rows {
		if len(row) != 2 || !slices.Contains(countNames, row[0]) {
			return mistakef("each row must be the name of a count (D4), and a number")
		}
		if n, err := strconv.Atoi(row[1]); err != nil || n < 0 || strconv.Itoa(n) != row[1] {
			return mistakef("%.80q is not a count", row[1])
		}
	}
	out, err := w.output(0, protocol.Diff)
	if err != nil {
		return err
	}
	for _, row := range s.rows {
		got, has := out.object.Object("coverage").Lookup(row[0])
		if !has {
			return fmt.Errorf("expected %s to be %s, got no such count", row[0], row[1])
		}
		if n, _ := got.(json.Number); string(n) != row[1] {
			return fmt.Errorf("expected %s to be %s, got %s", row[0], row[1], showValue(got))
		}
	}
	return nil
}

func countsNumber(w *world, s step) error {
	out, err := w.output(0, protocol.Diff)
	if err != nil {
		return err
	}
	if names := out.object.Object("coverage").Names(); len(names) == 0 || strconv.Itoa(len(names)) != s.arg(0) {
		return fmt.Errorf("expected %s counts, got %d: %s", s.arg(0), len(names), showValue(jsontree.Strings(names)))
	}
	return nil
}

func mirrors(w *world, _ step) error {
	first, second, err := w.lastTwo(protocol.Diff)
	if err != nil {
		return err
	}
	classes, err := first.classes()
	if err != nil {
		return firstError(err, nil)
	}
	want := map[string][]any{}
	for name, entries := range classes {
		name = cmp.Or(mirrored[name], name)
		for _, entry := range entries {
			want[name] = append(want[name], mirror(entry))
		}
	}
	counts := first.object.Object("coverage")
	if len(counts) == 0 {
		return fmt.Errorf("in the first answer, expected counts, got %s", showValue(first.object.Get("coverage")))
	}
	return byFirst(cmp.Or(w.expectClasses(want), sameJSON(mirror(counts), second.object.Get("coverage"))))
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

func nodesAre(w *world, s step) error {
	out, err := w.output(0, protocol.EncodeGraph)
	if err != nil {
		return err
	}
	var ids []any
	for _, element := range out.object.Array("nodes") {
		node, _ := element.(jsontree.Object)
		ids = append(ids, node.Get("id"))
	}
	return sameEntries(jsontree.Strings(s.list(0)), ids)
}

func edgesAre(w *world, s step) error {
	rows, err := s.objects("from", "to", "kind", "provenance", "sign")
	if err != nil {
		return err
	}
	out, err := w.output(0, protocol.EncodeGraph)
	if err != nil {
		return err
	}
	want := make([]any, len(rows))
	for i, row := range rows {
		want[i] = row
	}
	return sameEntries(want, out.object.Array("edges"))
}
