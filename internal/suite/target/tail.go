package target

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

const tailSize = 2000

// A tail drains a process's stderr, so that logging never blocks it, and keeps the end.
type tail struct {
	done chan struct{}

	mu   sync.Mutex
	text []byte
	cut  bool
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
	if extra := len(t.text) - tailSize; extra > 0 {
		t.text, t.cut = append(t.text[:0], t.text[extra:]...), true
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

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimRight(string(t.text), "\r\n")
	if t.cut {
		return "..." + text
	}
	return text
}
