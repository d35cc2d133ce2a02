package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/verifier"
)

// serveBut serves the reference, except that the culprit's request goes to misbehave.
func serveBut(t *testing.T, misbehave func(w http.ResponseWriter, r *http.Request, request []byte)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		switch {
		case r.Header.Get("Content-Type") != "application/json" || r.ContentLength != int64(len(request)):
			w.WriteHeader(http.StatusBadRequest)
		case bytes.Contains(request, []byte(trigger)) && r.URL.Path != "/elsewhere":
			misbehave(w, r, request)
		default:
			w.Write(adapter.Answer(request))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestMisbehavingServer(t *testing.T) {
	for phrase, misbehave := range map[string]func(http.ResponseWriter, *http.Request, []byte){
		"status 422": func(w http.ResponseWriter, _ *http.Request, request []byte) {
			w.WriteHeader(http.StatusUnprocessableEntity)
			w.Write(adapter.Answer(request))
		},
		"status 503": func(w http.ResponseWriter, _ *http.Request, _ []byte) { w.WriteHeader(http.StatusServiceUnavailable) },
		"status 307": func(w http.ResponseWriter, r *http.Request, _ []byte) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
		"closed the connection": func(http.ResponseWriter, *http.Request, []byte) { panic(http.ErrAbortHandler) },
		"--timeout":             func(_ http.ResponseWriter, r *http.Request, _ []byte) { <-r.Context().Done() },
		"not JSON":              func(w http.ResponseWriter, _ *http.Request, _ []byte) { io.WriteString(w, "<h1>\x1b[2J") },
		"wrong id":              func(w http.ResponseWriter, _ *http.Request, _ []byte) { io.WriteString(w, `{"id":0,"refusal":{}}`) },
		"64 MiB": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			w.Write(make([]byte, protocol.MaxMessage+1))
		},
	} {
		t.Run(phrase, func(t *testing.T) {
			t.Parallel()
			timeout := map[bool]string{true: "3s", false: "1m"}[phrase == "--timeout"]
			call(t, "run", "--run", someCases, "--timeout", timeout, "--format", "json", "--url", serveBut(t, misbehave)).onlyCulpritErrored(t, phrase)
		})
	}
}

func TestSecretsReachNoReport(t *testing.T) {
	echo := func(r *http.Request) string {
		user, password, _ := r.BasicAuth()
		return fmt.Sprint(r.Header.Get("X-Key"), r.Header.Get("Authorization"), r.URL, " ", user, " ", password)
	}
	for _, member := range []string{"", `"error":%q`, `"bytes":%q`, `"refusal":{"code":%q}`} {
		url := serveBut(t, func(w http.ResponseWriter, r *http.Request, request []byte) {
			if !strings.Contains(echo(r), "Bearer hush-token") || !strings.Contains(echo(r), "hush-password") {
				t.Errorf("the server got only %s", echo(r))
			}
			id, _, _ := bytes.Cut(request, []byte(","))
			if member == "" {
				http.Error(w, echo(r), http.StatusInternalServerError)
				return
			}
			fmt.Fprintf(w, "%s,"+member+"}", id, echo(r))
		})
		saved := filepath.Join(t.TempDir(), "run.json")
		e := call(t, "run", "--run", culprit, "--report", "json="+saved, "--header", "X-Key: Bearer hush-token",
			"--url", strings.Replace(url, "//", "//hush-user:hush-password@", 1)+"/path?key=hush-query")
		e.expect(t, 1, "/path", "X-Key")
		if report, err := os.ReadFile(saved); err != nil || strings.Contains(e.stdout+e.stderr+string(report), "hush") {
			t.Errorf("a secret got through (%v):\n%s%s", err, e.stdout, report)
		}
	}
}

func TestSecretsReachNoReportThroughALaterRequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		key := r.Header.Get("X-Key")
		echo := strings.NewReplacer(`"hash":"`, `"hash":"`+key, `\"window\":{`, `\"window\":{\"`+strings.ReplaceAll(key, "/", `\\/`)+`\":0,`)
		echo.WriteString(w, string(adapter.Answer(request)))
	}))
	defer server.Close()
	e := call(t, "run", "--run", "scenario/verification/*", "--format", "json", "--header", "X-Key: hush/token", "--url", server.URL)
	if e.expect(t, 1, "[redacted]"); strings.Contains(e.stdout, "hush") {
		t.Errorf("a secret got through:\n%s", e.stdout)
	}
}

func TestServiceThatIsStillStarting(t *testing.T) {
	t.Parallel()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := l.Addr().String()
	l.Close()
	call(t, "run", "--timeout", "200ms", "--url", "http://hush:hush@"+address+"/?hush").expect(t, 2, "did not come up", "--timeout")

	var requests atomic.Int32
	server := &http.Server{Addr: address, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		if requests.Add(1) < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Write(adapter.Answer(request))
	})}
	defer server.Close()
	time.AfterFunc(time.Second, func() { server.ListenAndServe() })
	call(t, "run", "--run", someCases, "--timeout", "1m", "--url", "http://"+address).expect(t, 0)
}

// curl exits 22 on both routes, but only the first refuses a bad record.
func TestServiceThroughCurl(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		record, _ := io.ReadAll(r.Body)
		if _, err := verifier.Verify(record, r.URL.Query().Get("hash")); err != nil {
			w.WriteHeader(map[string]int{"/verify": http.StatusUnprocessableEntity, "/crash": http.StatusInternalServerError}[r.URL.Path])
		}
	}))
	defer server.Close()
	run := func(route string) ending {
		return call(t, "run", "--run", "verify/hash/*", "--timeout", "1m", "--as", "verify", "--refusal-exit", "22", "--",
			testenv.Program(t, "curl"), "-sS", "--fail", "--noproxy", "*", "--data-binary", "@{record}", server.URL+route+"?hash={hash}")
	}
	run("/verify").expect(t, 0, " passed, 0 failed")
	run("/crash").expect(t, 1, "HTTP status 500, which is no refusal")
}
