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
	"time"

	"github.com/conform/conform/internal/files"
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

// ServeHTTP answers POST requests on any path until ctx ends.
func ServeHTTP(ctx context.Context, l net.Listener) error {
	server := &http.Server{
		Handler:           http.HandlerFunc(handle),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       time.Minute,
	}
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

func handle(w http.ResponseWriter, r *http.Request) {
	reply := func(status int, answer []byte) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
		w.WriteHeader(status)
		w.Write(answer)
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		reply(http.StatusMethodNotAllowed, failure(nil, errors.New("POST a request as application/json")))
		return
	}
	if r.ContentLength > protocol.MaxMessage {
		reply(http.StatusRequestEntityTooLarge, failure(nil, errRequestTooLarge))
		return
	}
	switch request, err := files.ReadAll(r.Body, protocol.MaxMessage); {
	case errors.As(err, new(*files.LimitError)):
		reply(http.StatusRequestEntityTooLarge, failure(nil, errRequestTooLarge))
	case err != nil:
		reply(http.StatusBadRequest, failure(nil, fmt.Errorf("reading the request: %w", err)))
	default:
		reply(http.StatusOK, Answer(request))
	}
}
