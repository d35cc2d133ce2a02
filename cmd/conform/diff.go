package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/reference/connectome"
)

func newDiff() *cobra.Command {
	var (
		w           writer
		window      string
		failOnDrift bool
	)
	cmd := &cobra.Command{
		Use:   "diff DECLARED OBSERVED --window FILE",
		Short: "Write the diff record of two graph files",
		Long: `Diff writes the exact bytes of the record that sets the observed graph against
the declared one. A graph file may leave out labels, signs and provenances.`,
		Example: "  conform diff declared.json observed.json --window window.json | sha256sum",
		Args:    exactArgs("DECLARED", "OBSERVED"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if window == "" {
				return hinted{errors.New("missing --window: a record says which period it covers"),
					`give a file with any JSON object, such as {"started_at": "2026-09-14T00:00:00Z"} or {}`}
			}
			inputs, err := w.open(cmd, args[0], args[1], window)
			if err != nil {
				return err
			}
			record, err := records.Diff(inputs[0], inputs[1], inputs[2], connectome.Algorithm(w.algorithm))
			if err != nil {
				return refused(err)
			}
			if err := w.write(record.Bytes); err != nil || !failOnDrift {
				return err
			}
			if c := record.Classes(); c.Drifted() {
				return finding{fmt.Errorf("drift: %d observed but undeclared, %d with a changed sign",
					len(c.ObservedButUndeclared), len(c.ChangedSign))}
			}
			return nil
		},
	}
	w.addFlags(cmd)
	textFlag(cmd, &window, "window", "`FILE` with the JSON object that says what was observed when")
	cmd.Flags().BoolVar(&failOnDrift, "fail-on-drift", false, "exit 1 if an edge is undeclared or changed its sign")
	return cmd
}
