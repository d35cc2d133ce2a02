package audit

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/verifier"
)

// Undoing a change may take many times the memory of the bytes, so it is done
// for one record at a time, and only up to these sizes.
const (
	maxCopied = 8 << 20
	maxParsed = 3 << 20
)

var undoing sync.Mutex

// nearMiss says which everyday change, once undone, gives bytes for which the
// claimed hash or signature (what) holds. It returns "" if none does.
func nearMiss(data []byte, what string, holds func([]byte) bool) string {
	undoing.Lock()
	defer undoing.Unlock()
	var changes []string
	verdict := func() string {
		return strings.Join(changes, ", and ") + ": with that undone, the bytes have the claimed " + what
	}
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(text) < len(data) {
		changes = append(changes, "a byte-order mark was added")
	} else if len(data) <= maxCopied {
		if decoded, encoding, err := files.Text(data); err == nil && encoding != "" {
			text, changes = decoded, append(changes, "it was saved as "+encoding)
		}
	}
	if len(changes) > 0 && holds(text) {
		return verdict()
	}
	for _, change := range lineEndChanges {
		if before, applies := change.undo(text); applies && holds(before) {
			changes = append(changes, change.what)
			return verdict()
		}
	}
	if before := unformat(text); len(before) > 0 && !bytes.Equal(before, text) && holds(before) {
		return strings.Join(append(changes, "reformatted: the canonical form of this content has the claimed "+what), ", and ")
	}
	return ""
}

var lineEndChanges = []struct {
	what string
	undo func([]byte) ([]byte, bool)
}{
	{"a final newline was added", func(b []byte) ([]byte, bool) {
		return bytes.TrimRight(b, "\r\n"), bytes.HasSuffix(b, []byte("\n"))
	}},
	{"a final newline was added", func(b []byte) ([]byte, bool) { return bytes.CutSuffix(b, []byte("\n")) }},
	{"line ends were changed to CRLF", func(b []byte) ([]byte, bool) {
		if len(b) > maxCopied || !bytes.Contains(b, []byte("\r\n")) {
			return nil, false
		}
		return bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")), true
	}},
	{"a final newline was taken off, or was counted although it is no part of a record", func(b []byte) ([]byte, bool) {
		if len(b) > maxCopied {
			return nil, false
		}
		return append(slices.Clip(b), '\n'), true
	}},
}

// unformat returns the canonical form of text, if it has one. Of a large text it
// only takes out the whitespace.
func unformat(text []byte) []byte {
	text = withoutWhitespace(text)
	if len(text) > maxParsed || !uncanonical(text) {
		return text
	}
	tree, err := jsontree.Parse(text)
	object, isObject := tree.(jsontree.Object)
	if err != nil || !isObject {
		return nil
	}
	if _, isDiff := object.Lookup("classes"); isDiff {
		encoded, _ := canonical.Encode(jsontree.Plain(object))
		return encoded
	}
	encoded, separator := []byte(nil), "{"
	for _, name := range []string{"schema_version", "algorithm", "nodes", "edges"} { // G3
		if value, ok := object.Lookup(name); ok {
			if encoded, err = canonical.Append(append(encoded, separator+`"`+name+`":`...), jsontree.Plain(value)); err != nil {
				return nil
			}
			object, separator = object.Without(name), ","
		}
	}
	if len(object) > 0 {
		return nil
	}
	return append(encoded, '}')
}

func uncanonical(text []byte) bool {
	_, err := verifier.Check(text)
	refusal, ok := errors.AsType[*verifier.Error](err)
	return ok && refusal.Rule == "A5"
}

// withoutWhitespace copies text only if there is some between its tokens.
func withoutWhitespace(text []byte) (compact []byte) {
	inString := false
	start := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == ' ' || c == '\n' || c == '\r' || c == '\t'):
			if compact == nil {
				compact = make([]byte, 0, len(text))
			}
			compact, start = append(compact, text[start:i]...), i+1
		}
	}
	if compact == nil {
		return text
	}
	return append(compact, text[start:]...)
}

// wholeFile keeps --jobs from multiplying fileNearMiss's copy.
var wholeFile sync.Mutex

func fileNearMiss(s *archive.Stored, what string, holds func([]byte) bool) string {
	if s.Gzip || s.Size() > maxCopied {
		return ""
	}
	wholeFile.Lock()
	defer wholeFile.Unlock()
	data, err := s.Bytes()
	if err != nil {
		return ""
	}
	return nearMiss(data, what, holds)
}
