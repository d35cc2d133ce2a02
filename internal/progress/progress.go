// Package progress shows a progress bar on stderr, if that is a terminal.
package progress

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A Bar counts finished steps. It is safe for concurrent use.
type Bar struct{ bar *progressbar.ProgressBar }

// Start begins a bar of total steps, or a spinner if total is negative.
func Start(what string, total int) Bar {
	if total == 0 || !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return Bar{}
	}
	return Bar{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// Step counts one step.
func (b Bar) Step() {
	if b.bar != nil {
		b.bar.Add(1)
	}
}

// Clear wipes the bar so that a line can be printed; a later step redraws it.
func (b Bar) Clear() {
	if b.bar != nil {
		b.bar.Clear()
	}
}

// Stop removes the bar.
func (b Bar) Stop() {
	if b.bar != nil {
		b.bar.Finish()
	}
}
