package target

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file tells a refusal from a crash. Both end in a bad exit status, and a
// crash that counted as a refusal would pass every case that expects one.
//
// Most runtimes die with status 1, which is also how most programs say no. Such
// a status is a refusal only if stderr holds no stack trace, and the program has
// shown that it fails in some other way than it refuses.

// crashStatuses are those with which runtimes die: most with 1, Go with 2, Rust
// with 101, and Perl, PHP and Dart with 255. Beside any other status, a stack
// trace is that of an exception that the program caught and meant.
var crashStatuses = []int{1, 2, 101, 255}

// stackTrace matches one line of a trace. A runtime that it does not know fails
// safe: its failure looks like a refusal to checkFailureDiffers.
var stackTrace = regexp.MustCompile(`(?m)` + strings.Join([]string{
	`^Traceback \(most recent call last\)|^[ |]+File ".*", line \d+`, // Python
	`^Node\.js v\d|^\s+at .*:\d+:\d+\)?( \{)?\r?$`,                   // JavaScript
	`^Exception in thread "|^\s+at [\w.$/<>@]+\(.*\)\r?$`,            // the JVM
	`^Unhandled [Ee]xception`,                                        // .NET and Dart
	`^\S.*:\d+:in [` + "`" + `']`,                                    // Ruby
	`^\*\* \([\w.]+\) |^escript: exception`,                          // Elixir and Erlang
	`^goroutine \d+ .*\[`,                                            // Go
	`^thread '.*panicked at `,                                        // Rust
	`^(PHP )?Fatal error: `,                                          // PHP
	` at \S+ line \d+(, <.*)?\.\r?$`,                                 // Perl
	`^stack traceback:|^Stacktrace:`,                                 // Lua and Julia
	`^SUMMARY: \w+Sanitizer`,                                         // C and C++
}, "|"))

// checkExit fails unless the program said yes or no.
func (p *Program) checkExit(ctx context.Context, in input, out outcome) error {
	switch status := out.state.ExitCode(); {
	case status == 0:
		return nil
	case status != p.refusalExit():
		return fmt.Errorf("the program failed (%v); %s is exit status %d (--refusal-exit)", out.state, p.no(), p.refusalExit())
	case slices.Contains(crashStatuses, status) && stackTrace.Match(out.log):
		return fmt.Errorf("the program crashed (%v, with a stack trace); if that is meant as %s, catch it, exit 3 and give --refusal-exit 3", out.state, p.no())
	case status == curlHTTPError:
		return p.checkCurl(out)
	case p.RefusalExit == 0:
		return p.checkFailureDiffers(ctx, in)
	}
	return nil
}

// no names what the program means by its refusal exit.
func (p *Program) no() string {
	if p.op.Gives("differences") {
		return "a difference"
	}
	return "a refusal"
}

// A rehearsal is what came of making the program fail on purpose.
type rehearsal struct {
	sync.Mutex
	done, likeRefusal bool
}

// checkFailureDiffers runs the program, once, on input that cannot be read. That
// is surely no refusal, so it shows what a failure of this program looks like.
func (p *Program) checkFailureDiffers(ctx context.Context, in input) error {
	r := p.rehearsal
	r.Lock()
	defer r.Unlock()
	if !r.done {
		in.unreadable = true
		out, err := p.run(ctx, in)
		if err != nil {
			return fmt.Errorf("with input that cannot be read, %w", err)
		}
		r.done, r.likeRefusal = true, out.state.ExitCode() == DefaultRefusalExit && !stackTrace.Match(out.log)
	}
	if r.likeRefusal {
		return fmt.Errorf("%s cannot be told from a crash: the program also exits 1 when it cannot read its input; "+
			"let it exit 3 for %[1]s and for nothing else, and give --refusal-exit 3", p.no())
	}
	return nil
}

// curlHTTPError is the exit status of curl --fail for every HTTP status from 400 up.
const curlHTTPError = 22

var (
	curlCommand = regexp.MustCompile(`\bcurl\b`)
	curlStatus  = regexp.MustCompile(`curl: \(22\) The requested URL returned error: (\d+)`)
	// These are about the caller, the route or the service, and say nothing of the input.
	notRefusals = regexp.MustCompile(`^(40[134578]|429|5..)$`)
)

// checkCurl reads the HTTP status from stderr, since the exit status does not give it.
func (p *Program) checkCurl(out outcome) error {
	switch m := curlStatus.FindStringSubmatch(out.stderr); {
	case m == nil && slices.ContainsFunc(p.Command, curlCommand.MatchString):
		return fmt.Errorf("%s cannot be told from a failure of the service: curl did not name the HTTP status; give it -S", p.no())
	case m == nil:
		return nil
	case m[1] == "413":
		return &Error{Message: "curl got HTTP status 413", kind: ErrStatus413}
	case notRefusals.MatchString(m[1]):
		return fmt.Errorf("curl got HTTP status %s, which is no refusal; a service refuses with 400 or 422", m[1])
	}
	return nil
}
