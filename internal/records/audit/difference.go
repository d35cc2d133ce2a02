package audit

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/reference/connectome"
)

// A difference is where a record departs from the one that its graphs give.
type difference struct {
	labels []labelDifference
	counts []string
}

type labelDifference struct {
	label
	inRecord, inGraphs string
}

func differences(held []byte, derived *connectome.Record) difference {
	diff := difference{counts: countDifferences(held, derived.Bytes)}
	record, err := records.Read(held)
	if err != nil {
		return diff
	}
	inRecord, recordOrder := placements(record.Classes)
	inGraphs, graphOrder := placements(derived.Classes())
	for _, l := range append(graphOrder, recordOrder...) {
		if inRecord[l] != inGraphs[l] {
			diff.labels = append(diff.labels, labelDifference{l, cmp.Or(inRecord[l], "absent"), cmp.Or(inGraphs[l], "absent")})
			inRecord[l] = inGraphs[l] // listed once
		}
	}
	return diff
}

// maxDifferences is how many labels are listed for one record. All are counted.
const maxDifferences = 1000

func (d difference) failure(graphs string) Failure {
	f := Failure{Code: Rederive, Message: fmt.Sprintf("the graphs do not give this record: it differs in %s and %s from that of %s",
		display.Count(len(d.labels), "label"), display.Count(len(d.counts), "count"), graphs)}
	for _, l := range d.labels[:min(len(d.labels), maxDifferences)] {
		f.Differences = append(f.Differences, fmt.Sprintf("%s -> %s (%s): %s in the record, %s from the graphs",
			display.Clip(l.from, 200), display.Clip(l.to, 200), l.kind, l.inRecord, l.inGraphs))
	}
	if more := len(d.labels) - maxDifferences; more > 0 {
		f.Differences = append(f.Differences, fmt.Sprintf("and %d more labels", more))
	}
	f.Differences = append(f.Differences, d.counts...)
	return f
}

type label struct {
	from, to string
	kind     connectome.EdgeKind
}

// placements returns where each label stands, and the labels in their order.
func placements(c connectome.Classes) (class map[label]string, order []label) {
	class = map[label]string{}
	add := func(name string, entries []connectome.Entry) {
		for _, e := range entries {
			l := label{e.From, e.To, e.Kind}
			class[l], order = name, append(order, l)
			if e.DeclaredSign != "" {
				class[l] = fmt.Sprintf("%s (%s to %s)", name, e.DeclaredSign, e.ObservedSign)
			}
		}
	}
	add("observed_but_undeclared", c.ObservedButUndeclared)
	add("changed_sign", c.ChangedSign)
	add("declared_never_observed", c.DeclaredNeverObserved)
	add("declared_and_observed", c.DeclaredAndObserved)
	return class, order
}

func countDifferences(held, derived []byte) (lines []string) {
	inGraphs := coverageOf(derived)
	for _, m := range coverageOf(held) {
		if want := inGraphs.Get(m.Name); m.Value != want {
			lines = append(lines, fmt.Sprintf("%s: %s in the record, %s from the graphs", m.Name, display.Clip(fmt.Sprint(m.Value), 40), want))
		}
	}
	return lines
}

func coverageOf(data []byte) jsontree.Object {
	_, rest, _ := bytes.Cut(data, []byte(`,"coverage":`))
	tree, _ := jsontree.Parse(rest[:bytes.IndexByte(rest, '}')+1])
	counts, _ := tree.(jsontree.Object)
	return counts
}
