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

	"golang.org/x/text/encoding/unicode"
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

// readBothWays requires that a whole file and a stream of single bytes read alike.
func readBothWays(t *testing.T, data []byte) (text []byte, encoding string, err error) {
	text, encoding, err = Text(data)
	streamed, streamErr := io.ReadAll(TextReader(iotest.OneByteReader(bytes.NewReader(data))))
	if err != streamErr || err == nil && !bytes.Equal(text, streamed) {
		t.Errorf("%q gives %q, %v whole, but %q, %v as a stream", data, text, err, streamed, streamErr)
	}
	return text, encoding, err
}

func TestText(t *testing.T) {
	for _, tt := range []struct{ why, in, want, encoding string }{
		{"plain", "{é", "{é", ""},
		{"marked", "\xef\xbb\xbf{é", "{é", MarkedUTF8},
		{"ill-formed UTF-8 is not repaired", "\xef\xbb\xbf{\xe9", "{\xe9", MarkedUTF8},
		{"little-endian", "\xff\xfe{\x00\xe9\x00", "{é", UTF16},
		{"big-endian", "\xfe\xff\x00{\x00\xe9", "{é", UTF16},
		{"U+FFFD is a character", "\xff\xfe\xfd\xff", "\ufffd", UTF16},
		{"nothing is guessed", "{\x00\xe9\x00", "{\x00\xe9\x00", ""},
	} {
		if got, encoding, err := readBothWays(t, []byte(tt.in)); string(got) != tt.want || encoding != tt.encoding || err != nil {
			t.Errorf("%s: got %q, %q, %v", tt.why, got, encoding, err)
		}
	}
}

// FuzzText holds that decoding loses nothing: what is accepted can be encoded back.
func FuzzText(f *testing.F) {
	for _, units := range []string{"{\x00\x00\xd8a\x00", "{\x00}", "\xfd\xff\x00\xdc", "\x00\xfd\xff\xd8", "\x3d\xd8\x00\xde"} {
		f.Add([]byte(units))
	}
	f.Fuzz(func(t *testing.T, units []byte) {
		codec := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
		lossy, _ := codec.NewDecoder().Bytes(units)
		back, _ := codec.NewEncoder().Bytes(lossy)
		if text, _, err := readBothWays(t, append([]byte("\xff\xfe"), units...)); (err == nil) != bytes.Equal(back, units) {
			t.Errorf("%q gives %q, %v", units, text, err)
		}
	})
}

func TestPosition(t *testing.T) {
	if line, column := Position([]byte("a\r\nb\réé!"), 9); line != 3 || column != 3 {
		t.Errorf("got %d:%d, want 3:3", line, column)
	}
}
