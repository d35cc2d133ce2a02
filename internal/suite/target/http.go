package target

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite/protocol"
)

const retryPause = 50 * time.Millisecond

var headerLine = regexp.MustCompile("^([-!#$%&'*+.^_`|~0-9A-Za-z]+):[ \t]*([^\x00-\x08\x0a-\x1f\x7f]*?)[ \t]*$")

// HTTP returns a target that is a URL. Each header is "Name: value". Its errors
// repeat neither, since both may hold secrets.
func HTTP(address string, headers []string) (*Target, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("--url must be an http:// or https:// URL, such as http://127.0.0.1:8080/")
	}
	public := (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
	t := &Target{Transport: "http", Address: public, Args: []string{"--url", display.ShellWord(public)}}
	if u.User != nil || u.RawQuery != "" {
		t.Args[1] = display.ShellVariable("URL")
	}
	e := &endpoint{url: address, header: http.Header{}}
	for i, line := range headers {
		m := headerLine.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("--header number %d is not of the form 'Name: value'", i+1)
		}
		e.header.Add(m[1], m[2])
		t.Args = append(t.Args, "--header", display.ShellWord(m[1]+": ..."))
	}
	t.secrets = secretsOf(u, e.header)
	e.secrets = t.secrets
	if e.header.Get("Content-Type") == "" {
		e.header.Set("Content-Type", "application/json")
	}
	e.client = &http.Client{
		// A connection for each request: on a reused one, a server's closing it
		// in time cannot be told from its crashing on the request.
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DisableCompression: true,
			DialContext: dialPatiently, ForceAttemptHTTP2: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	t.connect = func() (conn, error) { return e, nil }
	return t, nil
}

func dialPatiently(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return patientConn{conn}, nil
}

// A patientConn hides a failed write, so that reading decides the outcome. A
// server may answer 413 and hang up while we are still sending, and net/http
// would often report the broken pipe instead of that answer.
type patientConn struct{ net.Conn }

func (c patientConn) Write(p []byte) (int, error) {
	c.Conn.Write(p)
	return len(p), nil
}

type endpoint struct {
	url     string
	header  http.Header
	client  *http.Client
	secrets secrets
}

// exchange tries again while the service is starting. A request that the
// service may have seen is repeated only if it is the handshake.
func (e *endpoint) exchange(ctx context.Context, request []byte) ([]byte, error) {
	handshake := bytes.Contains(request[:min(len(request), 40)], []byte(`"op":"describe"`))
	var waiting error
	for {
		answer, status, err := e.post(ctx, request)
		dial, isNet := errors.AsType[*net.OpError](err)
		unsent := isNet && dial.Op == "dial"
		unready := status == http.StatusBadGateway || status == http.StatusServiceUnavailable ||
			status == 0 && (isNet && dial.Op != "remote error" || errors.Is(err, io.EOF))
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the service closed the connection before its answer was complete")
		}
		if err == nil || asError(err).retryAfter > 0 || ctx.Err() == nil && !unsent && !(handshake && unready) {
			return answer, err
		}
		if ctx.Err() == nil {
			waiting = err
		} else if !unsent && !handshake {
			return nil, err
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			if waiting == nil {
				return nil, err
			}
			return nil, &Error{Message: "the service did not come up within --timeout: " + waiting.Error(),
				Advice: "start it first, or give it longer with --timeout", kind: ErrLost}
		}
	}
}

func (e *endpoint) post(ctx context.Context, request []byte) (answer []byte, status int, err error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(request))
	if err != nil {
		return nil, 0, withoutURL(err)
	}
	r.Header = e.header.Clone()
	if host := e.header.Get("Host"); host != "" {
		r.Host = host
	}
	response, err := e.client.Do(r)
	if err != nil {
		return nil, 0, withoutURL(err)
	}
	defer response.Body.Close()
	if status = response.StatusCode; status != http.StatusOK {
		failure := statusError(response)
		body, _ := io.ReadAll(io.LimitReader(response.Body, quoteSize+1))
		failure.Message += e.secrets.quote(body)
		return nil, status, failure
	}
	if response.ContentLength <= protocol.MaxMessage {
		if answer, err = files.ReadAll(response.Body, protocol.MaxMessage); !errors.As(err, new(*files.LimitError)) {
			return answer, status, err
		}
	}
	return nil, status, fmt.Errorf("the answer is %w", protocol.ErrTooLarge)
}

// statusError explains an answer whose status is not 200.
func statusError(response *http.Response) *Error {
	status := response.StatusCode
	failure := &Error{Message: strings.TrimSpace(fmt.Sprintf("HTTP status %d %s", status, http.StatusText(status))),
		Advice: "answer with status 200, a refusal too"}
	switch {
	case status/100 == 3:
		failure.Advice = "redirects are not followed; give the final URL"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		failure.Message += " (the credentials are missing, wrong or expired)"
		failure.Advice, failure.kind = "give the credentials in a header, such as --header 'Authorization: Bearer TOKEN'", errCredentials
	case status == http.StatusRequestEntityTooLarge:
		failure.Advice, failure.kind = "raise the service's limit, or state it as max_request_bytes in the answer to describe", ErrStatus413
	case status == http.StatusTooManyRequests:
		failure.retryAfter = cmp.Or(retryAfter(response.Header), time.Second)
	case status == http.StatusServiceUnavailable:
		// Without the header, this is also what a proxy says when the request has crashed the service.
		failure.retryAfter = retryAfter(response.Header)
	}
	return failure
}

// retryAfter returns the pause that Retry-After asks for, in seconds or by a date
// (RFC 9110, 10.2.3), or 0 if there is no such header.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return max(time.Duration(seconds)*time.Second, retryPause)
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date")) // the service's clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), retryPause)
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

func (*endpoint) stderr() string        { return "" }
func (*endpoint) close(context.Context) {}
