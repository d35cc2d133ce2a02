package replay

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/reference/bodydiff"
)

// An afford fails if there is no room for so many bytes.
type afford func(bytes int64) error

// A room is the memory of one pair.
type room struct {
	afford afford
	taken  [2]atomic.Int64 // by each body
}

// of returns the afford of one body, which allows for the other.
func (r *room) of(side int) afford {
	return func(bytes int64) error {
		r.taken[side].Store(bytes)
		return r.afford(bytes + r.taken[1-side].Load())
	}
}

// toPrint asks for room to spell the paths of a finding, which are never cut.
func (r *room) toPrint(f bodydiff.Finding) error {
	const copies, marker = 3, len("<U+007F>")
	if len(f.Path) < small {
		return nil
	}
	size := len(f.Path)
	for _, c := range f.Path {
		if c < ' ' || c > '~' || c == '<' {
			size += marker
		}
	}
	return r.afford(r.taken[0].Load() + r.taken[1].Load() + copies*int64(size)*int64(1+len(f.Entered)))
}

// sharedMemory gives each worker an equal share. A pair that needs more waits
// until it can have all.
type sharedMemory struct {
	workers int
	alone   sync.RWMutex
}

var errShare = errors.New("the pair needs more than its share of memory")

func (m *sharedMemory) compare(c Comparison, p Pair) *outcome {
	if !p.once {
		m.alone.RLock()
		o := c.outcome(p, m.share)
		m.alone.RUnlock()
		if !errors.Is(o.err, errShare) {
			return o
		}
	}
	m.alone.Lock()
	defer m.alone.Unlock()
	return c.outcome(p, func(bytes int64) error { return files.Afford("the pair", bytes) })
}

func (m *sharedMemory) share(bytes int64) error {
	if files.Afford("", bytes*int64(m.workers)) != nil {
		return errShare
	}
	return nil
}
