package main

import (
	"cmp"
	"errors"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// A writer is what diff and encode share: typed files in, exact bytes out.
type writer struct {
	algorithm, output string
	maxBytes          int64
}

func (w *writer) addFlags(cmd *cobra.Command) {
	choiceFlag(cmd, &w.algorithm, "algorithm", "the digest that the bytes name", versions.Algorithms...)
	outputFlag(cmd, &w.output)
	maxBytesFlag(cmd, &w.maxBytes)
}

func (w *writer) open(cmd *cobra.Command, paths ...string) ([]*jsontree.File, error) {
	if err := cmp.Or(oneStdin(cmd, paths...), files.CheckOutput(w.output, paths...)); err != nil {
		return nil, err
	}
	inputs, errs := make([]*jsontree.File, len(paths)), make([]error, len(paths))
	var reads sync.WaitGroup
	for i, path := range paths {
		reads.Go(func() { inputs[i], errs[i] = jsontree.Open(path, w.maxBytes) })
	}
	reads.Wait()
	return inputs, cmp.Or(errs...)
}

// write changes the bytes only for a terminal, where nothing hashes them: it
// spells out what could steer one, and ends the line.
func (w *writer) write(b []byte) error {
	if files.IsStdout(w.output) && term.IsTerminal(int(os.Stdout.Fd())) {
		b = []byte(display.Text(string(b)) + "\n")
	}
	return files.WriteBytes(w.output, b)
}

// refused makes a finding of input that was refused. A limit stays an error.
func refused(err error) error {
	if errors.As(err, new(*jsontree.Error)) || errors.As(err, new(*canonical.Refusal)) {
		return finding{err}
	}
	return err
}
