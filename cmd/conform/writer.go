package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/conform/conform/internal/budget"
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
	var inputs []*jsontree.File
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() <= w.maxBytes {
			if err := budget.Check(path, size+info.Size()); err != nil {
				return nil, err
			}
		}
		f, err := jsontree.Open(path, w.maxBytes)
		if err != nil {
			return nil, err
		}
		inputs, size = append(inputs, f), size+int64(len(f.Text))
	}
	tuneCollectorForInput(size)
	return inputs, nil
}

// write changes the bytes only for a terminal, where nothing hashes them: it
// spells out what could steer one, and ends the line.
func (w *writer) write(b []byte) error {
	if files.IsStdout(w.output) && term.IsTerminal(int(os.Stdout.Fd())) {
		b = []byte(display.Exact(string(b)) + "\n")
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
