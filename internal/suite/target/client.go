package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// DefaultTimeout is the default limit of one whole exchange.
const DefaultTimeout = 10 * time.Second

// A Client puts requests to a target, one at a time. After a fault that may
// have left a process out of step, the next request goes to a new one.
type Client struct {
	target  *Target
	timeout time.Duration
	claims  protocol.Claims
	conn    conn // nil until the next request needs one
	lastID  int
}

// Dial starts the target and asks what it claims.
func Dial(ctx context.Context, t *Target, timeout time.Duration) (*Client, error) {
	c := &Client{target: t, timeout: timeout}
	var err error
	if t.program != nil {
		c.claims = t.program.claims
		if _, err = exec.LookPath(t.program.Command[0]); err != nil {
			return nil, c.explain("", cannotStart(t.program.Command, err))
		}
	} else if c.claims, err = c.handshake(ctx); err != nil {
		failure := c.explain("no handshake: ", err)
		failure.Advice = t.handshakeAdvice(failure)
		return nil, failure
	}
	return c, nil
}

// handshakeAdvice lists the likely reasons for a failed handshake, a line each.
func (t *Target) handshakeAdvice(failure *Error) string {
	if errors.Is(failure, ErrLost) || errors.Is(failure, errCredentials) || t.Transport == "function" {
		return failure.Advice
	}
	var lines []string
	if errors.Is(failure, ErrTimeout) {
		lines = append(lines, "if it is slow to start, give it longer with --timeout")
	}
	if failure.Advice != "" {
		lines = append(lines, failure.Advice)
	}
	other := "a program that is no adapter can be tested as it is, with --as"
	if t.Transport == "http" {
		other = "a service with routes of its own can be tested with --as and curl"
	}
	return strings.Join(append(lines, other+"; docs/implementing.md is the guide to both"), "\n      ")
}

// Clone returns a client for another worker. It starts its own process when it is first asked.
func (c *Client) Clone() *Client {
	return &Client{target: c.target, timeout: c.timeout, claims: c.claims}
}

// Claims returns the target's answer to describe.
func (c *Client) Claims() protocol.Claims { return c.claims }

// Close ends whatever the client started.
func (c *Client) Close(ctx context.Context) {
	if c.conn != nil {
		c.conn.close(ctx)
		c.conn = nil
	}
}

// Ask returns the answer to a request. The error holds a [suite.Skip] for a
// request that the target cannot be asked, and is otherwise an *Error.
func (c *Client) Ask(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	if c.target.program != nil {
		return c.askProgram(ctx, request)
	}
	if err := cmp.Or(checkDigest(c.claims, request), checkSize(c.claims, c.lastID+1, request)); err != nil {
		return protocol.Answer{}, err
	}
	if c.conn == nil {
		if err := c.reconnect(ctx); err != nil {
			lost := c.explain("the target could not be started again: ", err)
			lost.kind = ErrLost
			return protocol.Answer{}, lost
		}
	}
	members, err := c.exchange(ctx, request)
	if err != nil {
		return protocol.Answer{}, c.explain("", err)
	}
	answer, err := protocol.ReadAnswer(request.Text("op"), members)
	if err != nil {
		return answer, c.explain("", err)
	}
	return answer, nil
}

func (c *Client) askProgram(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	answer, err := c.target.program.ask(ctx, request, c.timeout)
	if _, skipped := err.(suite.Skip); err == nil || skipped {
		return answer, err
	}
	return answer, c.explain("", err)
}

func (c *Client) reconnect(ctx context.Context) (err error) {
	if !c.target.longLived {
		c.conn, err = c.target.connect()
		return err
	}
	claims, err := c.handshake(ctx)
	if err == nil && !claims.Equal(c.claims) {
		return c.abandon(errors.New("it now claims other things than before"))
	}
	return err
}

func (c *Client) handshake(ctx context.Context) (claims protocol.Claims, err error) {
	if c.conn, err = c.target.connect(); err != nil {
		return claims, err
	}
	members, err := c.exchange(ctx, jsontree.Obj("op", protocol.Describe, "protocol", jsontree.Int(protocol.Version)))
	if err == nil {
		err = protocol.ReadError(members)
	}
	if err == nil {
		claims, err = protocol.ReadClaims(members)
	}
	if err != nil {
		failure := c.abandon(err)
		if errors.Is(err, ErrTimeout) && c.target.longLived {
			failure.Advice = "flush stdout after each answer line; if the adapter reads all of stdin before it answers, use --oneshot"
		}
		return claims, failure
	}
	if c.target.narrowed != nil {
		claims.Abilities = *c.target.narrowed
	}
	return claims, nil
}

// A busy service is asked one request this often, and waited for during this many timeouts.
const maxTries, timeoutsOfPatience = 20, 10

// exchange returns the members of the answer. It waits for a service that asks
// for a pause, and no timeout runs meanwhile.
func (c *Client) exchange(ctx context.Context, request protocol.Request) (jsontree.Object, error) {
	patience := timeoutsOfPatience * c.timeout
	for try := 1; ; try++ {
		members, err := c.exchangeOnce(ctx, request)
		busy, _ := errors.AsType[*Error](err)
		if busy == nil || busy.retryAfter == 0 {
			return members, err
		}
		if patience -= busy.retryAfter; patience < 0 || try == maxTries {
			return nil, &Error{kind: ErrLost, Advice: "try again later, with fewer --jobs or a longer --timeout",
				Message: fmt.Sprintf("the service is too busy: at try %d it asks to wait %v, with %s", try, busy.retryAfter, busy.Message)}
		}
		select {
		case <-time.After(busy.retryAfter):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// exchangeOnce checks the id of the answer.
func (c *Client) exchangeOnce(ctx context.Context, request protocol.Request) (jsontree.Object, error) {
	c.lastID++
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	text, err := c.conn.exchange(limited, protocol.Message(jsontree.Int(c.lastID), request))
	if err == nil {
		var members jsontree.Object
		if members, err = protocol.Open(text, c.lastID); err == nil {
			return members, nil
		}
		failure := &Error{Message: err.Error() + c.target.secrets.quote(text)}
		if c.target.Transport != "http" {
			failure.Advice = onlyAnswers
		}
		err = failure
	} else if limited.Err() == context.DeadlineExceeded && !errors.Is(err, ErrLost) && !errors.Is(err, ErrTimeout) {
		err = &Error{Message: fmt.Sprintf("no answer within %v (--timeout)", c.timeout), kind: ErrTimeout}
	}
	if c.target.longLived {
		return nil, c.abandon(err)
	}
	return nil, err
}

// abandon kills the target, and returns err with all that the target had logged.
func (c *Client) abandon(err error) *Error {
	failure := asError(err)
	if c.conn != nil {
		now, cancel := context.WithCancel(context.Background())
		cancel()
		c.conn.close(now)
		failure.Stderr, c.conn = cmp.Or(failure.Stderr, c.conn.stderr()), nil
	}
	return failure
}

// explain returns err as it may be shown.
func (c *Client) explain(prefix string, err error) *Error {
	failure := asError(err)
	if failure.Stderr == "" && c.conn != nil {
		failure.Stderr = c.conn.stderr()
	}
	failure.Message = prefix + display.Exact(display.Clip(c.target.Redact(failure.Message), 1000))
	failure.Stderr = display.Lines(failure.Stderr)
	return failure
}

func asError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	return &Error{Message: err.Error()}
}
