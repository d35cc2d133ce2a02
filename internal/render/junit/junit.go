// Package junit writes test results in the JUnit XML that GitLab, Jenkins and
// the GitHub reporters read. Any string may hold any bytes.
package junit

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
)

// An Outcome is how a case ended.
type Outcome int

// The zero Outcome is Errored, so that a forgotten one is no pass.
const (
	Errored Outcome = iota
	Failed
	Skipped
	Passed
)

// A Suite is a group of cases.
type Suite struct {
	Name       string
	Properties []Property
	Cases      []Case
}

// A Property is a fact about the whole suite.
type Property struct{ Name, Value string }

// A Case is one result.
type Case struct {
	Class   string // what readers group by; the suite's name if empty
	Name    string
	Outcome Outcome
	Type    string // the kind of failure or error, such as a rule
	Message string // one line on why it did not pass
	Detail  string // any number of lines
	Time    time.Duration
}

// Readers built on libxml2 refuse a whole file for one text of 10 MB.
const (
	maxAttribute = 4 << 10
	maxText      = 64 << 10
)

type xmlCase struct {
	XMLName xml.Name   `xml:"testcase"`
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Time    string     `xml:"time,attr"`
	Failure *xmlReason `xml:"failure"`
	Error   *xmlReason `xml:"error"`
	Skipped *xmlReason `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type xmlReason struct {
	Message string `xml:"message,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",cdata"`
}

// Write writes a suite as one document, with its cases in their order. A case
// whose class and name were used before gets a number, because GitLab keeps
// only one of the two.
func Write(w io.Writer, name string, suite Suite) error {
	s := Stream{Name: suite.Name, title: name, inOrder: true, names: usedNames{}}
	for _, c := range suite.Cases {
		if err := s.Add(c); err != nil {
			return err
		}
	}
	return s.Finish(w, suite.Properties)
}

// A Stream takes a suite one case at a time, and writes those that did not pass
// first. The caller keeps their names distinct.
type Stream struct {
	Name string

	title        string // of the document, if it is not Name
	inOrder      bool
	names        usedNames
	counts       [Passed + 1]int
	elapsed      time.Duration
	first, later files.Spool
}

// Add adds a case.
func (s *Stream) Add(c Case) error {
	s.counts[c.Outcome]++
	s.elapsed += c.Time
	c.Class = cmp.Or(c.Class, s.Name)
	element, err := xml.MarshalIndent(c.element(s.names), "    ", "  ")
	if err != nil {
		return err
	}
	part := &s.first
	if c.Outcome == Passed && !s.inOrder {
		part = &s.later
	}
	_, err = part.Write(append(element, '\n'))
	return err
}

// Finish writes the document, and frees the stream.
func (s *Stream) Finish(w io.Writer, properties []Property) error {
	defer s.first.Close()
	defer s.later.Close()
	n := s.counts
	totals := fmt.Sprintf(`tests="%d" failures="%d" errors="%d" skipped="%d" time="%s"`,
		n[Errored]+n[Failed]+n[Skipped]+n[Passed], n[Failed], n[Errored], n[Skipped], seconds(s.elapsed))
	out := bufio.NewWriter(w) // keeps the first error for Flush
	fmt.Fprintf(out, "%s<testsuites name=%s %s>\n", xml.Header, quote(cmp.Or(s.title, s.Name)), totals)
	fmt.Fprintf(out, "  <testsuite name=%s %s>\n    <properties>\n", quote(s.Name), totals)
	for _, p := range properties {
		fmt.Fprintf(out, "      <property name=%s value=%s></property>\n", quote(p.Name), quote(p.Value))
	}
	out.WriteString("    </properties>\n")
	for _, part := range []*files.Spool{&s.first, &s.later} {
		if _, err := part.WriteTo(out); err != nil {
			return err
		}
	}
	out.WriteString("  </testsuite>\n</testsuites>\n")
	return out.Flush()
}

func (c Case) element(names usedNames) xmlCase {
	e := xmlCase{Class: attribute(c.Class), Time: seconds(c.Time)}
	e.Name = names.unique(e.Class, attribute(c.Name))
	// Some readers show only the attribute, and some only the text.
	reason := &xmlReason{attribute(c.Message), attribute(c.Type), text(c.Message)}
	if c.Detail != "" {
		reason.Text += "\n\n" + text(c.Detail)
	}
	switch c.Outcome {
	case Errored:
		e.Error = reason
	case Failed:
		e.Failure = reason
	case Skipped:
		reason.Type = ""
		e.Skipped = reason
	case Passed:
		e.Output = text(c.Detail)
	}
	return e
}

type usedNames map[[2]string]int

func (used usedNames) unique(class, name string) string {
	if used == nil {
		return name
	}
	key := [2]string{class, name}
	used[key]++
	if used[key] == 1 {
		return name
	}
	return used.unique(class, fmt.Sprintf("%s (%d)", name, used[key]))
}

func attribute(s string) string { return display.Text(display.Clip(s, maxAttribute)) }
func text(s string) string      { return display.Lines(display.Clip(s, maxText)) }

func quote(s string) string { return `"` + html.EscapeString(attribute(s)) + `"` }

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
