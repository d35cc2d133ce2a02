package audit

import (
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	// queueBudget is how many bytes of records may be in memory at once, whatever
	// --jobs says. A larger record is checked alone.
	queueBudget = 32 << 20

	// Less than minReserved is not worth a lock: maxJobs such records add little.
	minReserved = 4 << 10

	maxJobs    = 64
	batchBytes = 256 << 10
	batchLines = 256
	batchFiles = 64
)

// A step appends its results.
type step func([]*Result) []*Result

// A queue runs steps in parallel, and yields their results in order. One
// goroutine adds to it, and waits when it gets too far ahead. Steps travel in
// batches, since handing one over costs as much as checking a small record.
type queue struct {
	ctx     context.Context
	jobs    int64
	slots   *semaphore.Weighted
	memory  *semaphore.Weighted
	batches chan chan []*Result

	steps []step
	held  int64 // the bytes that those steps keep alive
	files int
}

func newQueue(ctx context.Context, jobs int) *queue {
	jobs = min(max(jobs, 1), maxJobs)
	return &queue{
		ctx: ctx, jobs: int64(jobs),
		slots: semaphore.NewWeighted(int64(jobs)), memory: semaphore.NewWeighted(queueBudget),
		batches: make(chan chan []*Result, 2*jobs+8),
	}
}

func (q *queue) stopped() bool { return q.ctx.Err() != nil }

// addHeld adds a step that has its bytes already.
func (q *queue) addHeld(size int, s step) {
	q.steps, q.held = append(q.steps, s), q.held+int64(size)
	if len(q.steps) >= batchLines || q.held >= batchBytes {
		q.flush()
	}
}

func (q *queue) addResult(r *Result) {
	q.addHeld(0, func(results []*Result) []*Result { return append(results, r) })
}

// addFile adds a step that will reserve memory for itself. Batches start small,
// so that a few large files are spread over the jobs as many small ones are.
func (q *queue) addFile(s step) {
	if q.held > 0 {
		q.flush() // a batch that held memory while it waited for more might wait for ever
	}
	q.steps, q.files = append(q.steps, s), q.files+1
	if len(q.steps) >= min(q.files/batchFiles, batchFiles) {
		q.flush()
	}
}

// addLine is addHeld for a record, which never shares a batch with a file.
func (q *queue) addLine(size int, s step) {
	if q.held == 0 {
		q.flush()
	}
	q.addHeld(size+1, s)
}

// flush starts the steps that were added.
func (q *queue) flush() {
	steps, held := q.steps, q.held
	q.steps, q.held = nil, 0
	// The slot comes first, so that whoever holds memory is able to run.
	if len(steps) == 0 || q.slots.Acquire(q.ctx, 1) != nil {
		return
	}
	release, done := q.reserve(held), make(chan []*Result, 1)
	go func() {
		results := make([]*Result, 0, len(steps))
		for i := 0; i < len(steps) && !q.stopped(); i++ {
			results, steps[i] = steps[i](results), nil
		}
		release()
		q.slots.Release(1)
		done <- results
	}()
	select {
	case q.batches <- done:
	case <-q.ctx.Done():
	}
}

// reserve waits until size bytes fit the budget.
func (q *queue) reserve(size int64) (release func()) {
	if size < minReserved {
		return func() {}
	}
	share := min(size, queueBudget)
	// Without a context this cannot fail, and every holder soon releases.
	q.memory.Acquire(context.Background(), share)
	return func() { q.memory.Release(share) }
}

// drain waits until all steps have run.
func (q *queue) drain() {
	q.flush()
	if q.slots.Acquire(q.ctx, q.jobs) == nil {
		q.slots.Release(q.jobs)
	}
}

func (q *queue) close() {
	q.flush()
	close(q.batches)
}

func (q *queue) results(yield func(*Result) bool) {
	for done := range q.batches {
		for _, r := range <-done {
			if q.stopped() || !yield(r) {
				return
			}
		}
	}
}
