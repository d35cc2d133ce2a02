package replay

import (
	"context"
	"io"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/conform/conform/internal/display"
)

// A replayReport reports many pairs, as they come and then in summary.
type replayReport interface {
	add(*outcome) error
	finish(*Summary) error
}

// Many compares pairs in parallel and writes their report in order, as "text",
// "json" or "junit". A pair that cannot be compared is counted in the summary:
// the error is the report's own, or ctx's.
func (c Comparison) Many(ctx context.Context, w io.Writer, format string, pairs iter.Seq[Pair]) (*Summary, error) {
	progress := display.StartProgress("pairs", -1)
	defer progress.Stop()
	var report replayReport
	switch format {
	case "json":
		report = &replayJSON{w: w}
	case "junit":
		report = newReplayJUnit(w)
	default:
		report = replayText{w, progress}
	}
	s := newSummary(c.Masks)
	for o := range c.outcomes(ctx, pairs) {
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
	return s, report.finish(s)
}

// How far reading may run ahead of the report.
const (
	pairsAhead = 128
	bytesAhead = 16 << 20
)

// outcomes yields the outcome of each pair, in order.
func (c Comparison) outcomes(ctx context.Context, pairs iter.Seq[Pair]) iter.Seq[*outcome] {
	type job struct {
		Pair
		done chan *outcome
	}
	return func(yield func(*outcome) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		toDo, inOrder := make(chan job, pairsAhead), make(chan chan *outcome, pairsAhead)
		ahead := semaphore.NewWeighted(bytesAhead)
		go func() {
			defer close(toDo)
			defer close(inOrder)
			for p := range pairs {
				if ahead.Acquire(ctx, min(int64(p.held), bytesAhead)) != nil {
					return
				}
				j := job{p, make(chan *outcome, 1)}
				select {
				case inOrder <- j.done:
					toDo <- j
				case <-ctx.Done():
					return
				}
			}
		}()
		memory := sharedMemory{workers: runtime.GOMAXPROCS(0)}
		for range memory.workers {
			go func() {
				for j := range toDo {
					j.done <- memory.compare(c, j.Pair)
					ahead.Release(min(int64(j.held), bytesAhead))
				}
			}()
		}
		for done := range inOrder {
			if !yield(<-done) {
				return
			}
		}
	}
}
