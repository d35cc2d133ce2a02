package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/render"
)

// exactArgs requires one argument for each of the names.
func exactArgs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usagef(cmd, "missing %s", strings.Join(names[len(args):], " and "))
		case len(args) > len(names):
			return usagef(cmd, "stray argument %q", args[len(names)])
		}
		return nil
	}
}

// checked is a flag whose value passes through a function.
type checked struct {
	kind, text string
	set        func(string) error
}

func (c *checked) Type() string       { return c.kind }
func (c *checked) String() string     { return c.text }
func (c *checked) Set(s string) error { return c.set(s) }

// guardFlags guards every flag of cmd and below against losing a check
// without a word. See [guarded].
func guardFlags(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Value = &guarded{Value: f.Value} })
	for _, sub := range cmd.Commands() {
		guardFlags(sub)
	}
}

// A guarded flag refuses a second value, unless its values add up. It also refuses
// the next flag as its value, which is what an unset shell variable leaves it.
type guarded struct {
	pflag.Value
	given *string
}

var longFlag = regexp.MustCompile(`^--(?:[a-z][-a-z]*(?:=|$)|$)`)

func (g *guarded) Set(text string) error {
	addsUp := slices.Contains([]string{"list", "stringArray", "stringSlice"}, g.Type())
	switch {
	case longFlag.MatchString(text):
		return errors.New("it looks like the next flag; is a variable empty?")
	case g.given != nil && *g.given != text && !addsUp:
		return errors.New("it was given twice, and takes one value")
	}
	g.given = &text
	return g.Value.Set(text)
}

// choiceFlag adds a flag that takes one of the choices, the first by default.
func choiceFlag(cmd *cobra.Command, p *string, name, usage string, choices ...string) {
	*p = choices[0]
	list := strings.Join(choices, ", ")
	cmd.Flags().Var(&checked{"name", *p, func(s string) error {
		if !slices.Contains(choices, s) {
			return fmt.Errorf("use one of %s", list)
		}
		*p = s
		return nil
	}}, name, usage+": "+list)
	cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// formatFlag adds --format, which picks a row of the table, the first by default.
func formatFlag[W any](cmd *cobra.Command, p *render.Format[W], formats render.Formats[W]) {
	*p = formats[0]
	cmd.Flags().Var(&checked{"name", p.Name, func(s string) (err error) {
		*p, err = formats.Lookup(s)
		return err
	}}, "format", "what to write: "+strings.Join(formats.Names(), ", "))
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// textFlag adds a flag that must not be empty: an unset shell variable would
// otherwise switch a check off without a word.
func textFlag(cmd *cobra.Command, p *string, name, usage string) {
	cmd.Flags().Var(&checked{"string", "", func(s string) error {
		if s == "" {
			return errors.New("it is empty")
		}
		*p = s
		return nil
	}}, name, usage)
}

// countFlag adds a flag that takes a whole number above zero.
func countFlag[N int | int64](cmd *cobra.Command, p *N, name string, initial N, usage string) {
	*p = initial
	cmd.Flags().Var(&checked{"N", fmt.Sprint(initial), func(s string) error {
		n, err := strconv.ParseInt(s, 10, 64)
		if err != nil || n < 1 || int64(N(n)) != n {
			return errors.New("use a whole number above zero")
		}
		*p = N(n)
		return nil
	}}, name, usage)
}

func maxBytesFlag(cmd *cobra.Command, p *int64) {
	countFlag(cmd, p, "max-bytes", files.DefaultMaxBytes, "refuse an input of more than `N` bytes")
}

func outputFlag(cmd *cobra.Command, p *string) {
	textFlag(cmd, p, "output", "write to `FILE`, whole or not at all, instead of stdout")
}

// oneStdin fails if stdin is named twice: the second reader would find it empty.
func oneStdin(cmd *cobra.Command, paths ...string) error {
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return usagef(cmd, "only one input can be stdin (-)")
	}
	return nil
}

// listFlag adds a flag that may be repeated, or hold several values between commas.
func listFlag(cmd *cobra.Command, p *[]string, name, usage string) {
	cmd.Flags().Var(&checked{"list", "", func(s string) error {
		for value := range strings.SplitSeq(s, ",") {
			if value = strings.TrimSpace(value); value == "" {
				return errors.New("it is empty")
			}
			*p = append(*p, value)
		}
		return nil
	}}, name, usage)
}
