package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/rangetable"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// A derivation is the record that two graphs give. It serves for any window and
// algorithm, since those change nothing else in a record (D8).
type derivation struct {
	*records.Derivation
	graphs string // their paths, for messages
}

func (a *Audit) loadGraphs() (err error) {
	if a.Declared != "" {
		declared, _ := a.inventory.Find(a.Declared) // the inventory has found them
		observed, _ := a.inventory.Find(a.Observed)
		a.given, err = derive(declared, observed)
	}
	return err
}

// Graphs take many times their size to read, so large ones are read one pair at a time.
const largeGraphs = 1 << 20

var readingLarge sync.Mutex

func derive(declared, observed archive.Ref) (*derivation, error) {
	var sides [2]*jsontree.File
	isAlone := false
	for i, ref := range []archive.Ref{declared, observed} {
		s, err := ref.Open()
		if err != nil {
			return nil, files.Named(ref.Path, err)
		}
		defer s.Close()
		if size, _ := s.Measure(); size > largeGraphs && !isAlone {
			isAlone = true
			readingLarge.Lock()
			defer readingLarge.Unlock()
		}
		text, err := readText(s)
		if err != nil {
			return nil, files.Named(ref.Path, err)
		}
		sides[i] = &jsontree.File{Name: files.Name(ref.Path), Text: text}
	}
	d, err := records.Derive(sides[0], sides[1], &jsontree.File{Text: []byte("{}")}, connectome.SHA256)
	return &derivation{d, sides[0].Name + " and " + sides[1].Name}, err
}

func readText(s *archive.Stored) ([]byte, error) {
	size, err := s.Measure()
	if err := cmp.Or(err, budget.Check("the graph", size)); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(s.Content(), data); err != nil {
		return nil, err
	}
	text, _, err := files.Text(data)
	return text, err
}

var envelopeStart = regexp.MustCompile(`^\{"schema_version":\d+,"algorithm":`)

// isPlainGraph reports whether a file is a graph as `conform diff` reads it, and
// makes no claim to be an envelope. It is then evidence, and no record.
func isPlainGraph(f *archive.File, s *archive.Stored) bool {
	if !f.IsGraph || envelopeStart.Match(s.ContentHead(64)) {
		return false
	}
	text, err := readText(s)
	if _, refusal := verifier.Check(text); err != nil || refusal == nil {
		return false
	}
	return records.IsGraph(text)
}

// rederive holds an accepted record against the graphs that the auditor named, and those that were delivered for it.
func (a *Audit) rederive(rec *record, result *Result) (f Failure) {
	if a.given != nil && !rec.file.IsGraph {
		f = a.given.compare(rec.data, result)
	}
	pair := rec.file.Pair
	if pair == nil || result.Kind != verifier.Diff || !f.OK() {
		return f
	}
	if pair.Err != nil {
		return Failure{Code: Unreadable, Message: pair.Err.Error(), Hint: HintGraphs}
	}
	d, err := derive(pair.Declared, pair.Observed)
	if err != nil {
		f = a.aside().cannotRead(rec.file.Path, "", err)
		f.Message = "it cannot be re-derived: " + f.Message
		return f
	}
	if f = d.compare(rec.data, result); f.Code == Rederive && pair.IsFar {
		return Failure{Code: Unreadable, Message: d.graphs + " do not give this record, but it is ambiguous whether they are its graphs", Hint: HintGraphs}
	}
	return f
}

// comparing keeps the jobs from each decoding a large record at once.
var comparing sync.Mutex

// compare notes in r that data is what the graphs give, or returns how it differs.
func (d *derivation) compare(data []byte, r *Result) Failure {
	if r.Kind != verifier.Diff {
		return Failure{Code: Rederive, Message: "it is a graph envelope, and only a diff record can be re-derived"}
	}
	if r.Version != d.Version {
		return Failure{Code: Rederive, Message: fmt.Sprintf(
			"it is a version %d record, but %s give one of version %d; give the graphs as they were when it was written", r.Version, d.graphs, d.Version)}
	}
	held, _ := cutWindow(data)
	if derived, _ := cutWindow(d.Bytes); bytes.Equal(held, derived) {
		r.Rederived, r.Declared = true, &d.Declared
		return Failure{}
	}
	comparing.Lock()
	defer comparing.Unlock()
	diff := differences(data, d.Record)
	if d.dependsOnUnicode(diff) {
		return Failure{Code: Unreadable, Message: fmt.Sprintf("it cannot be checked against %s: they differ only where there is a character "+
			"newer than Unicode %s, which its writer may normalise in another way", d.graphs, nfc.Version)}
	}
	return diff.failure(d.graphs)
}

// dependsOnUnicode reports whether a later version of Unicode could explain every difference.
func (d *derivation) dependsOnUnicode(diff difference) bool {
	assigned := rangetable.Assigned(nfc.Version)
	isNew := func(id string) bool {
		return strings.ContainsFunc(id, func(c rune) bool { return !unicode.In(c, assigned, unicode.Noncharacter_Code_Point) })
	}
	if len(diff.labels) > 0 {
		return !slices.ContainsFunc(diff.labels, func(l labelDifference) bool { return !isNew(l.from) && !isNew(l.to) })
	}
	return slices.ContainsFunc(slices.Concat(d.Declared.Nodes, d.Observed.Nodes), func(n connectome.Node) bool { return isNew(n.ID) })
}
