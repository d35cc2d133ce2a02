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
	"github.com/conform/conform/internal/files"
)

// GitLab refuses a file of 30 MB, so each part of the document has its share of
// that, in bytes. Passes cannot take the room of failures.
const (
	roomForFaults     = 18_000_000 // cases that failed or errored
	roomForOthers     = 10_000_000
	roomForProperties = 500_000

	// Once this much of a share is used, its cases are written without their
	// details, so that more of them fit.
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

// A Stream takes a suite one case at a time, and writes those that did not pass
// first. Cases that no longer fit are counted, and one case stands for all those
// of one outcome and type. The totals count every case that was added.
type Stream struct {
	Name string

	title   string // of the document, if it is not Name
	inOrder bool
	counts  [Passed + 1]int
	elapsed time.Duration

	names                    usedNames
	first, later             files.Spool
	faultsBytes, othersBytes int
	unlisted                 map[group]int
}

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
	used, room := &s.othersBytes, roomForOthers
	if c.Outcome == Failed || c.Outcome == Errored {
		used, room = &s.faultsBytes, roomForFaults
	}
	if *used >= room {
		g := group{c.Outcome, display.Clip(c.Type, 100)}
		if s.unlisted[g] == 0 && len(s.unlisted) >= maxGroups {
			g.kind = ""
		}
		s.unlisted[g]++
		return nil
	}
	n, err := s.write(c, *used < roomForDetails)
	*used += n
	return err
}

func (s *Stream) write(c Case, detailed bool) (size int, err error) {
	c.Class = cmp.Or(c.Class, s.Name)
	element, err := xml.MarshalIndent(c.element(s.names, detailed), "    ", "  ")
	if err != nil {
		return 0, err
	}
	part := &s.first
	if c.Outcome == Passed && !s.inOrder {
		part = &s.later
	}
	return part.Write(append(element, '\n'))
}

var outcomeWords = [...]string{Errored: "errored", Failed: "failed", Skipped: "skipped", Passed: "passed"}

// writeUnlisted writes a case for each group of those that did not fit.
func (s *Stream) writeUnlisted() error {
	for _, g := range slices.SortedFunc(maps.Keys(s.unlisted), func(a, b group) int {
		return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.kind, b.kind))
	}) {
		name := fmt.Sprintf("%d more %s", s.unlisted[g], outcomeWords[g.outcome])
		if g.kind != "" {
			name += ": " + g.kind
		}
		const why = "They are in the totals, but are not listed, to keep this file under 30 MB. The JSON report lists them all."
		if _, err := s.write(Case{Class: "not listed", Name: name, Outcome: g.outcome, Type: g.kind, Message: name, Detail: why}, true); err != nil {
			return err
		}
	}
	return nil
}

// Finish writes the document, and frees the stream.
func (s *Stream) Finish(w io.Writer, properties []Property) error {
	defer s.first.Close()
	defer s.later.Close()
	if err := s.writeUnlisted(); err != nil {
		return err
	}
	n := s.counts
	totals := fmt.Sprintf(`tests="%d" failures="%d" errors="%d"`, n[Errored]+n[Failed]+n[Skipped]+n[Passed], n[Failed], n[Errored])
	out := bufio.NewWriter(w) // keeps the first error for Flush
	// The schema of Jenkins' xunit plugin allows "skipped" on a suite, but not on the root.
	fmt.Fprintf(out, "%s<testsuites name=%s %s time=\"%s\">\n", xml.Header, quote(cmp.Or(s.title, s.Name)), totals, seconds(s.elapsed))
	fmt.Fprintf(out, "  <testsuite name=%s %s skipped=\"%d\" time=\"%s\">\n", quote(s.Name), totals, n[Skipped], seconds(s.elapsed))
	writeProperties(out, properties)
	for _, part := range []*files.Spool{&s.first, &s.later} {
		if _, err := part.WriteTo(out); err != nil {
			return err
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
