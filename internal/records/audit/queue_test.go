package audit

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestJobsShareOneBudget(t *testing.T) {
	q := newQueue(t.Context(), maxJobs)
	var held, over atomic.Int64
	use := func(size int64) {
		if now := held.Add(size); now > max(queueBudget, size) {
			over.Add(1)
		}
		for range 20 {
			runtime.Gosched()
		}
		held.Add(-size)
	}
	const steps = 200
	go func() {
		defer q.close()
		for i := range steps {
			size := []int64{minReserved, queueBudget / 5, queueBudget / 5, queueBudget / 4, queueBudget / 5, queueBudget / 6, 2 * queueBudget}[i%7]
			if i%3 == 0 {
				q.addLine(int(size), func(r []*Result) []*Result { use(size); return append(r, nil) })
				continue
			}
			q.addFile(func(r []*Result) []*Result {
				defer q.reserve(size)()
				use(size)
				return append(r, nil)
			})
		}
	}()
	n := 0
	for range q.results {
		n++
	}
	if n != steps || over.Load() > 0 {
		t.Errorf("%d of %d steps ran, and %d went over the queueBudget", n, steps, over.Load())
	}
}
