package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
)

// suiteFlags choose a suite, and cases from it.
type suiteFlags struct {
	suite    int // 0 unless it was given
	vectors  []string
	maxBytes int64
	profiles []string
	filter   suite.Filter
}

func suiteFlag(cmd *cobra.Command, p *int) {
	countFlag(cmd, p, "suite", 0, fmt.Sprintf("use the embedded suite `N`, from 1 to %d (default: the newest)", corpus.Newest))
}

func (f *suiteFlags) addSource(cmd *cobra.Command) {
	suiteFlag(cmd, &f.suite)
	cmd.Flags().StringArrayVar(&f.vectors, "vectors", nil, "use the vectors and features in `DIR` instead of the embedded suite, or with --suite as well as it (repeatable)")
	maxBytesFlag(cmd, &f.maxBytes)
}

func (f *suiteFlags) add(cmd *cobra.Command) {
	f.addSource(cmd)
	listFlag(cmd, &f.profiles, "profile", "only the cases of the profile `NAME` (repeatable): "+strings.Join(profile.Names(profile.All), ", "))
	cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(profile.Names(profile.All), cobra.ShellCompDirectiveNoFileComp))
	listFlag(cmd, &f.filter.Run, "run", "only the cases that match `GLOB`, in which * crosses / (repeatable)")
	listFlag(cmd, &f.filter.Skip, "skip", "leave out the cases that match `GLOB` (repeatable)")
	listFlag(cmd, &f.filter.Rules, "rule", "only the cases that cite `RULE`, such as V4, or a group, such as B (repeatable)")
	cmd.RegisterFlagCompletionFunc("run", caseNames)
	cmd.RegisterFlagCompletionFunc("skip", caseNames)
}

// corpus returns the suite that the flags choose, and the cases that they add to an embedded one.
func (f *suiteFlags) corpus() (main, added *corpus.Corpus, err error) {
	if len(f.vectors) > 0 {
		added, err = f.folders()
		if err != nil || f.suite == 0 {
			return added, nil, err
		}
	}
	main, err = corpus.Suite(cmp.Or(f.suite, corpus.Newest))
	return main, added, err
}

func (f *suiteFlags) folders() (*corpus.Corpus, error) {
	var parts []*corpus.Corpus
	for _, dir := range f.vectors {
		if dir == "" {
			return nil, errors.New("--vectors is empty")
		}
		part, err := corpus.Open(dir, f.maxBytes)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return corpus.Join(parts...)
}

// words returns the flags that choose the same cases again, quoted for a shell.
func (f *suiteFlags) words() (words []string) {
	if f.suite != 0 {
		words = append(words, "--suite", strconv.Itoa(f.suite))
	}
	for _, dir := range f.vectors {
		words = append(words, "--vectors", display.ShellWord(dir))
	}
	if f.maxBytes != files.DefaultMaxBytes {
		words = append(words, "--max-bytes", strconv.FormatInt(f.maxBytes, 10))
	}
	return words
}

// print writes the cases that the flags choose.
func (f *suiteFlags) print(write func(io.Writer, []suite.Case)) error {
	profiles, err := profile.Parse(f.profiles)
	if err != nil {
		return err
	}
	all, added, err := f.corpus()
	if err == nil && added != nil {
		all, err = corpus.Join(all, added)
	}
	if err != nil {
		return err
	}
	cases, err := f.filter.Apply(suite.InProfiles(all.Cases, profiles))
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
	var (
		number    int
		generated bool
	)
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the vectors, features, schemas and rules to a folder",
		Long: `Export writes the embedded suite as files, for use in another test framework or
with 'conform run --vectors DIR'. The folder must be new, empty or an earlier export.`,
		Example: "  conform vectors export testdata/conform",
		Args:    exactArgs("DIR"),
		RunE: func(_ *cobra.Command, args []string) error {
			return corpus.Export(args[0], cmp.Or(number, corpus.Newest), generated)
		},
	}
	suiteFlag(cmd, &number)
	cmd.Flags().BoolVar(&generated, "generated", false, "also write the generated cases, which are large")
	return cmd
}
