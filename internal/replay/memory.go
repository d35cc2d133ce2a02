package replay

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/reference/bodydiff"
)

// small is a size whose memory is not worth a thought.
const small = 1 << 20

// afford asks for so many bytes of memory, and fails if there is no room.
type afford func(bytes int64) error

// A room is the memory of one pair.
type room struct {
	afford afford
	taken  [len(sides)]atomic.Int64
}

// of returns how one side asks for memory, which allows for the others.
func (r *room) of(side int) afford {
	return func(bytes int64) error {
		r.taken[side].Store(bytes)
		return r.affordMore(0)
	}
}

func (r *room) affordMore(bytes int64) error {
	return r.afford(bytes + r.taken[baseline].Load() + r.taken[candidate].Load() + r.taken[control].Load())
}

// toPrint asks for room to spell a finding, whose paths are never cut.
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
	return r.affordMore(copies * int64(size) * int64(1+len(f.Entered)))
}

// sharedMemory gives each worker an equal share. A pair that needs more waits
// until it can have all.
type sharedMemory struct {
	workers int
	alone   sync.RWMutex
}

var errShare = errors.New("the pair needs more than its share of memory")

// run does the work on one pair, and does it again alone if its share was too small.
func (m *sharedMemory) run(work func(*room) error) error {
	m.alone.RLock()
	err := work(&room{afford: m.share})
	m.alone.RUnlock()
	if !errors.Is(err, errShare) {
		return err
	}
	m.alone.Lock()
	defer m.alone.Unlock()
	return work(wholeRoom("the pair"))
}

func (m *sharedMemory) share(bytes int64) error {
	if budget.Check("", bytes*int64(m.workers)) != nil {
		return errShare
	}
	return nil
}

func wholeRoom(name string) *room {
	return &room{afford: func(bytes int64) error { return budget.Check(name, bytes) }}
}
