package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
)

// suiteFlags choose a suite, and cases from it.
type suiteFlags struct {
	vectors  string
	maxBytes int64
	filter   suite.Filter
}

func (f *suiteFlags) addSource(cmd *cobra.Command) {
	textFlag(cmd, &f.vectors, "vectors", "use the vectors and features in `DIR` instead of the embedded suite")
	maxBytesFlag(cmd, &f.maxBytes)
}

func (f *suiteFlags) add(cmd *cobra.Command) {
	f.addSource(cmd)
	listFlag(cmd, &f.filter.Run, "run", "only the cases that match `GLOB`, in which * crosses / (repeatable)")
	listFlag(cmd, &f.filter.Skip, "skip", "leave out the cases that match `GLOB` (repeatable)")
	listFlag(cmd, &f.filter.Rules, "rule", "only the cases that cite `RULE`, such as V4, or a group, such as B (repeatable)")
	cmd.RegisterFlagCompletionFunc("run", caseNames)
	cmd.RegisterFlagCompletionFunc("skip", caseNames)
}

func (f *suiteFlags) corpus() (*corpus.Corpus, error) {
	if f.vectors == "" {
		return corpus.Embedded()
	}
	return corpus.Open(f.vectors, f.maxBytes)
}

// print writes the cases that the flags choose.
func (f *suiteFlags) print(write func(io.Writer, []suite.Case)) error {
	all, err := f.corpus()
	if err != nil {
		return err
	}
	cases, err := f.filter.Apply(all.Cases)
	if err != nil {
		return err
	}
	return files.Write("-", func(w io.Writer) error {
		write(w, cases)
		return nil
	})
}

func newVectors() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "vectors list | show NAME | export DIR",
		Short:   "List, show or export the suite's cases",
		Example: "  conform vectors list --rule V4\n  conform vectors show diff/worked-example",
		Args:    exactArgs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return usagef(cmd, "missing list, show or export") },
	}
	cmd.AddCommand(newVectorsList(), newVectorsShow(), newVectorsExport())
	return cmd
}

func newVectorsList() *cobra.Command {
	var f suiteFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Print each case's name, rules and needs",
		Example: "  conform vectors list --run 'diff/*' --rule V5",
		Args:    exactArgs(),
		RunE: func(*cobra.Command, []string) error {
			return f.print(func(w io.Writer, cases []suite.Case) {
				table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
				for _, c := range cases {
					fmt.Fprintf(table, "%s\t%s\t%s\n", c.Name, strings.Join(c.Rules, ","), strings.Join(c.Needs.Names(), ","))
				}
				table.Flush()
			})
		},
	}
	f.add(cmd)
	return cmd
}

func newVectorsShow() *cobra.Command {
	var f suiteFlags
	cmd := &cobra.Command{
		Use:     "show NAME",
		Short:   "Print a vector as JSON, or a scenario as Gherkin",
		Example: "  conform vectors show diff/worked-example",
		Args:    exactArgs("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			f.filter.Run = args
			return f.print(func(w io.Writer, cases []suite.Case) {
				for _, c := range cases {
					fmt.Fprintln(w, display.Lines(strings.TrimRight(c.Text(), "\n")))
				}
			})
		},
		ValidArgsFunction: caseNames,
	}
	f.addSource(cmd)
	return cmd
}

func caseNames(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if all, err := corpus.Embedded(); err == nil {
		for _, c := range all.Cases {
			if strings.HasPrefix(c.Name, typed) {
				names = append(names, c.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func newVectorsExport() *cobra.Command {
	return &cobra.Command{
		Use:   "export DIR",
		Short: "Write the vectors, features and schemas to a folder",
		Long: `Export writes the embedded suite as files, for use in another test framework or
with 'conform run --vectors DIR'. The folder must be new, empty or an earlier export.`,
		Example: "  conform vectors export testdata/conform",
		Args:    exactArgs("DIR"),
		RunE:    func(_ *cobra.Command, args []string) error { return corpus.Export(args[0]) },
	}
}
