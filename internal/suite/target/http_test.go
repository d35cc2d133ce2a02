package target

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/conform/conform/internal/suite/adapter"
)

// busyService answers with a status where busy says so, given the number of the request.
func busyService(t *testing.T, status int, retryAfter string, busy func(n int32) bool) *Target {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		if busy(requests.Add(1)) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(status)
			return
		}
		w.Write(adapter.Answer(request))
	}))
	t.Cleanup(server.Close)
	target, err := HTTP(server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestBusyServiceIsWaitedFor(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		started := time.Now()
		c := dial(t, busyService(t, status, "1", func(n int32) bool { return n%2 == 1 }))
		if answer, err := c.Ask(t.Context(), encode("v")); err != nil || answer.Bytes != `{"k":"v"}` || time.Since(started) < 2*time.Second {
			t.Errorf("%d: got %+v and %v after %v", status, answer, err, time.Since(started))
		}
	}
}

func TestServiceThatStaysBusyIsLost(t *testing.T) {
	t.Parallel()
	for _, retryAfter := range []string{"0", "86400", "99999999999999999999"} {
		c := dial(t, busyService(t, http.StatusTooManyRequests, retryAfter, func(n int32) bool { return n > 1 }))
		if _, err := c.Ask(t.Context(), encode("v")); !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "429") {
			t.Errorf("%s: got %v", retryAfter, err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-1": 0, "0": retryPause, "120": 2 * time.Minute,
		"Sun, 06 Nov 1994 08:49:40 GMT": 3 * time.Second, "Sun, 06 Nov 1994 08:00:00 GMT": retryPause,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}, "Date": {"Sun, 06 Nov 1994 08:49:37 GMT"}}); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestHintForCredentials(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		_, err := Dial(t.Context(), busyService(t, status, "", func(int32) bool { return true }), time.Minute)
		if hint := asError(err).Hint(); !strings.Contains(hint, "credentials") || strings.Contains(hint, "--as") {
			t.Errorf("%d: the hint is %q", status, hint)
		}
	}
}
