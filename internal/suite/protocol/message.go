package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/jsontree"
)

// MaxMessage is the size limit of one request or answer.
const MaxMessage = 64 << 20

// ErrTooLarge reports a message past MaxMessage.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB for one message", MaxMessage>>20)

// A Request is a request without its id.
type Request = jsontree.Object

// Message returns the text of a request or an answer, without a line end.
func Message(id any, members jsontree.Object) []byte {
	draft := drafts.Get().(*[draftSize]byte)
	defer drafts.Put(draft)
	text := jsontree.AppendASCII(draft[:0], append(jsontree.Obj("id", id), members...))
	if cap(text) > draftSize {
		return text // it has outgrown the draft
	}
	return append(make([]byte, 0, len(text)+len("\n")), text...)
}

// A message is written into a draft and then copied once: growing it from nothing would copy it many times.
const draftSize = 2 << 20

var drafts = sync.Pool{New: func() any { return new([draftSize]byte) }}

// ReadLine returns the next line without its LF or CRLF. A last line may lack
// its end. After ErrTooLarge the rest of that line is still unread.
func ReadLine(r *bufio.Reader) ([]byte, error) {
	var chunks [][]byte
	for size := 0; ; {
		chunk, err := r.ReadSlice('\n')
		if size += len(chunk); size > MaxMessage+len("\r\n") {
			if err == nil {
				r.UnreadByte()
			}
			return nil, ErrTooLarge
		}
		if err == bufio.ErrBufferFull {
			chunks = append(chunks, slices.Clone(chunk))
			continue
		}
		if err != nil && (err != io.EOF || size == 0) {
			return nil, err
		}
		line := slices.Concat(append(chunks, chunk)...)
		return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), nil
	}
}

// Open checks that text is an answer to request id, and returns its members.
func Open(text []byte, id int) (jsontree.Object, error) {
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("the answer is blank")
	case bytes.HasPrefix(text, []byte("\ufeff")):
		return nil, errors.New("the answer starts with a byte-order mark")
	case !utf8.Valid(text):
		return nil, errors.New("the answer is not UTF-8")
	case holdsTooMany(text):
		return nil, fmt.Errorf("the answer holds more than %d JSON tokens", maxTokens)
	}
	// Loosely, so that a lone surrogate in the output is a wrong answer that can be shown.
	v, err := jsontree.ParseLoose(text)
	if err != nil {
		return nil, fmt.Errorf("the answer is not JSON: %w", err)
	}
	answer, isObject := v.(jsontree.Object)
	if !isObject {
		return nil, errors.New("the answer is not a JSON object")
	}
	if repeatsName(answer) || repeatsName(answer.Object("refusal")) {
		return nil, errors.New("the answer repeats a member")
	}
	got, _ := answer.Get("id").(json.Number)
	if n, err := got.Float64(); err != nil || n != float64(id) {
		return nil, errors.New("the answer has the wrong id; it must repeat the request's")
	}
	return answer, nil
}

// maxTokens bounds the memory of a parsed answer: 64 MiB of "0," would take gigabytes.
const maxTokens = 1 << 21

func holdsTooMany(text []byte) bool {
	if len(text) <= maxTokens {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for range maxTokens + 1 {
		if _, err := decoder.ReadToken(); err != nil {
			return false // the parser says what is wrong, if anything is
		}
	}
	return true
}

func repeatsName(o jsontree.Object) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(o.Names())))) < len(o)
}
