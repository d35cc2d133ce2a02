package target

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/conform/conform/internal/display"
)

// OneShot returns a target that is a new process for each request.
func OneShot(argv []string) *Target {
	return &Target{
		Transport: "oneshot", Address: display.ShellCommand(argv), Args: []string{"--oneshot", "--", display.ShellCommand(argv)},
		Stateless: true, connect: func() (conn, error) { return &oneShot{argv: argv}, nil },
	}
}

type oneShot struct {
	argv []string
	log  string
}

// exchange takes an answer only from a process that then ends well: one that
// always fails must not pass for one that refuses.
func (o *oneShot) exchange(ctx context.Context, request []byte) ([]byte, error) {
	out, err := runToEnd(ctx, o.argv, append(request, '\n'), false)
	o.log = out.stderr
	answer, more, _ := bytes.Cut([]byte(out.stdout), []byte("\n"))
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &Error{Message: "the process did not answer and exit within --timeout", Advice: "exit when stdin ends", kind: ErrTimeout}
	case err != nil:
		return nil, err
	case out.stdout == "":
		return nil, fmt.Errorf("the process ended without answering (%v)", out.state)
	case len(bytes.TrimSpace(more)) > 0:
		return nil, surplus(answer, more)
	case !out.state.Success():
		return nil, &Error{Message: fmt.Sprintf("the process answered, but then failed (%v)", out.state), Advice: "exit 0 after any answer, a refusal too"}
	}
	return answer, nil
}

func (o *oneShot) stderr() string        { return o.log }
func (o *oneShot) close(context.Context) {}
