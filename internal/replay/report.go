package replay

import (
	"context"
	"io"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/render"
	"github.com/conform/conform/reference/bodydiff"
)

// Formats lists the reports.
var Formats = render.Formats[Reports]{
	{Name: "text", Write: Reports{newPairText, newReplayText}},
	{Name: "json", Write: Reports{newPairJSON, newReplayJSON}},
	{Name: "junit", Write: Reports{nil, newReplayJUnit}},
}

// Reports starts the reports of one format.
type Reports struct {
	one  func(Input) pairReport // nil if one pair is reported as many are
	many func(io.Writer, display.Progress) replayReport
}

// A pairReport reports one pair in full. It holds its findings back until the
// end, since a limit can still leave the pair without a verdict.
type pairReport interface {
	add(bodydiff.Finding) error
	finish(w io.Writer, differences int, s *Summary) error
	io.Closer
}

// A replayReport reports many pairs, as they come and then in summary.
type replayReport interface {
	add(*outcome) error
	finish(*Summary) error
}

// Run compares the pairs of a replay and writes their report. Among many, a pair
// that cannot be compared is only counted in the summary.
func (c Comparison) Run(ctx context.Context, w io.Writer, reports Reports, r *Replay) (s *Summary, err error) {
	if r.hasControl {
		if c.noise, err = c.study(ctx, r); err != nil {
			return nil, err
		}
	}
	s = newSummary(c)
	if r.single && reports.one != nil {
		if err := r.checkHAROptions(); err != nil {
			return nil, err
		}
		return s, c.one(w, reports.one(c.Input), r, s)
	}
	progress := display.StartProgress("pairs", -1)
	defer progress.Stop()
	report := reports.many(w, progress)
	for o := range inParallel(ctx, numbered(r.pairs, func(pair) bool { return true }), c.outcome) {
		s.add(o)
		progress.Step()
		if err := report.add(o); err != nil {
			return nil, err
		}
	}
	progress.Stop()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, n := range r.har.skipped {
		s.skipped += n
	}
	s.unchecked = r.checkHAROptions()
	return s, report.finish(s)
}

func (c Comparison) one(w io.Writer, report pairReport, r *Replay, s *Summary) error {
	defer report.Close()
	for p := range r.pairs {
		v, err := c.compare(p, wholeRoom(p.name), report.add)
		if err != nil {
			return err
		}
		s.add(&outcome{name: p.name, verdict: v})
		return report.finish(w, v.differences, s)
	}
	return nil
}
