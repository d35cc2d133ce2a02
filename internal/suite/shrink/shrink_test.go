package shrink

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// A buggy target answers as the reference does, unless its bug shows. It fails
// the test if it is asked what a correct implementation need not answer.
type buggy struct {
	t      *testing.T
	shows  func(request string, sizes classify.Sizes) bool
	claims protocol.Abilities
	err    error // what it then gives in place of a wrong answer
	asked  int
}

func (b *buggy) Claims() protocol.Claims { return protocol.Claims{Abilities: b.claims} }

func (b *buggy) Ask(_ context.Context, r protocol.Request) (protocol.Answer, error) {
	if b.asked++; !needs.Askable(r, b.claims) {
		b.t.Errorf("it was asked %.300s", jsontree.ASCII(r))
	}
	if b.shows(string(jsontree.Compact(r)), classify.Request(r).Sizes) {
		return protocol.Answer{Flaw: "the bug"}, b.err
	}
	return adapter.Solve(r)
}

func (b *buggy) shrink(ctx context.Context, request protocol.Request, alike func(Trial) bool) Result {
	if b.claims.Ops == nil {
		b.claims = protocol.Everything
	}
	want, err := adapter.Solve(request)
	first := Try(ctx, b, request, want)
	if err != nil || first.Agrees() {
		b.t.Fatalf("the first request is not wrong (%v)", err)
	}
	return Smallest(ctx, b, first, alike)
}

func holds(texts ...string) func(string, classify.Sizes) bool {
	return func(request string, _ classify.Sizes) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(request, text) })
	}
}

func value(text string) protocol.Request {
	return jsontree.Obj("op", protocol.EncodeValue, "value", classify.Body(text))
}

func compare(baseline, candidate string, ignore ...any) protocol.Request {
	return jsontree.Obj("op", protocol.Compare, "baseline", baseline, "candidate", candidate, "arrays", protocol.Ordered, "ignore", append([]any{}, ignore...))
}

// chain returns a graph of n nodes, each with an edge to the next. The middle edge is held.
func chain(provenance string, n int) jsontree.Object {
	nodes, edges := []any{}, []any{}
	for i := range n {
		nodes = append(nodes, jsontree.Obj("id", fmt.Sprint("node-", i), "kind", "tool", "level", "mfa", "labels", jsontree.Obj("note", "text")))
		sign := "allow"
		if i == n/2 && provenance == "declared" {
			sign = "hold"
		}
		if i > 0 {
			edges = append(edges, jsontree.Obj("from", fmt.Sprint("node-", i-1), "to", fmt.Sprint("node-", i), "kind", "read", "provenance", provenance, "sign", sign))
		}
	}
	return jsontree.Obj("schema_version", jsontree.Int(3), "nodes", nodes, "edges", edges)
}

func diff(n int) protocol.Request {
	return jsontree.Obj("op", protocol.Diff, "schema_version", jsontree.Int(3), "algorithm", "sha384",
		"declared", chain("declared", n), "observed", chain("observed", n), "options", classify.Body(`{"window":{"from":"noon"}}`))
}

func record(n int) string {
	answer, _ := adapter.Solve(diff(n))
	return answer.Bytes
}

func TestOnlyWhatTheBugNeedsIsLeft(t *testing.T) {
	for _, tt := range []struct {
		reason  string
		request protocol.Request
		needs   []string
		want    string // what the smallest request holds after its op
	}{
		{"one character, deep inside", value(`{"list":[1,{"deep":["some/text",null]}],"other":true}`), []string{"/"}, `"value":{"a":"/"}`},
		{"a key", value(`{"first":[1,2],"the/key":"text"}`), []string{"/"}, `"value":{"/":0}`},
		{"two things far apart", value(`{"k":["x/",1,2,3,4,5,6,7,8,9,"<y"]}`), []string{"/", "<"}, `"value":{"a":["/","<"]}`},
		{"a tag that does not matter", value(`{"k":{"$atom":"x/y"}}`), []string{"/"}, `"value":{"a":"/"}`},
		{"an edge keeps its node, and all else goes", diff(40), []string{"hold"},
			`"schema_version":3,"declared":{"schema_version":3,"nodes":[{"id":"a","kind":"tool","level":"mfa","labels":{}}],` +
				`"edges":[{"from":"a","to":"a","kind":"read","provenance":"declared","sign":"hold"}]},` +
				`"observed":{"schema_version":3,"nodes":[],"edges":[]},"options":{"window":{}}`},
		{"a body is entered, through its documents", compare(`{"a":[0,"{\"k\":[7,1.5]}"]}`, `{"a":[0,"{\"k\":[7,2]}"]}`, "$.b"), []string{"1.5"},
			`"baseline":"1.5","candidate":"a","arrays":"ordered","ignore":[]`},
	} {
		shrunk := (&buggy{t: t, shows: holds(tt.needs...)}).shrink(t.Context(), tt.request, nil)
		want := `{"op":"` + tt.request.Text("op") + `",` + tt.want + "}"
		if got := string(jsontree.Compact(shrunk.Request)); got != want || !shrunk.Finished || shrunk.Agrees() || len(shrunk.Limits) > 0 {
			t.Errorf("%s (finished: %t, %d limits):\n got %s\nwant %s", tt.reason, shrunk.Finished, len(shrunk.Limits), got, want)
		}
	}
}

