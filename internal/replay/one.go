package replay

import (
	"io"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/reference/bodydiff"
)

// A pairReport reports one pair in full. It holds its findings back until the
// end, since a limit can still leave the pair without a verdict.
type pairReport interface {
	add(bodydiff.Finding)
	finish(w io.Writer, differences int, masks []maskCount) error
	io.Closer
}

// One compares a pair and writes its report, as "text" or "json".
func (c Comparison) One(w io.Writer, format string, p Pair) (*Summary, error) {
	var report pairReport = new(pairText)
	if format == "json" {
		report = new(pairJSON)
	}
	defer report.Close()
	v, err := c.compare(p, &room{afford: func(bytes int64) error { return files.Afford(p.name, bytes) }}, report.add)
	if err != nil {
		return nil, err
	}
	s := newSummary(c.Masks)
	s.add(&outcome{name: p.name, verdict: v})
	return s, report.finish(w, v.differences, s.masks)
}
