package target

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	shownTail = 2000
	// A stack trace may be followed by a message that quotes the whole of a large input.
	keptTail = 4 << 20
)

// A tail drains a process's stderr, so that logging never blocks it, and keeps the end.
type tail struct {
	done chan struct{}

	mu   sync.Mutex
	text []byte
}

func newTail(stderr *os.File) *tail {
	t := &tail{done: make(chan struct{})}
	go func() {
		io.Copy(t, stderr)
		stderr.Close()
		close(t.done)
	}()
	return t
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if len(t.text) > 2*keptTail {
		t.text = slices.Clone(t.text[len(t.text)-keptTail:])
	}
	return len(p), nil
}

// finish waits a while for stderr to end.
func (t *tail) finish(wait time.Duration) {
	select {
	case <-t.done:
	case <-time.After(wait):
	}
}

// Bytes returns all that was kept.
func (t *tail) Bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text
}

// String returns as much as a report shows.
func (t *tail) String() string {
	text, cut := t.Bytes(), ""
	if len(text) > shownTail {
		text, cut = text[len(text)-shownTail:], "..."
	}
	return cut + strings.TrimRight(string(text), "\r\n")
}
