package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// targetFlags choose the implementation that run and fuzz test.
type targetFlags struct {
	url     string
	headers []string
	oneshot bool
	timeout time.Duration
	program target.Program
}

func (f *targetFlags) add(cmd *cobra.Command) {
	textFlag(cmd, &f.url, "url", "test the HTTP endpoint at `URL`")
	cmd.Flags().StringArrayVar(&f.headers, "header", nil, "send the HTTP header `'K: V'` (repeatable)")
	cmd.Flags().BoolVar(&f.oneshot, "oneshot", false, "start the command anew for each request")
	cmd.Flags().DurationVar(&f.timeout, "timeout", target.DefaultTimeout, "the limit of one whole exchange")
	textFlag(cmd, &f.program.Op, "as", "test a command that has no adapter, as the operation `OP`: "+strings.Join(protocol.Everything.Ops, ", "))
	cmd.RegisterFlagCompletionFunc("as", cobra.FixedCompletions(protocol.Everything.Ops, cobra.ShellCompDirectiveNoFileComp))
	listFlag(cmd, &f.program.Claims, "claim", "with --as, what the command can do: a `LIST` of versions, features and digests, such as v1,float,ordered (default v3, unordered)")
	countFlag(cmd, &f.program.RefusalExit, "refusal-exit", 0, "with --as, the exit status `N` with which the command refuses and never fails (default 1, if a failure looks different)")
	cmd.Flags().BoolVar(&f.program.TrimNewline, "trim-newline", false, "with --as, forgive one final line end in the command's output")
}

// target returns the reference only if nothing at all points elsewhere: a
// target lost to an unset variable must not pass as the reference.
func (f *targetFlags) target(cmd *cobra.Command, args []string) (*target.Target, error) {
	dash := cmd.ArgsLenAtDash()
	for _, name := range []string{"claim", "refusal-exit", "trim-newline"} {
		if cmd.Flags().Changed(name) && f.program.Op == "" {
			return nil, usagef(cmd, "--%s needs --as", name)
		}
	}
	switch {
	case f.timeout <= 0:
		return nil, usagef(cmd, "--timeout must be above zero")
	case dash != 0 && len(args) > 0:
		return nil, hinted{errors.New("stray argument"), "the command to test goes after --, as in '" + cmd.CommandPath() + " -- python3 adapter.py'; a URL after --url"}
	case dash == 0 && (len(args) == 0 || args[0] == ""):
		return nil, usagef(cmd, "no command after --")
	case dash == 0 && f.url != "":
		return nil, usagef(cmd, "give either --url or a command, not both")
	case len(f.headers) > 0 && f.url == "":
		return nil, usagef(cmd, "--header needs --url")
	case f.oneshot && dash != 0:
		return nil, usagef(cmd, "--oneshot needs a command after --")
	case f.program.Op != "" && dash != 0:
		return nil, hinted{errors.New("--as needs a command after --"), "as in '" + cmd.CommandPath() + " --as diff -- ./mydiff {declared} {observed} {window}'; for a service, the command is curl"}
	case f.program.Op != "" && f.oneshot:
		return nil, usagef(cmd, "give either --as or --oneshot: --oneshot is for an adapter")
	case f.program.Op != "":
		f.program.Command = args
		t, err := target.AsIs(f.program)
		if err != nil {
			return nil, hinted{err, "docs/implementing.md lists the placeholders and the claims"}
		}
		return t, nil
	case f.url != "":
		t, err := target.HTTP(f.url, f.headers)
		if err != nil {
			return nil, usageError(cmd, err)
		}
		return t, nil
	case f.oneshot:
		return target.OneShot(args), nil
	case dash == 0:
		return target.Command(args), nil
	}
	// These flags say something of an implementation, so one was meant.
	for _, name := range []string{"profile", "known-failures", "known"} {
		if cmd.Flags().Changed(name) {
			return nil, hinted{fmt.Errorf("--%s needs a target, and there is none; is a variable empty?", name),
				"give a command after --, or --url; the reference is '-- conform serve'"}
		}
	}
	return target.Func("built in", adapter.Answer), nil
}

// rerun returns what spells the command that puts some cases to t again, given the flags that choose their suite.
func (f *targetFlags) rerun(t *target.Target, flags ...string) func(cases string) string {
	if f.timeout != target.DefaultTimeout {
		flags = append(flags, "--timeout", f.timeout.String())
	}
	return func(cases string) string {
		return strings.Join(slices.Concat([]string{program(), "run", "--run", display.ShellWord(cases)}, flags, t.Args), " ")
	}
}

// program is how this program was called, unless that was a temporary file of "go run".
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/conform"
	}
	return display.ShellProgram(os.Args[0])
}

// withStderr adds to a failed handshake what the target logged.
func withStderr(err error) error {
	if failure, ok := errors.AsType[*target.Error](err); ok && failure.Stderr != "" {
		failure.Message += "\n  stderr: " + strings.ReplaceAll(failure.Stderr, "\n", "\n          ")
	}
	return err
}
