package show

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/verifier"
)

// An Error says why bytes cannot be shown. It is the bytes that are at fault.
type Error struct {
	Message, Advice string
	Envelope        bool // it is a sound graph envelope
}

func (e *Error) Error() string { return e.Message }

// Hint returns the advice.
func (e *Error) Hint() string { return e.Advice }

// Open checks the bytes of the file called name by every rule but A4. The
// error is an [*Error], unless the record is past a limit.
func Open(name string, data []byte) (*Summary, error) {
	info, err := verifier.Check(data)
	if refusal, ok := errors.AsType[*verifier.Error](err); ok {
		e := explain(data, refusal)
		if info.Kind == verifier.Graph {
			e.Advice = `it has no "classes" member, so it is no diff record; ` + makeRecord
		}
		return nil, e
	} else if err != nil {
		return nil, err
	}
	if info.Kind == verifier.Graph {
		return nil, &Error{
			Envelope: true,
			Message:  fmt.Sprintf("this is a valid graph envelope (version %d), not a diff record: it holds one graph, so it has no findings to show", info.Version),
			Advice:   makeRecord + "; 'conform verify' checks an envelope's hash",
		}
	}
	r, err := records.Read(data)
	if err != nil {
		return nil, err
	}
	return &Summary{Record: r, Name: name, Size: len(data), Digest: info.Hash, Evidence: hashNotChecked}, nil
}

const makeRecord = "'conform diff DECLARED OBSERVED --window FILE' makes a record of two graphs"

// explain tells a record in the wrong wrapping from one that is wrong itself.
func explain(data []byte, refusal *verifier.Error) *Error {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return &Error{Message: "this is gzip data under the name of a plain file", Advice: "add .gz to its name, or try 'conform show - < FILE'"}
	}
	e := &Error{Message: "refused: " + refusal.Error()}
	text, undone, err := files.Text(data)
	if err != nil {
		return e
	}
	first, rest, hasLineEnd := bytes.Cut(text, []byte("\n"))
	if _, err := verifier.Check(bytes.TrimSuffix(first, []byte("\r"))); err != nil {
		if refusal.Code == "uncanonical" {
			e.Advice = "if it was only reformatted, try 'conform encode FILE | conform show -'"
		}
		return e
	}
	switch {
	case len(bytes.TrimSpace(rest)) > 0:
		return &Error{
			Message: "refused: the first line is a record, but more follows it, as in JSON Lines",
			Advice:  "a .json file is one record; name it .jsonl, or try 'conform show --lines - < FILE'",
		}
	case undone != "" && hasLineEnd:
		e.Message += "; it also has a final newline"
	}
	e.Advice = "the record is otherwise valid; 'conform encode FILE | conform show -' shows it and leaves the file as it is"
	return e
}
