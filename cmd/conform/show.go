package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/show"
)

func newShow() *cobra.Command {
	var (
		format, out string
		maxBytes    int64
	)
	cmd := &cobra.Command{
		Use:   "show RECORD",
		Short: "Say what a diff record means",
		Long: `Show lists a diff record's findings (drift, changed signs, dead authority), then
its coverage and its window. With --format html it also draws the edges.

It checks the record's form and counts first, and refuses a bad one with status 1.
It does not check the hash: 'conform verify' does. Drift does not change the status.`,
		Example: `  conform show record.json
  conform show record.json --format html --output record.html`,
		Args: exactArgs("RECORD"),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := files.CheckOutput(out, args...); err != nil {
				return err
			}
			s, err := openRecord(args[0], maxBytes)
			if err != nil {
				return err
			}
			writers := map[string]func(io.Writer) error{"text": s.WriteText, "json": s.WriteJSON, "html": s.WriteHTML}
			return files.Write(out, writers[format])
		},
	}
	choiceFlag(cmd, &format, "format", "what to write", "text", "json", "html")
	outputFlag(cmd, &out)
	maxBytesFlag(cmd, &maxBytes)
	return cmd
}

func openRecord(path string, maxBytes int64) (*show.Summary, error) {
	data, err := files.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	s, err := show.Open(files.Name(path), data)
	if err == nil {
		return s, nil
	}
	err = fmt.Errorf("%s: %w", files.Name(path), err)
	if _, ok := errors.AsType[*show.Error](err); ok {
		return nil, finding{err}
	}
	return nil, err
}
