package main

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"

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
	var inputs []*jsontree.File
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() <= w.maxBytes {
			if err := files.Afford(path, size+info.Size()); err != nil {
				return nil, err
			}
		}
		f, err := jsontree.Open(path, w.maxBytes)
		if err != nil {
			return nil, err
		}
		inputs, size = append(inputs, f), size+int64(len(f.Text))
	}
	// Dense input keeps up to 20 bytes alive for each of its own, which garbage would double.
	collectBelow(32<<20 + 24*size)
	if files.Afford("", 48*size) == nil {
		debug.SetGCPercent(300) // most of a graph stays in use, so collecting early only takes time
	}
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
