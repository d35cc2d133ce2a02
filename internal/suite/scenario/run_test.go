package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// A faulty target is the reference, with one of its answers spoilt.
type faulty struct {
	at     int // which answer, from 0; or -1 for all
	spoil  func(*protocol.Answer)
	err    error
	claims *protocol.Claims
	asked  int
}

func (f *faulty) Claims() protocol.Claims {
	if f.claims != nil {
		return *f.claims
	}
	return adapter.Reference.Claims()
}

func (f *faulty) Ask(ctx context.Context, r protocol.Request) (protocol.Answer, error) {
	a, err := adapter.Reference.Ask(ctx, r)
	if f.asked++; f.at >= 0 && f.asked != f.at+1 {
		return a, err
	}
	if f.err != nil {
		return protocol.Answer{}, f.err
	}
	f.spoil(&a)
	return a, err
}

func replace(old, new string) func(*protocol.Answer) {
	return func(a *protocol.Answer) { a.Bytes = strings.Replace(a.Bytes, old, new, 1) }
}

func wrongHash(a *protocol.Answer) { a.Hash = "00" }

const (
	twoEdges = "Given \"a\" is declared to invoke \"b\"\nAnd \"a\" is declared to invoke \"c\"\n"
	oneEdge  = "Given \"a\" is declared to invoke \"b\"\n"
	encoded  = "When the declared graph is encoded\n"
	dangling = oneEdge + "And the declared graph lacks the node \"b\"\n" + diffed + "Then it is refused as \"declared.dangling_edge\", naming \"b\"\n"
	bothRows = twoEdges + diffed + "Then the classes hold exactly, in this order:\n|class|from|kind|to|\n|declared_never_observed|a|invoke|b|\n|declared_never_observed|a|invoke|c|\n"
	swapped  = oneEdge + diffed + "And the graphs change places\n" + diffed + "Then the second record mirrors the first\n"
	verified = diffed + "And the answer is held with its hash\nAnd the held bytes are verified\nThen they are accepted as a diff record of version 3 under sha256\n"
	bodies   = "Given the baseline is {\"a\":[1,2],\"b\":1}\nAnd the candidate is {\"a\":[2,1],\"b\":2}\nWhen the unordered engine compares the bodies\nThen they differ at $.b, with order set aside at $.a\n"
	envelope = "Then the bytes are:\n```\n{\"schema_version\":3,\"algorithm\":\"sha256\",\"nodes\":[],\"edges\":[]}\n```\n"
)

