// A browser has no terminal, and the bar's library would bring net/http into the page.
//go:build !js

package display

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A Progress counts finished steps. It is safe for concurrent use.
type Progress struct{ bar *progressbar.ProgressBar }

// StartProgress begins a bar of total steps, or a spinner if total is negative.
func StartProgress(what string, total int) Progress {
	if total == 0 || !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return Progress{}
	}
	return Progress{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// Shown reports whether there is a bar to be seen.
func (b Progress) Shown() bool { return b.bar != nil }

// Step counts one step.
func (b Progress) Step() {
	if b.bar != nil {
		b.bar.Add(1)
	}
}

// Clear wipes the bar so that a line can be printed; a later step redraws it.
func (b Progress) Clear() {
	if b.bar != nil {
		b.bar.Clear()
	}
}

// Stop removes the bar.
func (b Progress) Stop() {
	if b.bar != nil {
		b.bar.Finish()
	}
}
