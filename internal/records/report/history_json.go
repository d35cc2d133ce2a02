package report

import (
	"bufio"
	"bytes"
	"io"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
)

// docs/history.md describes the members of these.
type (
	jsonFinding struct {
		Kind    history.Kind `json:"kind"`
		Series  string       `json:"series"`
		Paths   []string     `json:"paths"`
		Message string       `json:"message"`
		Fails   bool         `json:"fails"`
		Start   string       `json:"start,omitzero"`
		End     string       `json:"end,omitzero"`
		Added   []jsonLabel  `json:"added,omitzero"`
		Removed []jsonLabel  `json:"removed,omitzero"`
	}
	jsonLabel struct {
		From string `json:"from"`
		To   string `json:"to"`
		Kind string `json:"kind"`
	}
	jsonEdge struct {
		Series string `json:"series"`
		jsonLabel
		Class     string `json:"class"`
		FirstSeen string `json:"first_seen"`
		LastSeen  string `json:"last_seen"`
		Records   int    `json:"records"`
	}
)

func jsonFindingOf(f history.Finding) jsonFinding {
	start, end := timesOf(f)
	return jsonFinding{f.Kind, f.Series, f.Paths(), f.Message(), f.Kind.Fails(), start, end, jsonLabels(f.Added), jsonLabels(f.Removed)}
}

func timesOf(f history.Finding) (start, end string) {
	if f.Kind == history.Unplaced {
		return "", ""
	}
	return history.FormatTime(f.Start), history.FormatTime(f.End)
}

func jsonLabels(labels []history.Label) (list []jsonLabel) {
	for _, l := range labels {
		list = append(list, jsonLabel(l))
	}
	return list
}

func jsonEdgeOf(s *history.Series, e *history.Edge) jsonEdge {
	return jsonEdge{s.Name, jsonLabel(e.Label), e.Class, history.FormatTime(e.FirstSeen), history.FormatTime(e.LastSeen), e.Records}
}

// historyJSON writes one object, an element at a time, since there may be millions.
type historyJSON struct {
	w        io.Writer
	encoder  asciiEncoder
	failed   files.Spool
	failures int
}

func (j *historyJSON) addFailure(r *audit.Result) error {
	return j.writeElement(&j.failed, &j.failures, jsonLineOf(r))
}

// writeElement adds value to an array that has n elements so far.
func (j *historyJSON) writeElement(w io.Writer, n *int, value any) error {
	if *n > 0 {
		io.WriteString(w, ",")
	}
	*n++
	_, err := w.Write(bytes.TrimSpace(j.encoder.line(value)))
	return err
}

func (j *historyJSON) finish(o *outcome) error {
	defer j.failed.Close()
	w := bufio.NewWriter(j.w) // keeps the first error for Flush
	var findings, edges int
	w.WriteString(`{"format":1,"findings":[`)
	for f := range o.Findings() {
		j.writeElement(w, &findings, jsonFindingOf(f))
	}
	w.WriteString(`],"edges":[`)
	for _, s := range o.Series {
		for _, e := range s.Edges {
			j.writeElement(w, &edges, jsonEdgeOf(s, e))
		}
	}
	w.WriteString("]")
	if j.failures > 0 {
		w.WriteString(`,"failed":[`)
		if _, err := j.failed.WriteTo(w); err != nil {
			return err
		}
		w.WriteString("]")
	}
	if shortfall := o.shortfall(); shortfall != "" {
		w.WriteString(`,"incomplete":`)
		w.Write(bytes.TrimSpace(j.encoder.line(shortfall)))
	}
	w.WriteString("}\n")
	return w.Flush()
}
