package target

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite/protocol"
)

// grace is how long a process has to exit by itself once its input has ended,
// and how long its pipes may stay open after it has.
const grace = 500 * time.Millisecond

// Command returns a target that is one long-lived process.
func Command(argv []string) *Target {
	return &Target{
		Transport: "process", Address: display.ShellCommand(argv), Args: []string{"--", display.ShellCommand(argv)}, longLived: true,
		connect: func() (conn, error) {
			p, err := start(argv, false)
			if err != nil {
				return nil, err
			}
			return p, nil
		},
	}
}

// A process is a running command and all that it starts.
type process struct {
	stdin, stdout *os.File
	lines         *bufio.Reader
	log           *tail
	kill          func()
	exited        chan struct{} // closed once the group is killed and stderr is read
	state         *os.ProcessState
}

// start breaks stdin, if asked to, by handing over the end of its pipe that cannot be read.
func start(argv []string, breakStdin bool) (*process, error) {
	var ours, theirs [3]*os.File
	defer closeAll(theirs[:])
	for i := range ours {
		r, w, err := os.Pipe()
		if err != nil {
			closeAll(ours[:])
			return nil, err
		}
		if ours[i], theirs[i] = r, w; i == 0 && !breakStdin {
			ours[i], theirs[i] = w, r
		}
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	p := &process{stdin: ours[0], stdout: ours[1], lines: bufio.NewReaderSize(ours[1], 64<<10),
		log: newTail(ours[2]), exited: make(chan struct{})}
	started := make(chan error)
	go p.supervise(cmd, started)
	if err := <-started; err != nil {
		closeAll(ours[:2])
		return nil, cannotStart(argv, err)
	}
	return p, nil
}

func (p *process) supervise(cmd *exec.Cmd, started chan<- error) {
	// On Linux the process dies with the thread that started it, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	p.kill, err = startGroup(cmd)
	if started <- err; err != nil {
		return
	}
	cmd.Wait()
	p.state = cmd.ProcessState
	p.kill() // its children could hold the pipes open for ever
	p.log.finish(grace)
	close(p.exited)
}

func closeAll(files []*os.File) {
	for _, f := range files {
		f.Close()
	}
}

func cannotStart(argv []string, err error) *Error {
	advice := "after -- comes a program on PATH, or a path such as ./adapter, and then its arguments"
	if strings.Contains(argv[0], " ") {
		advice = "give the command and its arguments as separate words after --, without quotes around the whole"
	}
	return &Error{Message: err.Error(), Advice: advice, kind: ErrLost}
}

// exchange writes and reads at once, so that neither full pipe can block the other.
func (p *process) exchange(ctx context.Context, request []byte) ([]byte, error) {
	go p.stdin.Write(append(request, '\n')) // a failed write shows as a missing answer, which says more
	answer, err := p.read(ctx, protocol.ReadLine)
	switch {
	case err == io.EOF:
		return nil, p.silence()
	case errors.Is(err, protocol.ErrTooLarge):
		return nil, fmt.Errorf("the answer is %w", err)
	case err == nil && p.lines.Buffered() > 0:
		// Left in the buffer, it would be blamed on the next case.
		more, _ := p.lines.Peek(min(p.lines.Buffered(), quoteSize))
		return nil, surplus(answer, more)
	}
	return answer, err
}

const onlyAnswers = "stdout must carry one answer a line and nothing else; log to stderr"

// surplus reports two lines for one request, and quotes the one that looks less like an answer.
func surplus(first, second []byte) error {
	if bytes.HasPrefix(first, []byte("{")) {
		first = second
	}
	return &Error{Message: "the process wrote more than one line" + secrets(nil).quote(first), Advice: onlyAnswers}
}

// read returns what take reads from stdout, or io.EOF if nothing more can come.
func (p *process) read(ctx context.Context, take func(*bufio.Reader) ([]byte, error)) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = take(p.lines)
		done <- err
	}()
	exited := p.exited
	var abandoned <-chan time.Time
	for {
		select {
		case err := <-done:
			return text, err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-exited:
			// Only a child that left the group can keep stdout from ending now.
			exited, abandoned = nil, time.After(10*grace)
		case <-abandoned:
			return nil, io.EOF
		}
	}
}

// silence explains the end of stdout.
func (p *process) silence() error {
	select {
	case <-p.exited:
	case <-time.After(2 * grace):
		return errors.New("the process closed its stdout without answering")
	}
	failure := &Error{Message: fmt.Sprintf("the process ended without answering (%v)", p.state)}
	if p.state.Success() {
		failure.Advice = "an adapter answers line after line until stdin ends; for one that answers once and exits, use --oneshot"
	}
	return failure
}

func (p *process) stderr() string { return p.log.String() }

func (p *process) close(ctx context.Context) {
	go p.stdin.Close() // on Windows this waits for a write in progress
	select {
	case <-p.exited:
	case <-ctx.Done():
	case <-time.After(grace):
	}
	p.kill()
	<-p.exited
	go p.stdout.Close()
}

// An outcome is all that a process that has ended shows.
type outcome struct {
	stdout, stderr string
	log            []byte // more of stderr than is shown
	state          *os.ProcessState
}

// runToEnd starts a process, gives it all its input, and waits for all its output.
func runToEnd(ctx context.Context, argv []string, stdin []byte, breakStdin bool) (outcome, error) {
	p, err := start(argv, breakStdin)
	if err != nil {
		return outcome{}, err
	}
	go func() {
		p.stdin.Write(stdin) // a program may refuse before it has read everything
		p.stdin.Close()
	}()
	stdout, err := p.read(ctx, func(r *bufio.Reader) ([]byte, error) { return files.ReadAll(r, protocol.MaxMessage) })
	if err == nil {
		select {
		case <-p.exited:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	p.kill()
	p.close(ctx)
	switch {
	case errors.As(err, new(*files.LimitError)):
		err = fmt.Errorf("the output is %w", protocol.ErrTooLarge)
	case err == io.EOF:
		err = errors.New("the process exited, but something that it started keeps its stdout open")
	}
	return outcome{string(stdout), p.stderr(), p.log.Bytes(), p.state}, err
}
