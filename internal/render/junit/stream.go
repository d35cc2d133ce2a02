package junit

import (
	"bytes"
	"encoding/xml"
	"io"

	"github.com/conform/conform/internal/files"
)

// A Stream writes one suite of more cases than should be held in memory, with
// those that did not pass first. The caller keeps their names distinct.
type Stream struct {
	Name string

	counts   [Passed + 1]int
	groups   [2]files.Spool // the rest, then the passes
	encoders [2]*xml.Encoder
}

// Add adds a case.
func (s *Stream) Add(c Case) error {
	group := 0
	if s.counts[c.Outcome]++; c.Outcome == Passed {
		group = 1
	}
	if s.encoders[group] == nil {
		s.encoders[group] = xml.NewEncoder(&s.groups[group])
		s.encoders[group].Indent("    ", "  ")
		io.WriteString(&s.groups[group], "\n")
	}
	if c.Class == "" {
		c.Class = s.Name
	}
	return s.encoders[group].EncodeElement(c.element(usedNames{}), xml.StartElement{Name: xml.Name{Local: "testcase"}})
}

// Finish writes the document, and frees the stream.
func (s *Stream) Finish(w io.Writer, properties []Property) error {
	suite := Suite{Name: s.Name, Properties: properties}.element(nil)
	suite.Errors, suite.Failures, suite.Skipped = s.counts[Errored], s.counts[Failed], s.counts[Skipped]
	suite.Tests = suite.Errors + suite.Failures + suite.Skipped + s.counts[Passed]
	empty, err := xml.MarshalIndent(xmlSuites{totals: suite.totals, Suites: []xmlSuite{suite}}, "", "  ")
	if err != nil {
		return err
	}
	head := bytes.TrimSpace(empty[:bytes.LastIndex(empty, []byte("</testsuite>"))])
	if _, err := io.WriteString(w, xml.Header+string(head)); err != nil {
		return err
	}
	for i := range s.groups {
		defer s.groups[i].Close()
		if _, err := s.groups[i].WriteTo(w); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "\n  </testsuite>\n</testsuites>\n")
	return err
}
