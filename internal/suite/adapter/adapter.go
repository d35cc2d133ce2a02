// Package adapter answers the protocol with the reference and the verifier.
package adapter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/suite/protocol"
)

// Reference is the reference without a transport, for those who need the right
// answer to a request. The runner does not use it: it goes through Answer.
var Reference reference

type reference struct{}

func (reference) Claims() protocol.Claims {
	return protocol.Claims{Name: "conform reference", Version: release.Version, Abilities: protocol.Everything}
}

func (reference) Ask(_ context.Context, r protocol.Request) (protocol.Answer, error) {
	return Solve(r)
}

// Answer returns the answer to the text of one request. Whatever goes wrong is
// an "error" answer, a limit included: only the format refuses.
func Answer(text []byte) []byte {
	request, err := readRequest(bytes.TrimPrefix(text, []byte("\ufeff")))
	if errors.As(err, new(*budget.Error)) {
		return failure(leadingID(text), err)
	} else if err != nil {
		return failure(leadingID(text), fmt.Errorf("unreadable request: %w", err))
	}
	id, isNumber := request.Get("id").(json.Number)
	if !isNumber {
		return failure(nil, errors.New(`a request is an object with an integer "id"`))
	}
	op := request.Text("op")
	if op == protocol.Describe {
		if version, _ := request.Int("protocol"); version != protocol.Version {
			return failure(id, fmt.Errorf(`"protocol" must be %d`, protocol.Version))
		}
		return protocol.Message(id, Reference.Claims().Tree())
	}
	answer, err := Solve(request)
	if err != nil {
		return failure(id, err)
	}
	return protocol.Message(id, answer.Tree(op))
}

// readRequest decodes no more than the ops need. An array or object with no tag
// stays as its text, which the reference reads in a fraction of the memory that a tree takes.
func readRequest(text []byte) (protocol.Request, error) {
	if err := jsontree.CheckMemory("the request", len(text), func() int64 { return memoryFor(text) }); err != nil {
		return nil, err
	}
	v, err := jsontree.ParseTop(text, 1)
	request, _ := v.(jsontree.Object)
	for i, m := range request {
		raw, isRaw := m.Value.(json.RawMessage)
		if !isRaw {
			continue
		}
		switch plain := withoutIntTags(raw); { // ParseTop has checked the text
		case m.Name == "ignore":
			request[i].Value, _ = jsontree.Parse(raw)
		case mayHoldTags(plain):
			request[i].Value, _ = jsontree.ParseAround(plain, protocol.Tags)
		default:
			request[i].Value = json.RawMessage(plain)
		}
	}
	return request, err
}

// memoryFor estimates the memory that a request takes, apart from a comparison.
func memoryFor(text []byte) int64 {
	const labelsLevel = 5 // request, graph, nodes, node, labels
	census := jsontree.TakeCensus(text, labelsLevel)
	need := max(census.ToEncode()+census.ToCopy()/2, jsontree.TakeCensus(text, 0).ToEncode())
	need += int64(len(text)) // the answer holds the bytes again, escaped
	need += 4 * int64(len(text)-utf8.RuneCount(text))
	if mayHoldTags(withoutIntTags(text)) {
		need += census.ToDecode()
	}
	return need
}

var (
	// No string can hold these bytes, since its quotes would be escaped.
	intTag = regexp.MustCompile(`\{"\$int": ?"(-?(?:0|[1-9][0-9]*))"\}`)
	// A tag's name, or the start of a string that could be one spelled with escapes.
	tagName = regexp.MustCompile(`"\$(?:(?:int|float|bytes|atom|map|opaque)"|[a-z]*\\u)`)
)

// withoutIntTags writes each $int as the plain number that it stands for.
func withoutIntTags(text []byte) []byte {
	if !intTag.Match(text) {
		return text // ReplaceAll would copy it
	}
	return intTag.ReplaceAll(text, []byte("$1"))
}

func mayHoldTags(text []byte) bool {
	return tagName.Match(text) || bytes.Contains(text, []byte(`"\u0024`))
}

func failure(id any, err error) []byte {
	return protocol.Message(id, jsontree.Obj("error", err.Error()))
}

var idFirst = regexp.MustCompile(`^\s*\{\s*"id"\s*:\s*(0|[1-9][0-9]*)\s*,`)

// leadingID salvages the id of a request that cannot be read, if it comes first.
func leadingID(text []byte) any {
	if m := idFirst.FindSubmatch(text[:min(len(text), 64)]); m != nil {
		return json.Number(m[1])
	}
	return nil
}