// TestEveryCheckCanFail spoils the last answer only slightly, for each kind of Then step.
func TestEveryCheckCanFail(t *testing.T) {
	failed := map[*definition]bool{}
	for _, test := range []struct {
		steps   string
		spoil   func(*protocol.Answer)
		failure string
	}{
		{bothRows, replace(`"to":"b"`, `"to":"x"`), `in declared_never_observed, at index 0, expected {"from":"a","kind":"invoke","to":"b"}, got {"from":"a","kind":"invoke","to":"x"}`},
		{bothRows, replace(`"to":"b"`, `"to":"b","weight":1`), `"weight":1`},
		{bothRows, replace(`"b"},{"from":"a","kind":"invoke","to":"c"`, `"c"},{"from":"a","kind":"invoke","to":"b"`), "at index 0"},
		{bothRows, replace(`,{"from":"a","kind":"invoke","to":"c"}`, ``), "got no entry"},
		{diffed + isEmpty, replace(`"changed_sign":[]`, `"changed_sign":[{}]`), "expected no entry, got {}"},
		{diffed + isEmpty, replace(`"changed_sign":[]`, `"changed_sign":null`), "expected the four classes"},
		{diffed + isEmpty, replace(`"changed_sign":[],`, ``), "expected the four classes"},
		{diffed + isEmpty, replace(`"changed_sign"`, `"a":[],"changed_sign"`), "expected the four classes"},
		{diffed + isEmpty, replace(`"changed_sign":[]`, `"changed_sign":[{}],"changed_sign":[]`), "expected JSON"},
		{oneEdge + diffed + "Then the only edge is classed as declared_never_observed\n", replace(`"changed_sign":[]`, `"changed_sign":[{}]`), "got 1 in changed_sign and 1 in"},
		{diffed + "Then the coverage counts:\n|declared_edges|0|\n", replace(`"declared_edges":0`, `"declared_edges":"0"`), `expected declared_edges to be 0, got "0"`},
		{diffed + "Then the coverage counts:\n|declared_edges|0|\n", replace(`"declared_edges":0,`, ``), "no such count"},
		{diffed + "Then the coverage has 10 counts\n", replace(`"declared_edges":0,`, ``), "got 9"},
		{swapped, replace(`"to":"b"`, `"to":"a"`), "in observed_but_undeclared"},
		{swapped, replace(`"observed_nodes":2`, `"observed_nodes":0`), `"observed_nodes":0`},
		{oneEdge + encoded + "Then the envelope lists the nodes \"a\" and \"b\"\n", replace(`"id":"b"`, `"id":"B"`), `expected "b", got "B"`},
		{oneEdge + encoded + "Then the envelope lists the edges:\n|from|to|kind|provenance|sign|\n|a|b|invoke|declared|unset|\n", replace("unset", "unknown"), "unknown"},
		{encoded + envelope, replace("[]}", "[]}\n"), "[]}<U+000A>"},
		{encoded + envelope, wrongHash, "the hash is wrong"},
		{oneEdge + diffed + "Then the bytes contain '\"to\":\"b\"'\n", replace(`"to":"b"`, `"to":"\u0062"`), `got ..."to":"\u0062"`},
		{encoded + "Then the members are, in this order, \"schema_version\", \"algorithm\", \"nodes\" and \"edges\"\n", replace(`"nodes":[],"edges":[]`, `"edges":[],"nodes":[]`), `"edges","nodes"]`},
		{diffed + "Then the member \"window\" is written as {}\n", replace(`"window":{}`, `"window":{ }`), "expected {}, got { }"},
		{diffed + "Then the member \"window\" is written as {}\n", replace(`,"window":{}`, ``), `expected a member "window"`},
		{diffed + "Then the hash is the sha256 of the bytes\n", wrongHash, `got "00"`},
		{encoded + "Then the hash is cf8e0e1de976a528917c6a2691b2a80f3f96791972340a08d4fabe7953b7cd51\n", wrongHash, `got "00"`},
		{diffed + diffed + "Then both answers have the same bytes\n", replace(`"window":{}`, `"window":{"n":2}`), `"window":{"n":2}`},
		{diffed + diffed + "Then both answers have the same bytes\n", wrongHash, `got "00"`},
		{diffed + "And the algorithm is \"sha384\"\n" + diffed + "Then the answers differ only in that 'sha256' has become 'sha384'\n", replace("sha384", "sha256"), `got {"algorithm":"sha256"`},
		{"When the window is encoded on its own\n" + diffed + "Then the record's window has those same bytes\n", replace(`"window":{}`, `"window":[]`), "expected {}, got []"},
		{dangling, func(a *protocol.Answer) { *a = protocol.Answer{Bytes: "{}"} }, "got the bytes {}"},
		{dangling, func(a *protocol.Answer) { a.Refusal = &protocol.Refusal{Code: "no"} }, `got the refusal "no"`},
		{dangling, func(a *protocol.Answer) { a.Refusal.Subject = []string{"a"} }, `naming ["a"]`},
		{verified, func(a *protocol.Answer) { a.SchemaVersion = 2 }, `"schema_version":2`},
		{verified, func(a *protocol.Answer) { a.Flaw = `"kind" is missing` }, `"kind" is missing`},
		{bodies, func(a *protocol.Answer) { a.Differences = nil }, `got {"differences":[]`},
		{bodies, func(a *protocol.Answer) { a.Absorbed = nil }, `"absorbed":[]`},
	} {
		c := loadOne(t, heading+test.steps)
		right := c.Run(t.Context(), adapter.Reference)
		if !right.Passed() {
			t.Errorf("the reference fails: %s\n%s", right.Failure, c.Text())
			continue
		}
		steps := scenariosOf(t, []byte(heading+test.steps))[0].steps
		check := steps[len(steps)-1]
		failed[check.definition] = true
		v := c.Run(t.Context(), &faulty{at: len(right.Exchanges) - 1, spoil: test.spoil})
		if !strings.HasPrefix(v.Failure, fmt.Sprintf("Then %s (step %d): ", strings.TrimSuffix(check.text, ":"), len(steps))) || !strings.Contains(v.Failure, test.failure) || v.Err != nil {
			t.Errorf("got %q and %v, want the step and %q, from:\n%s", v.Failure, v.Err, test.failure, c.Text())
		}
	}
	for _, d := range vocabulary {
		if d.role == checks && !failed[d] {
			t.Errorf("nothing shows that %s can fail", d.pattern)
		}
	}
}

