package replay

import (
	"fmt"
	"io"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/render/junit"
)

// replayJUnit reports each pair as a test case, and the summary as properties.
type replayJUnit struct {
	w      io.Writer
	stream *junit.Stream
}

func newReplayJUnit(w io.Writer, _ display.Progress) replayReport {
	return replayJUnit{w, &junit.Stream{Name: "conform compare"}}
}

// inJUnit is how many paths a case or the properties show.
const inJUnit = 20

func (j replayJUnit) add(o *outcome) error {
	c := junit.Case{Name: display.Exact(o.name), Outcome: junit.Passed}
	switch {
	case o.err != nil:
		c.Outcome, c.Message = junit.Errored, o.reason()
	case !o.agrees():
		c.Outcome, c.Type, c.Message = junit.Failed, "differs", o.reason()
	}
	var detail strings.Builder
	for _, mask := range o.inOrder()[:min(len(o.changes), inJUnit)] {
		e := o.changes[mask].example
		fmt.Fprintf(&detail, "differs at %s\n%s", printed(e.path), e.values())
	}
	for _, n := range o.notes {
		fmt.Fprintln(&detail, "note:", display.Text(n.text))
	}
	c.Detail = detail.String()
	return j.stream.Add(c)
}

func (j replayJUnit) finish(s *Summary) error {
	// A reader that sees only this file must not take an empty replay for a pass.
	if err := s.Err(); err != nil && s.errors == 0 {
		if err := j.stream.Add(junit.Case{Name: "the replay", Outcome: junit.Errored, Message: err.Error()}); err != nil {
			return err
		}
	}
	properties := []junit.Property{{Name: "summary", Value: s.totals()}}
	add := func(name string, i int, value string) {
		properties = append(properties, junit.Property{Name: fmt.Sprint(name, " ", i+1), Value: value})
	}
	for i, g := range s.sorted()[:min(len(s.groups), inJUnit)] {
		add("path", i, s.sentence(g))
	}
	for i, mask := range s.suggestions() {
		add("suggested mask", i, printed(mask))
	}
	for i, line := range s.maskLines() {
		add("mask", i, strings.TrimSpace(line))
	}
	return j.stream.Finish(j.w, properties)
}
