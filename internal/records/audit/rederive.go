package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// maxDifferences is how many are listed for one record. All are counted.
const maxDifferences = 1000

// graphs holds the record that --declared and --observed give. It is derived
// once: a record's own window and algorithm change nothing else in it (D8).
type graphs struct {
	files     []os.FileInfo
	paths     []string // for those in a container
	record    *connectome.Record
	derived   []byte
	comparing sync.Mutex // a comparison decodes the record, so one runs at a time
}

func (a *Audit) loadGraphs() (err error) {
	if a.Declared == "" {
		return nil
	}
	g := new(graphs)
	var sides []*jsontree.File
	for _, path := range []string{a.Declared, a.Observed} {
		side, err := a.readGraph(path)
		if err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil {
			g.files = append(g.files, info)
		}
		g.paths = append(g.paths, filepath.Clean(path))
		sides = append(sides, side)
	}
	if g.record, err = records.Diff(sides[0], sides[1], &jsontree.File{Text: []byte("{}")}, connectome.SHA256); err != nil {
		return err
	}
	g.derived, _ = cutWindow(g.record.Bytes)
	a.graphs = g
	return nil
}

func (a *Audit) readGraph(path string) (*jsontree.File, error) {
	s, err := a.openNamed(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	text, err := s.Bytes()
	if err == nil {
		text, _, err = files.Text(text)
	}
	return &jsontree.File{Name: files.Name(path), Text: text}, files.Named(path, err)
}

// include reports whether path is one of the two graphs, which an archive may
// hold as envelopes with hashes of their own.
func (g *graphs) include(path string) bool {
	info, err := os.Stat(path)
	for _, file := range g.files {
		if err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return slices.Contains(g.paths, filepath.Clean(path))
}

// rederive compares an accepted record with the one that the graphs give.
func (g *graphs) rederive(data []byte, info verifier.Info) Failure {
	if info.Kind != verifier.Diff {
		return Failure{Code: Rederive, Message: "it is a graph envelope, and only a diff record can be re-derived"}
	}
	if info.Version != g.record.Version {
		return Failure{Code: Rederive, Message: fmt.Sprintf(
			"it is a version %d record, but these graphs give one of version %d; give the graphs as they were when it was written", info.Version, g.record.Version)}
	}
	if derived, _ := cutWindow(data); bytes.Equal(derived, g.derived) {
		return Failure{}
	}
	g.comparing.Lock()
	defer g.comparing.Unlock()
	f := Failure{Code: Rederive, Message: "the graphs do not give this record"}
	if held, err := records.Read(data); err == nil {
		labels, counts := labelDifferences(held.Classes, g.record.Classes()), countDifferences(data, g.record.Bytes)
		f.Message += fmt.Sprintf(": it differs in %s and %s", display.Count(len(labels), "label"), display.Count(len(counts), "count"))
		if len(labels) > maxDifferences {
			labels = append(labels[:maxDifferences:maxDifferences], fmt.Sprintf("and %d more labels", len(labels)-maxDifferences))
		}
		f.Differences = append(labels, counts...)
	}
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

func labelDifferences(held, derived connectome.Classes) (lines []string) {
	inRecord, recordOrder := placements(held)
	inGraphs, graphOrder := placements(derived)
	for _, l := range append(graphOrder, recordOrder...) {
		if inRecord[l] != inGraphs[l] {
			lines = append(lines, fmt.Sprintf("%s -> %s (%s): %s in the record, %s from the graphs",
				display.Clip(l.from, 200), display.Clip(l.to, 200), l.kind, cmp.Or(inRecord[l], "absent"), cmp.Or(inGraphs[l], "absent")))
			inRecord[l] = inGraphs[l] // listed once
		}
	}
	return lines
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
