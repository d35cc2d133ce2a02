package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
)

// A finding ends a command with status 1: the job was done, and something did
// not hold. Any other error gives status 2.
type finding struct{ error }

// errReported is the finding of a command whose output already says it all.
var errReported = finding{errors.New("")}

// hinted adds a line that says what to do next.
type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }
func (h hinted) Hint() string  { return h.hint }

// A hinter is any error that knows what the user should do next.
type hinter interface {
	error
	Hint() string
}

func (f finding) Unwrap() error { return f.error }

func usageError(cmd *cobra.Command, err error) error {
	return hinted{err, fmt.Sprintf("see '%s --help'", cmd.CommandPath())}
}

func usagef(cmd *cobra.Command, format string, args ...any) error {
	return usageError(cmd, fmt.Errorf(format, args...))
}

// exitStatus prints err and its hint, and returns the status that goes with it.
func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if message := err.Error(); message != "" {
		fmt.Fprintln(os.Stderr, "conform:", display.Lines(message))
	}
	if h, ok := errors.AsType[hinter](err); ok && h.Hint() != "" {
		fmt.Fprintln(os.Stderr, "hint:", display.Lines(h.Hint()))
	}
	if _, ok := errors.AsType[finding](err); ok {
		return 1
	}
	return 2
}
