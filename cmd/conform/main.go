// Conform tests implementations of the connectome diff record, and verifies
// the records that they wrote. Run "conform --help" for its commands.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/release"
)

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "conform",
		Short: "A conformance suite and verifier for connectome diff records",
		Long: `Conform tests implementations of the connectome diff record byte for byte,
and verifies the records that they wrote.

Exit status: 0 if everything asked for was checked and held, 1 for a finding,
2 if the job or a part of it could not be done.`,
		Example: `  conform run -- python3 adapter.py
  conform verify archive/`,
		Version:       release.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	addMemoryFlag(root)
	root.AddCommand(newRun(), newFuzz(), newServe(), newVectors(), newReport(),
		newVerify(), newHistory(), newShow(), newDiff(), newEncode(), newCompare(), newVersion())
	guardFlags(root)
	return root
}

func main() { os.Exit(execute()) }

func execute() int {
	// Left to its default, a closed pipe would kill us before our children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()

	done := make(chan error, 1)
	go func() { done <- newRoot().ExecuteContext(ctx) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		// A command that is computing, or blocked in a read, never looks at ctx.
		select {
		case err = <-done:
		case <-time.After(time.Second + time.Duration(windDown.Load())):
			files.Abandon()
			err = ctx.Err()
		}
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	return exitStatus(err)
}

// windDown is how much longer than a second an interrupted command needs to clean up.
var windDown atomic.Int64
