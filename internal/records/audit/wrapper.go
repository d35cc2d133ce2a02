package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records/archive"
)

// This file takes a record, its hash and its signature out of other JSON.

// unwrap replaces rec's bytes by the record that they hold at --record-at.
func (a *Audit) unwrap(rec *record) {
	if a.RecordAt == "" || rec.wrapper != nil || rec.file.IsGraph && archive.StartsRecord(rec.data) {
		return
	}
	rec.wrapper = rec.data
	text, _, err := files.Text(rec.wrapper)
	if err := cmp.Or(err, checkJSON(text)); err != nil {
		rec.unwrapped = Failure{Code: notJSON, Rule: "A1", Message: fmt.Sprintf("the wrapper is not JSON: %v", err)}
		return
	}
	switch value := jsontree.At(text, a.RecordAt); value.Kind() {
	case '"':
		rec.data = []byte(jsontree.Unquote(value))
	case '{':
		rec.data = value
	default:
		rec.unwrapped = wrongType(value, "--record-at", a.RecordAt, "a string or an object")
		return
	}
	for _, pointer := range a.HashAt {
		if value := jsontree.At(text, pointer); isPresent(value) {
			rec.embedHash(value, pointer)
		}
	}
	if a.SignatureAt != "" {
		value := jsontree.At(text, a.SignatureAt)
		if value.Kind() == '"' {
			rec.signatures = append(rec.signatures, signature{text: []byte(jsontree.Unquote(value)), file: "the signature at " + a.SignatureAt})
		} else {
			rec.fail(Failure{Code: Signature, Message: wrongType(value, "--signature-at", a.SignatureAt, "a string").Message})
		}
	}
	if len(a.HashAt) > 0 && len(rec.embedded) == 0 && !a.NoHash {
		rec.fail(Failure{Code: NoHash, Message: "the wrapper has no hash at --hash-at " + strings.Join(a.HashAt, " or ")})
	}
}

// mayBeWrapper reports whether JSON has the first name of one of the pointers, and so may have lost its record.
func (a *Audit) mayBeWrapper(s *archive.Stored) bool {
	text, _, _ := files.Text(s.ContentHead(64 << 10))
	for _, pointer := range append([]string{a.RecordAt, a.SignatureAt}, a.HashAt...) {
		for first := range jsontext.Pointer(pointer).Tokens() {
			if bytes.Contains(text, []byte(`"`+first+`"`)) {
				return true
			}
			break
		}
	}
	return false
}

// checkJSON refuses a repeated name too, since readers differ on which value they take.
func checkJSON(text []byte) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(text))
	err := d.SkipValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("at byte %d: %w", syntax.ByteOffset, syntax.Err)
	} else if err != nil {
		return errors.New("it is empty")
	}
	if _, err := d.ReadToken(); err != io.EOF {
		return errors.New("more text follows it (if this is JSON Lines, name it .jsonl)")
	}
	return nil
}

func (rec *record) embedHash(value jsontext.Value, pointer string) {
	if value.Kind() != '"' {
		rec.fail(hashFailure("%s", wrongType(value, "--hash-at", pointer, "a string").Message))
		return
	}
	hash, err := archive.ParseHash(jsontree.Unquote(value))
	if err != nil {
		rec.fail(Failure{Code: Unreadable, Message: fmt.Sprintf("the hash at %s: %v", pointer, archive.NotRead(nil, err))})
		return
	}
	rec.embedded = append(rec.embedded, claim{Hash: hash, Source: Source{Kind: FromWrapper}, bare: true})
}

func isPresent(value jsontext.Value) bool { return value != nil && value.Kind() != 'n' }

func wrongType(value jsontext.Value, flag, pointer, want string) Failure {
	if value == nil {
		return Failure{Code: Wrapper, Message: fmt.Sprintf("there is nothing at %s %s", flag, pointer)}
	}
	return Failure{Code: Wrapper, Message: fmt.Sprintf("what is at %s %s is not %s", flag, pointer, want)}
}

// mcpPointers returns where one of beam_mcp's answers over MCP has its record and,
// if it is a tool's, its hash. For other data, both are "".
func mcpPointers(data []byte) (recordAt, hashAt string) {
	text, _, _ := files.Text(data)
	if len(text) == 0 {
		return "", ""
	}
	isText := func(pointer string) bool { return jsontree.At(text, pointer).Kind() == '"' }
	for _, result := range []string{"/result", ""} { // a client may have kept the result alone
		if tool := result + "/structuredContent/"; isText(tool + "bytes") {
			for _, digest := range []string{"sha256", "sha384", "sha512"} {
				if isText(tool + digest) {
					return tool + "bytes", tool + digest
				}
			}
			return tool + "bytes", ""
		}
		if resource := result + "/contents/0/text"; isText(resource) {
			return resource, ""
		}
	}
	return "", ""
}