func TestALimitIsFoundExactly(t *testing.T) {
	array := "[" + strings.Repeat("1,", 700)
	for _, tt := range []struct {
		request   protocol.Request
		dimension classify.Dimension
		limit     int
	}{
		{value(`{"a":"` + strings.Repeat("some text ", 300) + `"}`), classify.StringBytes, 1024},
		{value(`{"a":` + array + `1]}`), classify.Elements, 333},
		{diff(90), classify.Edges, 20},
		{VerifyRequest(record(90)), classify.Entries, 32},
		{compare(array+"1]", array+"2]"), classify.Elements, 500},
	} {
		b := &buggy{t: t, shows: func(_ string, sizes classify.Sizes) bool { return sizes[tt.dimension] > tt.limit }}
		shrunk := b.shrink(t.Context(), tt.request, nil)
		size := func(t Trial) int { return classify.Request(t.Request).Sizes[tt.dimension] }
		if size(shrunk.Trial) != tt.limit+1 || !slices.ContainsFunc(shrunk.Limits, func(l Limit) bool { return size(l.Right) == tt.limit && size(l.Wrong) == tt.limit+1 }) {
			t.Errorf("%s: a limit of %d was shrunk to %d, with %d limits", tt.request.Text("op"), tt.limit, size(shrunk.Trial), len(shrunk.Limits))
		}
	}
}

func TestARecordStaysAsRightOrWrongAsItWas(t *testing.T) {
	valid := VerifyRequest(record(30))
	for code, request := range map[string]protocol.Request{
		"":            valid,
		"hash":        valid.With("hash", valid.Text("hash")[:40]),
		"uncanonical": VerifyRequest(strings.Replace(record(30), `"hold"`, ` "hold"`, 1)),
		"counts":      VerifyRequest(strings.Replace(record(30), `"declared_edges":29`, `"declared_edges":30`, 1)),
	} {
		shrunk := (&buggy{t: t, shows: holds("changed_sign", "hold")}).shrink(t.Context(), request, nil)
		if held := heldBytes(shrunk.Request); shrunk.Want.Code() != code || strings.Count(held, `"from"`) > 1 {
			t.Errorf("a record that is refused as %q became one that is refused as %q: %s", code, shrunk.Want.Code(), held)
		}
	}
}

func TestItKeepsToOneBug(t *testing.T) {
	either := func(request string, _ classify.Sizes) bool { return strings.ContainsAny(request, "/<") }
	for _, kept := range []string{"/", "<"} {
		shrunk := (&buggy{t: t, shows: either}).shrink(t.Context(), value(`{"a":"x/","b":"y<"}`), func(t Trial) bool { return strings.Contains(t.Want.Bytes, kept) })
		if want := `{"a":"` + kept + `"}`; shrunk.Want.Bytes != want {
			t.Errorf("got %s, want %s", shrunk.Want.Bytes, want)
		}
	}
	// As {"a":"/"}, the request would still be wrong, but in another way.
	shrunk := (&buggy{t: t, shows: either}).shrink(t.Context(), value(`{"a":"/","b":{"$float":"1.5"}}`), nil)
	if shrunk.Fault != suite.Accepted {
		t.Errorf("a request that was wrongly accepted became %s", jsontree.Compact(shrunk.Request))
	}
}

func TestItAsksOnlyWhatIsClaimed(t *testing.T) {
	// Dropping either null would make a request that needs strict_compare, as buggy would report.
	lax := protocol.Abilities{Ops: []string{protocol.Compare}, Features: []string{protocol.Ordered}}
	b := &buggy{t: t, shows: holds(`key\":null`), claims: lax}
	if shrunk := b.shrink(t.Context(), compare(`{"key":null,"b":[1]}`, `{"key":null,"b":[2]}`), nil); len(shrunk.Request.Text("baseline")) > len(`{"key":null}`) {
		t.Errorf("it stopped at %s", jsontree.Compact(shrunk.Request))
	}
}

func TestItStops(t *testing.T) {
	request := value(`{"a":"/` + strings.Repeat("some text ", 100) + `"}`)
	isLong := func(request string, _ classify.Sizes) bool { return len(request) > 300 }
	for err, most := range map[error]int{target.ErrLost: 12, target.ErrTimeout: 30} {
		b := &buggy{t: t, shows: isLong, err: err}
		if shrunk := b.shrink(t.Context(), request, nil); b.asked > most || shrunk.Agrees() || shrunk.Finished {
			t.Errorf("%v: it asked %d times, and finished: %t", err, b.asked, shrunk.Finished)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	b := &buggy{t: t, shows: isLong}
	if shrunk := b.shrink(ended, request, nil); b.asked > 1 || shrunk.Finished {
		t.Errorf("after its context ended, it asked %d times, and finished: %t", b.asked, shrunk.Finished)
	}
}

func TestReplaceKeepsTheFormatsWordsAndTheHashRight(t *testing.T) {
	if got := string(jsontree.Compact(Replace(diff(3), "o", "0"))); !holds(`"n0de-1"`, `"tool"`, `"observed"`, `"n00n"`)(got, classify.Sizes{}) {
		t.Errorf("got %s", got)
	}
	replaced := Replace(VerifyRequest(record(3)), "noon", `"quoted"`)
	if answer, _ := adapter.Solve(replaced); answer.Refusal != nil || !strings.Contains(heldBytes(replaced), `\"quoted\"`) {
		t.Errorf("%s is refused as %q", heldBytes(replaced), answer.Code())
	}
}
