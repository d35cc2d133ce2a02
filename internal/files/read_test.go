package files

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadAll(t *testing.T) {
	text := strings.Repeat("x", 5000)
	if got, err := ReadAll(iotest.HalfReader(strings.NewReader(text)), 5000); err != nil || string(got) != text {
		t.Errorf("at the limit: got %d bytes, %v", len(got), err)
	}
	if _, err := ReadAll(strings.NewReader(text), 4999); !errors.As(err, new(*LimitError)) {
		t.Errorf("past the limit: got %v", err)
	}
	cut := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := ReadAll(cut, 9000); err != io.ErrUnexpectedEOF {
		t.Errorf("a stream that was cut short: got %v", err)
	}
}

func TestLargePipe(t *testing.T) {
	sent := bytes.Repeat([]byte("0123456789"), pipeInMemory/10+1000)
	for short, want := range []error{nil, &LimitError{int64(len(sent) - 1)}} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			w.Write(sent)
			w.Close()
		}()
		stdin := os.Stdin
		os.Stdin = r
		got, err := ReadFile("-", int64(len(sent)-short))
		os.Stdin = stdin
		if !reflect.DeepEqual(errors.Unwrap(err), want) || err == nil && !bytes.Equal(got, sent) {
			t.Errorf("%d bytes too many: got %d bytes, %v", short, len(got), err)
		}
	}
}

func TestText(t *testing.T) {
	for _, tt := range []struct{ in, want, undone string }{
		{"{é", "{é", ""},
		{"\xef\xbb\xbf{é", "{é", "a byte-order mark"},
		{"\xff\xfe{\x00\xe9\x00", "{é", "UTF-16"},
		{"\xfe\xff\x00{\x00\xe9", "{é", "UTF-16"},
		{"{\x00\xe9\x00", "{é", "UTF-16"},
		{"\x00{\x00\xe9", "{é", "UTF-16"},
		{"\x00\x00\x00\x01", "\x00\x00\x00\x01", ""},
		{"\x00\x00\x00 ftypisom\x00", "\x00\x00\x00 ftypisom\x00", ""},
		{"\xff\xfe\x00\x00{\x00\x00\x00", "{", "UTF-32"},
	} {
		if got, undone, err := Text([]byte(tt.in)); string(got) != tt.want || undone != tt.undone || err != nil {
			t.Errorf("Text(%q) = %q, %q, %v", tt.in, got, undone, err)
		}
	}
	for _, damaged := range []string{"\xff\xfe{\x00\x00\xd8a\x00", "\xff\xfe{\x00}"} {
		if got, _, err := Text([]byte(damaged)); err == nil {
			t.Errorf("Text(%q) = %q, want an error", damaged, got)
		}
	}
}

func TestPosition(t *testing.T) {
	if line, column := Position([]byte("a\r\nb\réé!"), 9); line != 3 || column != 3 {
		t.Errorf("got %d:%d, want 3:3", line, column)
	}
}
