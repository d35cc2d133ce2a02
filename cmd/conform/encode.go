package main

import (
	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/reference/connectome"
)

func newEncode() *cobra.Command {
	var (
		w     writer
		graph bool
	)
	cmd := &cobra.Command{
		Use:   "encode FILE",
		Short: "Write the canonical bytes of an object or a graph",
		Long: `Encode writes the exact bytes of a JSON object, or with --graph the envelope of a
graph. Without --algorithm, a graph file that names an algorithm keeps it.`,
		Example: `  echo '{"b": 1, "a": 2}' | conform encode -
  conform encode --graph graph.json --algorithm sha384`,
		Args: exactArgs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("algorithm") {
				w.algorithm = ""
			} else if !graph {
				return usagef(cmd, "--algorithm needs --graph: a plain value names no digest")
			}
			inputs, err := w.open(cmd, args[0])
			if err != nil {
				return err
			}
			if !graph {
				b, err := records.Encode(inputs[0])
				if err != nil {
					return refused(err)
				}
				return w.write(b)
			}
			envelope, err := records.EncodeGraph(inputs[0], connectome.Algorithm(w.algorithm))
			if err != nil {
				return refused(err)
			}
			return w.write(envelope.Bytes)
		},
	}
	w.addFlags(cmd)
	cmd.Flags().BoolVar(&graph, "graph", false, "read a graph and write its envelope")
	return cmd
}
