// Package junit writes test results in the JUnit XML that GitLab, Jenkins and
// the GitHub reporters read. Any string may hold any bytes.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/conform/conform/internal/display"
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

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type xmlSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suites []xmlSuite `xml:"testsuite"`
}

type xmlSuite struct {
	totals
	Properties *xmlProperties `xml:"properties"`
	Cases      []xmlCase      `xml:"testcase"`
}

type xmlProperties struct {
	List []xmlProperty `xml:"property"`
}

type xmlProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type xmlCase struct {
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

// Write writes the suites as one document. A case whose class and name were
// used before gets a number, because GitLab keeps only one of the two.
func Write(w io.Writer, name string, suites ...Suite) error {
	document := xmlSuites{totals: count(name, suites...)}
	names := usedNames{}
	for _, s := range suites {
		document.Suites = append(document.Suites, s.element(names))
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func count(name string, suites ...Suite) totals {
	t := totals{Name: attribute(name)}
	var elapsed time.Duration
	for _, s := range suites {
		for _, c := range s.Cases {
			t.Tests++
			elapsed += c.Time
			switch c.Outcome {
			case Errored:
				t.Errors++
			case Failed:
				t.Failures++
			case Skipped:
				t.Skipped++
			}
		}
	}
	t.Time = seconds(elapsed)
	return t
}

func (s Suite) element(names usedNames) xmlSuite {
	e := xmlSuite{totals: count(s.Name, s)}
	if len(s.Properties) > 0 {
		e.Properties = &xmlProperties{}
	}
	for _, p := range s.Properties {
		e.Properties.List = append(e.Properties.List, xmlProperty{attribute(p.Name), attribute(p.Value)})
	}
	for _, c := range s.Cases {
		if c.Class == "" {
			c.Class = s.Name
		}
		e.Cases = append(e.Cases, c.element(names))
	}
	return e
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
	key := [2]string{class, name}
	if used[key]++; used[key] == 1 {
		return name
	}
	return used.unique(class, fmt.Sprintf("%s (%d)", name, used[key]))
}

func attribute(s string) string { return display.Text(display.Clip(s, maxAttribute)) }
func text(s string) string      { return display.Lines(display.Clip(s, maxText)) }

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
