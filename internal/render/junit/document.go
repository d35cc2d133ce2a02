package junit

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/display"
)

// GitLab refuses a file of 30 MB. These are in bytes.
const (
	roomForCases      = 28_000_000
	roomForProperties = 500_000

	// Once the faults or the other cases take this much, more of them are written
	// without their details, so that more of them fit.
	roomForDetails = 4_000_000
)

// Write writes a suite as one document, with its cases in their order.
func Write(w io.Writer, name string, suite Suite) error {
	s := Stream{Name: suite.Name, title: name, inOrder: true}
	for _, c := range suite.Cases {
		if err := s.Add(c); err != nil {
			return err
		}
	}
	return s.Finish(w, suite.Properties)
}

// A Stream takes a suite one case at a time, and writes its faults first: the
// cases that failed or errored. The others get the room that those leave. Cases
// that do not fit are counted, and one case stands for all those of one outcome
// and type. The totals count every case that was added.
type Stream struct {
	Name string

	title   string // of the document, if it is not Name
	inOrder bool
	counts  [Passed + 1]int
	elapsed time.Duration

	listed                   []element
	faultsBytes, othersBytes int
	names                    usedNames
	unlisted                 map[group]int
}

// An element is a case as XML.
type element struct {
	outcome Outcome
	xml     string
}

func (o Outcome) isFault() bool { return o == Failed || o == Errored }

// A group is what the cases that did not fit are counted by.
type group struct {
	outcome Outcome
	kind    string // the cases' Type
}

// maxGroups keeps the cases that stand for others from outgrowing the file too.
const maxGroups = 50

// Add adds a case.
func (s *Stream) Add(c Case) error {
	if s.names == nil {
		s.names, s.unlisted = usedNames{}, map[group]int{}
	}
	s.counts[c.Outcome]++
	s.elapsed += c.Time
	used, g := &s.othersBytes, group{outcome: c.Outcome}
	if c.Outcome.isFault() {
		used, g.kind = &s.faultsBytes, display.Clip(c.Type, 100)
	}
	if *used >= roomForCases {
		if s.unlisted[g] == 0 && len(s.unlisted) >= maxGroups {
			g.kind = ""
		}
		s.unlisted[g]++
		return nil
	}
	n, err := s.list(c, *used < roomForDetails)
	*used += n
	return err
}

func (s *Stream) list(c Case, detailed bool) (size int, err error) {
	c.Class = cmp.Or(c.Class, s.Name)
	text, err := xml.MarshalIndent(c.element(s.names, detailed), "    ", "  ")
	s.listed = append(s.listed, element{c.Outcome, string(text) + "\n"})
	return len(text) + 1, err
}

// makeRoomForFaults drops the last of the other cases.
func (s *Stream) makeRoomForFaults() {
	room := roomForCases - s.faultsBytes
	kept := s.listed[:0]
	for _, e := range s.listed {
		if !e.outcome.isFault() {
			room -= len(e.xml)
		}
		if room >= 0 || e.outcome.isFault() {
			kept = append(kept, e)
		} else {
			s.unlisted[group{outcome: e.outcome}]++
		}
	}
	s.listed = kept
}

var outcomeWords = [...]string{Errored: "errored", Failed: "failed", Skipped: "skipped", Passed: "passed"}

// sumUpUnlisted adds a case for each group of those that did not fit.
func (s *Stream) sumUpUnlisted() error {
	for _, g := range slices.SortedFunc(maps.Keys(s.unlisted), func(a, b group) int {
		return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.kind, b.kind))
	}) {
		name := fmt.Sprintf("%d more %s", s.unlisted[g], outcomeWords[g.outcome])
		if g.kind != "" {
			name += ": " + g.kind
		}
		const why = "They are in the totals, but are not listed, to keep this file under 30 MB. The JSON report lists them all."
		if _, err := s.list(Case{Class: "not listed", Name: name, Outcome: g.outcome, Type: g.kind, Message: name, Detail: why}, true); err != nil {
			return err
		}
	}
	return nil
}

// Finish writes the document.
func (s *Stream) Finish(w io.Writer, properties []Property) error {
	s.makeRoomForFaults()
	if err := s.sumUpUnlisted(); err != nil {
		return err
	}
	n := s.counts
	totals := fmt.Sprintf(`tests="%d" failures="%d" errors="%d"`, n[Errored]+n[Failed]+n[Skipped]+n[Passed], n[Failed], n[Errored])
	out := bufio.NewWriter(w) // keeps the first error for Flush
	// The schema of Jenkins' xunit plugin allows "skipped" on a suite, but not on the root.
	fmt.Fprintf(out, "%s<testsuites name=%s %s time=\"%s\">\n", xml.Header, quote(cmp.Or(s.title, s.Name)), totals, seconds(s.elapsed))
	fmt.Fprintf(out, "  <testsuite name=%s %s skipped=\"%d\" time=\"%s\">\n", quote(s.Name), totals, n[Skipped], seconds(s.elapsed))
	writeProperties(out, properties)
	comesFirst := func(e element) bool { return s.inOrder || e.outcome.isFault() }
	for _, first := range []bool{true, false} {
		for _, e := range s.listed {
			if comesFirst(e) == first {
				out.WriteString(e.xml)
			}
		}
	}
	out.WriteString("  </testsuite>\n</testsuites>\n")
	return out.Flush()
}

func writeProperties(out *bufio.Writer, properties []Property) {
	if len(properties) == 0 {
		return
	}
	const element = "      <property name=%s value=%s></property>\n"
	out.WriteString("    <properties>\n")
	used := 0
	for i, p := range properties {
		if used >= roomForProperties {
			fmt.Fprintf(out, element, quote("not listed"), quote(fmt.Sprintf("%d more properties", len(properties)-i)))
			break
		}
		n, _ := fmt.Fprintf(out, element, quote(p.Name), quote(p.Value))
		used += n
	}
	out.WriteString("    </properties>\n")
}