func scenariosOf(t *testing.T, text []byte) []*scenario {
	t.Helper()
	f, err := parse("t.feature", text)
	if err != nil {
		t.Fatal(err)
	}
	scenarios := make([]*scenario, len(f.pickles))
	for i, pickle := range f.pickles {
		if scenarios[i], err = f.read(pickle); err != nil {
			t.Fatal(err)
		}
	}
	return scenarios
}

// TestNoScenarioPassesVacuously gives each of the suite's scenarios a senseless
// answer in each place in turn, and in all places at once.
func TestNoScenarioPassesVacuously(t *testing.T) {
	senseless := []protocol.Answer{
		{Refusal: &protocol.Refusal{Code: "no"}},
		{Bytes: "noise", Differences: []string{"noise"}},
		{Bytes: "{}", Hash: "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a", Absorbed: []string{"noise"}},
	}
	for _, c := range allCases(t) {
		exchanges := len(c.Run(t.Context(), adapter.Reference).Exchanges)
		for at := -min(1, exchanges-1); at < exchanges; at++ {
			for _, answer := range senseless {
				if c.Run(t.Context(), &faulty{at: at, spoil: func(a *protocol.Answer) { *a = answer }}).Failure == "" {
					t.Errorf("%s does not fail with %+v as answer %d", c.Name, answer, at)
				}
			}
		}
	}
}

func TestAnyRefusalDoesWithoutCodes(t *testing.T) {
	target := &faulty{claims: &protocol.Claims{}, spoil: func(a *protocol.Answer) { a.Refusal = &protocol.Refusal{} }}
	if v := loadOne(t, heading+dangling).Run(t.Context(), target); !v.Passed() {
		t.Error(v.Failure)
	}
}

func TestErrorOfAskEndsTheRunUnchanged(t *testing.T) {
	c := loadOne(t, heading+diffed+isEmpty+diffed+isEmpty+diffed+isEmpty)
	for _, err := range []error{errors.New("lost"), suite.Skip("too large")} {
		v := c.Run(t.Context(), &faulty{at: 1, err: err})
		if v.Err != err || v.Failure != "" || len(v.Exchanges) != 2 {
			t.Errorf("got %v, %q and %d exchanges, want %v after 2", v.Err, v.Failure, len(v.Exchanges), err)
		}
	}
}

func TestExchangesKeepTheirOwnRequests(t *testing.T) {
	c := loadOne(t, heading+swapped+"When there is no window\n"+diffed+"Then it is refused as \"missing.window\"\n")
	var got []string
	for _, e := range c.Run(t.Context(), adapter.Reference).Exchanges {
		got = append(got, fmt.Sprint(len(e.Request.Object("declared").Array("edges")), len(e.Request.Object("options")), e.Got.Refusal != nil, e.Want != nil))
	}
	if want := []string{"1 1 false false", "0 1 false false", "0 0 true true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFailureClipsAndSpellsTheTargetsText(t *testing.T) {
	noise := strings.Repeat("\x1b\xff", 1<<16)
	for _, answer := range []protocol.Answer{{Bytes: noise}, {Refusal: &protocol.Refusal{Code: noise, Subject: []string{noise}}}} {
		v := loadOne(t, heading+diffed+isEmpty).Run(t.Context(), &faulty{spoil: func(a *protocol.Answer) { *a = answer }})
		if v.Passed() || len(v.Failure) > 4<<10 || strings.ContainsFunc(v.Failure, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("got %d bytes: %.200q", len(v.Failure), v.Failure)
		}
	}
}
