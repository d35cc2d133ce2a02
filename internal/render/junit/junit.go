// Package junit writes test results in the JUnit XML that GitLab, Jenkins and
// the GitHub reporters read. Any string may hold any bytes, and however many
// cases there are, the file is small enough for GitLab.
package junit

import (
	"encoding/xml"
	"fmt"
	"html"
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

func (c Case) element(names usedNames, detailed bool) xmlCase {
	e := xmlCase{Class: attribute(c.Class), Time: seconds(c.Time)}
	e.Name = names.unique(e.Class, attribute(c.Name))
	reason := &xmlReason{Message: attribute(c.Message), Type: attribute(c.Type)}
	if detailed {
		// Some readers show only the attribute, and some only the text.
		reason.Text = text(c.Message)
		if c.Detail != "" {
			reason.Text += "\n\n" + text(c.Detail)
		}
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
		if detailed {
			e.Output = text(c.Detail)
		}
	}
	return e
}

// usedNames numbers a case whose class and name were used before, because GitLab
// keeps only one of the two.
type usedNames map[[2]string]int

func (used usedNames) unique(class, name string) string {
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
