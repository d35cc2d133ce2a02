package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// dryRun runs the steps without a target, to learn which requests they send
// and to find the first step with a mistake. So every step must read its
// arguments before it gives up on an answer.
func (s *scenario) dryRun() (requests []protocol.Request, at int, err error) {
	w := newWorld(context.Background(), fakeTarget{})
	var askedAt []int
	for i, step := range s.steps {
		if m, ok := errors.AsType[mistake](step.take(w)); ok {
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

// A fakeTarget answers in a dry run. It checks each request,
// and writes just enough for the steps that pass one answer into the next request.
type fakeTarget struct{}

func (fakeTarget) Claims() protocol.Claims { return protocol.Claims{} }

func (fakeTarget) Ask(_ context.Context, r protocol.Request) (protocol.Answer, error) {
	if err := checkRequest(r); err != nil {
		return protocol.Answer{}, mistake{fmt.Errorf("the request cannot be sent: %w", err)}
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

// derivedNeeds is needs.Of, less the features that an author must tag. Those
// depend on what a request holds, which may come from an earlier answer, and in
// a dry run that answer is a fake.
func derivedNeeds(r protocol.Request) protocol.Abilities {
	needed := needs.Of(r)
	needed.Features = slices.DeleteFunc(needed.Features, func(feature string) bool {
		return feature == protocol.Untyped || feature == protocol.StrictVerify || feature == protocol.StrictCompare
	})
	return needed
}

// needsOf returns what a target must claim to be sent these requests, and the
// summary line of the last one, which is the main one.
func needsOf(requests []protocol.Request, tagged []string) (all protocol.Abilities, part string) {
	all.Features = slices.Clone(tagged)
	for _, r := range slices.Backward(requests) {
		needed := derivedNeeds(r)
		all.Ops = appendNew(all.Ops, r.Text("op"))
		all.Versions = append(all.Versions, needed.Versions...)
		all.Features = append(all.Features, needed.Features...)
	}
	all.Versions = slices.Compact(slices.Sorted(slices.Values(all.Versions)))
	all.Features = slices.Compact(slices.Sorted(slices.Values(all.Features)))
	return all, (&suite.Vector{Request: requests[len(requests)-1]}).Case().Part
}
