package replay

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// How far reading may run ahead of the report.
const (
	pairsAhead = 128
	bytesAhead = 16 << 20
)

// inParallel does the work on every pair, and yields the results in order.
func inParallel[T any](ctx context.Context, pairs iter.Seq[pair], work func(pair, *room) (T, error)) iter.Seq2[T, error] {
	type job struct {
		pair
		result T
		done   chan error
	}
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		toDo, inOrder := make(chan *job, pairsAhead), make(chan *job, pairsAhead)
		ahead := semaphore.NewWeighted(bytesAhead)
		go func() {
			defer close(toDo)
			defer close(inOrder)
			for p := range pairs {
				if ahead.Acquire(ctx, min(int64(p.held), bytesAhead)) != nil {
					return
				}
				j := &job{pair: p, done: make(chan error, 1)}
				select {
				case inOrder <- j:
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
					err := memory.run(func(r *room) (err error) {
						j.result, err = work(j.pair, r)
						return err
					})
					ahead.Release(min(int64(j.held), bytesAhead))
					j.pair = pair{} // its bodies need not wait for the report
					j.done <- err
				}
			}()
		}
		for j := range inOrder {
			if err := <-j.done; !yield(j.result, err) {
				return
			}
		}
	}
}

// numbered yields the pairs, each with its number, that a test accepts.
func numbered(pairs iter.Seq[pair], accept func(pair) bool) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		number := 0
		for p := range pairs {
			if p.number, number = number, number+1; accept(p) && !yield(p) {
				return
			}
		}
	}
}
