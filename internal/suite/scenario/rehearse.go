package scenario

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// A mistake is a fault of the scenario, where any other error is the target's.
type mistake struct{ error }

func mistakef(format string, args ...any) error { return mistake{fmt.Errorf(format, args...)} }

// rehearse runs the steps without a target, to learn which requests they send
// and to find the first step with a mistake. So every step must read its
// arguments before it gives up on an answer.
func (s *scenario) rehearse() (requests []protocol.Request, at int, err error) {
	w := newWorld(context.Background(), standIn{})
	var askedAt []int
	for i, step := range s.steps {
		if m, ok := errors.AsType[mistake](step.run(w, step)); ok {
			return nil, i, m
		}
		if step.role == asks {
			askedAt = append(askedAt, i)
		}
	}
	for i, exchange := range w.verdict.Exchanges {
		if !w.judged[i] {
			return nil, askedAt[i], errors.New("no Then step judges the answer to this step")
		}
		requests = append(requests, exchange.Request)
	}
	return requests, 0, nil
}

// A standIn takes the target's place in a rehearsal. It checks each request,
// and writes just enough for the steps that pass one answer into the next request.
type standIn struct{}

func (standIn) Claims() protocol.Claims { return protocol.Claims{} }

func (standIn) Ask(_ context.Context, r protocol.Request) (protocol.Answer, error) {
	if err := checkRequest(r); err != nil {
		return protocol.Answer{}, mistakef("the request cannot be sent: %v", err)
	}
	version, _ := r.Int("schema_version")
	row, _ := versions.OfGraph(version)
	switch r.Text("op") {
	case protocol.Diff:
		return protocol.Answer{Bytes: fmt.Sprintf(`{"classes":{},"schema_version":%d}`, row.Record)}, nil
	case protocol.EncodeGraph:
		return protocol.Answer{Bytes: fmt.Sprintf(`{"schema_version":%d}`, row.Graph)}, nil
	}
	return protocol.Answer{Bytes: "{}"}, nil
}

func checkRequest(r protocol.Request) error {
	_, err := protocol.Untag(r)
	jsontree.Walk(r, func(v any) {
		if s, _ := v.(string); !utf8.ValidString(s) {
			err = fmt.Errorf("%s is not UTF-8", show(s))
		}
	})
	if err != nil {
		return err
	}
	return protocol.CheckRequest(r)
}

// needsOf returns what a target must claim to be sent these requests, and the
// summary line of the last one, which is the main one.
func needsOf(requests []protocol.Request, tagged []string) (needs protocol.Abilities, part string) {
	features := slices.Clone(tagged)
	for _, r := range slices.Backward(requests) {
		asVector := (&suite.Vector{Request: r, NeedsVersion: heldVersionNeeded(r)}).Case()
		if part == "" {
			part = asVector.Part
		}
		needs.Ops = appendNew(needs.Ops, r.Text("op"))
		needs.Versions = append(needs.Versions, asVector.Needs.Versions...)
		features = append(features, featuresOf(r)...)
	}
	needs.Versions = slices.Compact(slices.Sorted(slices.Values(needs.Versions)))
	needs.Features = slices.Compact(slices.Sorted(slices.Values(features)))
	return needs, part
}

// lastVersionAlwaysVerified is the newest that verify covers without a claim.
const lastVersionAlwaysVerified = 3

// heldVersionNeeded returns the version that verifying an envelope needs, or 0.
func heldVersionNeeded(r protocol.Request) int {
	held := heldObject(r)
	_, isRecord := held.Lookup("classes")
	version, _ := held.Int("schema_version")
	if _, known := versions.OfGraph(version); isRecord || !known || version <= lastVersionAlwaysVerified {
		return 0
	}
	return version
}

// heldObject returns the object that a verify request holds, if it holds one.
func heldObject(r protocol.Request) jsontree.Object {
	if r.Text("op") != protocol.Verify {
		return nil
	}
	held, _ := protocol.ReadBytes(r.Get("bytes"))
	v, _ := jsontree.ParseLoose([]byte(held))
	object, _ := v.(jsontree.Object)
	return object
}

var tagFeatures = map[string]string{
	"$float": protocol.Float, "$bytes": protocol.Bytes, "$atom": protocol.Atom, "$map": protocol.Map, "$opaque": protocol.Opaque,
}

// featuresOf lists the features that a request shows by itself: its engine and its tags.
func featuresOf(r protocol.Request) []string {
	var features []string
	if r.Text("op") == protocol.Compare {
		features = append(features, r.Text("arrays"))
	}
	visit := func(v any) {
		switch tag, content := protocol.Tag(v); tag {
		case "":
		case "$int":
			if _, err := strconv.ParseInt(fmt.Sprint(content), 10, 64); err != nil {
				features = append(features, protocol.BigInt)
			}
		default:
			features = append(features, tagFeatures[tag])
		}
	}
	jsontree.Walk(r, visit)
	jsontree.Walk(heldObject(r), func(v any) {
		if n, ok := v.(json.Number); ok && !strings.ContainsAny(string(n), ".eE") {
			visit(jsontree.Obj("$int", string(n)))
		}
	})
	return features
}
