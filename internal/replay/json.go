package replay

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/render"
	"github.com/conform/conform/reference/bodydiff"
)

// Paths and names go through display.Literal, so that they can be typed back.

type (
	detailJSON struct {
		Path      string        `json:"path"`
		Baseline  any           `json:"baseline"`
		Candidate any           `json:"candidate"`
		Entered   []enteredJSON `json:"entered"`
	}
	enteredJSON struct {
		Path    string `json:"path"`
		Carries string `json:"carries"`
	}
	maskJSON struct {
		Mask   string `json:"mask"`
		Hidden int    `json:"hidden"`
		Drop   bool   `json:"drop,omitzero"`
	}
	learntJSON struct {
		Mask       string `json:"mask"`
		Drop       bool   `json:"drop"`
		Pairs      int    `json:"pairs"`
		Everywhere bool   `json:"everywhere"`
	}
)

// pairJSON reports one pair. Each value is whole, and is a string of JSON text, so
// that no parser rounds the numbers that differed.
type pairJSON struct{ differences, absorbed, details render.List }

func newPairJSON(Input) pairReport { return new(pairJSON) }

func (j *pairJSON) add(f bodydiff.Finding) error {
	const copies = 8 // escaped, in the list and out of it
	if err := budget.Check("a value to report", copies*int64(len(f.Baseline)+len(f.Candidate))); err != nil {
		return err
	}
	path := display.Literal(f.Path)
	if f.Absorbed {
		return j.absorbed.Add(path)
	}
	if !f.Repeated {
		j.differences.Add(path) // its error sticks
	}
	detail := detailJSON{Path: path, Baseline: valueJSON(f.Baseline), Candidate: valueJSON(f.Candidate)}
	for _, entry := range f.Entered {
		detail.Entered = append(detail.Entered, enteredJSON{display.Literal(entry.Path), carries(entry)})
	}
	return j.details.Add(detail)
}

var byteMarker = regexp.MustCompile(`<(0x[0-9A-F]{2}>)`)

// valueJSON returns a value of a difference as a string, or nil if it is absent.
// Text that reads like the marker of a byte gets an escape, which leaves its value alone.
func valueJSON(value string) any {
	switch {
	case value == "":
		return nil
	case strings.Contains(value, "<0x"):
		return byteMarker.ReplaceAllString(value, `\u003c$1`)
	}
	return value
}

func (j *pairJSON) finish(w io.Writer, _ int, s *Summary) error {
	out := render.NewJSON(w)
	out.Write(jsontext.BeginObject, "format", 1, "differences", &j.differences, "absorbed", &j.absorbed, "details", &j.details)
	if len(s.masks) > 0 {
		out.Write("masks", s.masksJSON())
	}
	return s.finishJSON(out)
}

func (j *pairJSON) Close() error {
	return errors.Join(j.differences.Close(), j.absorbed.Close(), j.details.Close())
}

// replayJSON reports many pairs.
type replayJSON struct{ out *render.JSON }

func newReplayJSON(w io.Writer, _ display.Progress) replayReport {
	j := replayJSON{render.NewJSON(w)}
	j.out.Write(jsontext.BeginObject, "format", 1, "pairs", jsontext.BeginArray)
	return j
}

func (j replayJSON) add(o *outcome) error {
	status := "differ"
	if o.agrees() {
		status = "agree"
	}
	j.out.Write(jsontext.BeginObject, "name", display.Literal(o.name), "status")
	switch {
	case o.err != nil:
		return j.out.Write("error", "error", display.Literal(o.err.Error()), jsontext.EndObject)
	case o.missing != "":
		return j.out.Write(status, "missing", o.missing, jsontext.EndObject)
	}
	var notes []string
	for _, n := range o.notes {
		notes = append(notes, n.text)
	}
	return j.out.Write(status, "count", o.differences, "differences", literals(o.paths), "absorbed", literals(o.absorbed), "notes", notes, jsontext.EndObject)
}

func (j replayJSON) finish(s *Summary) error {
	j.out.Write(jsontext.EndArray, "summary", jsontext.BeginObject, "agree", s.agree, "differ", s.differ, "errors", s.errors,
		"unpartnered", s.unpartnered, "ungrouped", s.ungrouped, "reordered", s.reordered, "skipped", s.skipped, jsontext.EndObject)
	j.out.Write("paths", jsontext.BeginArray)
	for _, g := range s.sorted() {
		e := g.example
		j.out.Write(jsontext.BeginObject, "path", display.Literal(g.mask), "pairs", g.pairs, "moved", g.moved, "example", jsontext.BeginObject,
			"pair", display.Literal(e.pair), "path", display.Literal(e.path), "baseline", e.baseline, "candidate", e.candidate)
		j.out.Write(jsontext.EndObject, jsontext.EndObject)
	}
	j.out.Write(jsontext.EndArray, "suggested_masks", literals(s.suggestions()), "masks", s.masksJSON())
	return s.finishJSON(j.out)
}

func (s *Summary) masksJSON() (masks []maskJSON) {
	for _, m := range s.masks {
		masks = append(masks, maskJSON{display.Literal(m.pattern), m.hidden, m.drop})
	}
	return masks
}

// finishJSON ends either report.
func (s *Summary) finishJSON(out *render.JSON) error {
	if s.hasControl {
		var learnt []learntJSON
		for _, l := range s.learntMasks() {
			learnt = append(learnt, learntJSON{display.Literal(l.pattern), l.drop, l.pairs, l.everywhere})
		}
		out.Write("learnt", learnt)
	}
	return out.Write(jsontext.EndObject)
}

func literals(list []string) []string {
	spelled := make([]string, len(list))
	for i, s := range list {
		spelled[i] = display.Literal(s)
	}
	return spelled
}
