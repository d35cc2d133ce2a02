package adapter

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var errRequestTooLarge = fmt.Errorf("the request is %w", protocol.ErrTooLarge)

// ServeLines answers a request a line until r ends.
func ServeLines(r io.Reader, w io.Writer) error {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		var line, answer []byte
		start, err := peekStart(lines)
		if err == nil {
			line, err = protocol.ReadLine(lines)
		}
		switch {
		case err == io.EOF:
			return nil
		case err == protocol.ErrTooLarge:
			answer = failure(leadingID(start), errRequestTooLarge)
		case err != nil:
			return fmt.Errorf("reading a request: %w", err)
		case len(bytes.TrimSpace(line)) == 0:
			continue
		default:
			answer = Answer(line)
		}
		if _, err := w.Write(append(answer, '\n')); err != nil {
			return fmt.Errorf("writing an answer: %w", err)
		}
		for rest := err; rest == protocol.ErrTooLarge || rest == bufio.ErrBufferFull; {
			_, rest = lines.ReadSlice('\n')
		}
	}
}

// peekStart waits for a line and returns its first bytes, where its id usually is.
func peekStart(lines *bufio.Reader) ([]byte, error) {
	_, err := lines.Peek(1)
	start, _ := lines.Peek(min(lines.Buffered(), 64))
	return bytes.Clone(start), err
}

// ShutdownGrace is how long ServeHTTP lets requests in flight finish.
const ShutdownGrace = 5 * time.Second

const (
	bodyTimeout   = time.Minute
	answerTimeout = 2 * time.Minute
)

// ServeHTTP answers POST requests on any path until ctx ends.
func ServeHTTP(ctx context.Context, l net.Listener) error {
	server := &http.Server{Handler: newHandler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), ShutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// A handler bounds the requests in flight by their size, and makes the rest wait.
type handler struct {
	room      int64               // in bytes of requests; one that is larger is served alone
	inFlight  *semaphore.Weighted // of room
	comparing sync.Mutex          // a comparison may need far more than its size suggests, so large ones take turns
}

const (
	// mostInFlight is the room if memory is plenty. More would keep no further core busy.
	mostInFlight = 16 << 20
	// A request up to smallRequest bytes takes about as much memory as its connection.
	// It does not wait for room, so a client that stalls in a large one holds up only large ones.
	smallRequest = 4 << 10
)

func newHandler() *handler {
	room := max(1, min(mostInFlight, budget.Bytes()/2/jsontree.WorstCost))
	return &handler{room: room, inFlight: semaphore.NewWeighted(room)}
}

// wait blocks until a request of that size, which is -1 if unknown, may be read and answered.
func (h *handler) wait(ctx context.Context, size int64) (done func(), err error) {
	if size < 0 || size > h.room {
		size = h.room
	} else if size <= smallRequest {
		return func() {}, nil
	}
	return func() { h.inFlight.Release(size) }, h.inFlight.Acquire(ctx, size)
}

// ServeHTTP sets each deadline as its reading or writing begins, so that waiting for a turn counts against none.
func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	deadlines := http.NewResponseController(w)
	reply := func(status int, answer []byte) {
		deadlines.SetWriteDeadline(time.Now().Add(answerTimeout))
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
		w.WriteHeader(status)
		w.Write(answer)
	}
	deadlines.SetReadDeadline(time.Now().Add(bodyTimeout))
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		reply(http.StatusMethodNotAllowed, failure(nil, errors.New("POST a request as application/json")))
		return
	}
	if r.ContentLength > protocol.MaxMessage {
		reply(http.StatusRequestEntityTooLarge, failure(nil, errRequestTooLarge))
		return
	}
	size, body := r.ContentLength, bufio.NewReaderSize(r.Body, smallRequest)
	if size < 0 {
		switch head, err := body.Peek(smallRequest); {
		case err == io.EOF:
			size = int64(len(head))
		case err != nil:
			reply(http.StatusBadRequest, failure(nil, fmt.Errorf("reading the request: %w", err)))
			return
		}
	}
	done, err := h.wait(r.Context(), size)
	if err != nil {
		return // the client has gone
	}
	defer done()
	deadlines.SetReadDeadline(time.Now().Add(bodyTimeout))
	switch request, err := files.ReadAll(body, protocol.MaxMessage); {
	case errors.As(err, new(*files.LimitError)):
		reply(http.StatusRequestEntityTooLarge, failure(nil, errRequestTooLarge))
	case err != nil:
		reply(http.StatusBadRequest, failure(nil, fmt.Errorf("reading the request: %w", err)))
	default:
		if len(request) > smallRequest && bytes.Contains(request, []byte(strconv.Quote(protocol.Compare))) {
			h.comparing.Lock()
			defer h.comparing.Unlock()
		}
		reply(http.StatusOK, Answer(request))
	}
}
