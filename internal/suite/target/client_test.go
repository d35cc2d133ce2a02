package target

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

func dial(t *testing.T, target *Target) *Client {
	t.Helper()
	c, err := Dial(t.Context(), target, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close(t.Context()) })
	return c
}

// encode returns a request to encode an object whose only member holds text.
func encode(text string) protocol.Request {
	return jsontree.Obj("op", protocol.EncodeValue, "value", jsontree.Obj("k", text))
}

func TestClientGoesOnAfterAFault(t *testing.T) {
	c := dial(t, Func("faulty", func(request []byte) []byte {
		switch {
		case bytes.Contains(request, []byte("panic")):
			panic("as asked")
		case bytes.Contains(request, []byte("noise")):
			return []byte("\x1b[2J")
		case bytes.Contains(request, []byte("stale")):
			return []byte(`{"id":1,"bytes":"{}"}`)
		}
		return adapter.Answer(request)
	}))
	for fault, phrase := range map[string]string{"panic": "panicked: as asked", "noise": "<U+001B>[2J", "stale": "wrong id"} {
		_, err := c.Ask(t.Context(), encode(fault))
		if failure, ok := errors.AsType[*Error](err); !ok || !strings.Contains(failure.Message, phrase) {
			t.Errorf("%s: got %v, want %q", fault, err, phrase)
		}
		if answer, err := c.Ask(t.Context(), encode("v")); err != nil || answer.Bytes != `{"k":"v"}` {
			t.Errorf("after %s: got %+v and %v", fault, answer, err)
		}
	}
}

func TestMissingProgramIsLost(t *testing.T) {
	for _, target := range []*Target{Command([]string{"./no-such-adapter"}), OneShot([]string{"./no-such-adapter"})} {
		if _, err := Dial(t.Context(), target, time.Minute); !errors.Is(err, ErrLost) {
			t.Errorf("%s: got %v", target.Transport, err)
		}
	}
}
