// Package target talks to the implementation under test, and survives whatever it does.
//
// A [Target] says how to reach it, and a [Client] asks it. An adapter speaks
// docs/protocol.md as one process (process.go), a process for each request
// (oneshot.go) or a service (http.go). A program that knows nothing of the
// protocol is given files instead (program.go).
package target

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// A Target is a way to reach an implementation.
type Target struct {
	Transport string   // process, oneshot, program, http or function
	Address   string   // for people; it holds no secret
	Args      []string // what selects it on conform's command line, quoted for a shell, without secrets
	Stateless bool     // each request goes to a new process

	// These are set for a program that is tested as it is.
	As          string   // its operation
	TrimNewline bool     // one final line end of its output is forgiven
	NotJudged   []string // what it cannot tell, even in cases that pass

	// Either connect leads to an adapter, or program stands in for one.
	connect func() (conn, error)
	program *Program
	// longLived is set where a fault may leave a process out of step, so that it must be replaced.
	longLived bool
	secrets   secrets
	narrowed  *protocol.Abilities
}

// Claiming returns the same target, taken to claim only these abilities.
func (t Target) Claiming(abilities protocol.Abilities) *Target {
	t.narrowed = &abilities
	return &t
}

// A conn carries one message at a time.
type conn interface {
	// exchange gives up when ctx ends.
	exchange(ctx context.Context, request []byte) (answer []byte, err error)
	// stderr returns the end of what the target logged.
	stderr() string
	// close ends all that was started. Unless ctx has ended, it first lets that finish by itself.
	close(ctx context.Context)
}

// Errors that a caller acts on. They are found with errors.Is.
var (
	ErrTimeout = errors.New("no answer in time")
	// ErrLost means that no further request can be put to the target.
	ErrLost = errors.New("the target is lost")
	// ErrTooLarge marks a skip for the request's size.
	ErrTooLarge = errors.New("the request is too large for the target")
	// ErrStatus413 is such a skip that the target did not announce. The caller decides whether it stands.
	ErrStatus413 = errors.Join(ErrTooLarge, suite.Skip("the service refuses a request of this size (HTTP 413)"))

	errCredentials = errors.New("the service does not let us in")
)

// An Error is an exchange that gave no answer to judge.
type Error struct {
	Message string
	Advice  string // what usually mends it
	Stderr  string
	kind    error
	// retryAfter is set if a service did not look at the request, and wants it again later.
	retryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.kind }

// Hint returns the advice.
func (e *Error) Hint() string { return e.Advice }

// Func returns a target that is a function from a request's text to its answer's.
func Func(name string, answer func([]byte) []byte) *Target {
	return &Target{Transport: "function", Address: name, connect: func() (conn, error) { return function(answer), nil }}
}

type function func([]byte) []byte

func (f function) exchange(ctx context.Context, request []byte) ([]byte, error) {
	var answer []byte
	done := make(chan error, 1)
	go func() {
		err := errors.New("the function ended its goroutine without an answer")
		defer func() {
			if r := recover(); r != nil {
				err = &Error{Message: fmt.Sprint("the function panicked: ", r), Stderr: string(debug.Stack())}
			}
			done <- err
		}()
		answer, err = f(request), nil
	}()
	select {
	case err := <-done:
		return answer, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (function) stderr() string        { return "" }
func (function) close(context.Context) {}
