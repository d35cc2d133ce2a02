package target

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/protocol"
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
	p, err := start(o.argv, false)
	if err != nil {
		return nil, err
	}
	defer func() {
		p.kill()
		p.close(ctx)
		o.log = p.stderr()
	}()
	answer, err := p.converse(ctx, request, true)
	if err != nil {
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Advice = ""
		}
		return nil, err
	}
	for err == nil {
		var more []byte
		if more, err = p.readLine(ctx); len(bytes.TrimSpace(more)) > 0 || err == protocol.ErrTooLarge {
			return nil, surplus(answer, more)
		}
	}
	select {
	case <-p.exited:
	case <-ctx.Done():
		return nil, &Error{Message: "the process answered, but did not exit within --timeout", Advice: "exit when stdin ends", kind: ErrTimeout}
	}
	if !p.state.Success() {
		return nil, &Error{Message: fmt.Sprintf("the process answered, but then failed (%v)", p.state), Advice: "exit 0 after any answer, a refusal too"}
	}
	return answer, nil
}

func (o *oneShot) stderr() string        { return o.log }
func (o *oneShot) close(context.Context) {}
