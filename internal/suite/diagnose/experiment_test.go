package diagnose

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/reference/canonical"
)

var obj = jsontree.Obj

// A fakeTarget gives each client a bug of its own, as a process would.
type fakeTarget struct {
	start    func() bug
	lifetime Lifetime
	cases    []suite.Case
}

type fakeClient struct {
	bug
	start func() bug
}

func (c *fakeClient) Close(context.Context) { c.bug = c.start() }

func (f fakeTarget) investigator() Investigator {
	return Investigator{
		Open: func() Client { return &fakeClient{f.start(), f.start} }, Lifetime: f.lifetime, Claims: protocol.Everything,
		Redact: func(v suite.Verdict) suite.Verdict { return v },
		Before: func(name string) []suite.Case { return f.cases[:max(0, slices.Index(namesOf(f.cases), name))] },
		Rerun:  func(names []string) string { return strings.Join(names, ",") },
	}
}

func always(b bug) func() bug { return func() bug { return b } }

// casesOf makes a case of each request, named c0, c1 and so on.
func casesOf(t *testing.T, rule string, requests ...protocol.Request) (cases []suite.Case) {
	for i, request := range requests {
		want, err := adapter.Solve(request)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, (&suite.Vector{Name: fmt.Sprint("c", i), Rules: []string{rule}, Request: request, Expect: want}).Case())
	}
	return cases
}

// causes runs the cases in one process, and investigates those that fail.
func (f fakeTarget) causes(t *testing.T) ([]result.Cause, map[string]string) {
	in := f.investigator()
	client := in.Open()
	var evidence []Evidence
	for _, c := range f.cases {
		evidence = append(evidence, Examine(Judged{c, c.Run(t.Context(), client)}, protocol.Everything))
	}
	return in.Investigate(t.Context(), evidence, time.Hour)
}

// investigate returns the only cause.
func (f fakeTarget) investigate(t *testing.T) (result.Cause, map[string]string) {
	t.Helper()
	causes, reruns := f.causes(t)
	if len(causes) != 1 {
		t.Fatalf("want one cause, got %+v", causes)
	}
	t.Logf("%s\n%s", causes[0].Message, causes[0].Outline)
	return causes[0], reruns
}

func expect(t *testing.T, c result.Cause, rule string, dependsOn result.Dependence, phrases ...string) {
	t.Helper()
	if c.Rule != rule || c.DependsOn != dependsOn {
		t.Errorf("the cause is %q and depends on %q, want %q and %q", c.Rule, c.DependsOn, rule, dependsOn)
	}
	for _, phrase := range phrases {
		if absent, negated := strings.CutPrefix(phrase, "!"); strings.Contains(c.Message, absent) == negated {
			t.Errorf("the message does not meet %q", phrase)
		}
	}
}

func value(v any) protocol.Request { return obj("op", protocol.EncodeValue, "value", obj("v", v)) }

func comparison(baseline, candidate, engine string) protocol.Request {
	return obj("op", protocol.Compare, "baseline", baseline, "candidate", candidate, "arrays", engine, "ignore", []any{})
}

// chain returns a graph of nodes with these ids, each with an edge to the next.
func chain(provenance string, ids ...string) jsontree.Object {
	nodes, edges := []any{}, []any{}
	for i, id := range ids {
		nodes = append(nodes, obj("id", id, "kind", "tool", "level", "mfa", "labels", obj()))
		if i > 0 {
			edges = append(edges, obj("from", ids[i-1], "to", id, "kind", "read", "provenance", provenance, "sign", "allow"))
		}
	}
	return obj("schema_version", jsontree.Int(3), "nodes", nodes, "edges", edges)
}

func numbered(format string, n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprintf(format, i))
	}
	return list
}

func envelope(ids ...string) protocol.Request {
	return obj("op", protocol.EncodeGraph, "schema_version", jsontree.Int(3), "graph", chain("declared", ids...))
}

func diffOf(ids ...string) protocol.Request {
	return obj("op", protocol.Diff, "schema_version", jsontree.Int(3), "declared", chain("declared", ids...), "observed", chain("observed", ids...), "options", obj("window", obj()))
}

func verification(writer protocol.Request) protocol.Request {
	written, _ := adapter.Solve(writer)
	return shrink.VerifyRequest(written.Bytes)
}

// when applies a bug only to some requests.
func when(applies func(protocol.Request, protocol.Answer) bool, b bug) bug {
	return func(r protocol.Request, a *protocol.Answer) error {
		if applies(r, *a) {
			return b(r, a)
		}
		return nil
	}
}

func refuse(code string) bug {
	return func(_ protocol.Request, a *protocol.Answer) error {
		*a = protocol.Answer{Refusal: &protocol.Refusal{Code: code}}
		return nil
	}
}

func agree(_ protocol.Request, a *protocol.Answer) error {
	a.Differences = nil
	return nil
}

func above(d classify.Dimension, limit int) func(protocol.Request, protocol.Answer) bool {
	return func(r protocol.Request, a protocol.Answer) bool {
		return sizesOf(shrink.Trial{Request: r, Want: a})[d] > limit
	}
}

func TestThresholds(t *testing.T) {
	prose := strings.Repeat("the quick brown fox ", 700)
	wide := obj()
	for _, key := range numbered("key%03d", 300) {
		wide = append(wide, jsontree.Member{Name: key, Value: "/"})
	}
	array := "[" + strings.Join(numbered("%d", 1500), ",")
	var deep any = "x"
	for range 50 {
		deep = []any{deep}
	}
	badHash := func(_ protocol.Request, a *protocol.Answer) error {
		a.Hash = strings.Repeat("0", 64)
		return nil
	}
	for _, tt := range []struct {
		reason  string
		request protocol.Request
		bug     bug
		rule    string
		phrase  string
	}{
		{"output past a buffer", value(prose), rewrite(func(s string) string { return s[:min(len(s), 8192)] }), "V2", "output: right up to 8,192 bytes, wrong from 8,193"},
		{"a long string, with what matters in its middle", value(prose + "/" + prose), when(above(classify.StringBytes, 1024), replace("/", `\/`)), "V5", "string: right up to 1,024 bytes, wrong from 1,025"},
		{"a limit that is no round number", value(prose + "/"), when(above(classify.StringBytes, 777), replace("/", `\/`)), "V5", "string: right up to 777 bytes, wrong from 778"},
		{"many members", value(wide), when(above(classify.Members, 32), replace("/", `\/`)), "V5", "right up to 32 members, wrong from 33"},
		{"many nodes", envelope(numbered("n%d", 600)...), when(above(classify.Nodes, 256), badHash), "H3", "right up to 256 nodes, wrong from 257"},
		{"many edges in both graphs", diffOf(numbered("n%d", 80)...), when(above(classify.Edges, 20), badHash), "H3", "right up to 20 edges, wrong from 21"},
		{"a held class", verification(diffOf(numbered("n%d", 300)...)), when(above(classify.Entries, 128), refuse("order")), "A8", "right up to 128 entries, wrong from 129"},
		{"both bodies", comparison(array+",0]", array+",1]", "ordered"), when(above(classify.Elements, 1000), agree), "B6", "right up to 1,000 elements, wrong from 1,001"},
		{"a long string in both bodies", comparison(`{"a":"`+prose+`x"}`, `{"a":"`+prose+`y"}`, "ordered"), when(above(classify.StringBytes, 4096), agree), "B2", "string: right up to 4,096 bytes, wrong from 4,097"},
		{"nesting", value(deep), when(above(classify.Depth, 32), refuse("uncanonical.label_value")), "V7", "right up to 32 levels, wrong from 33"},
		{"whole blocks only", value(strings.Repeat("x", 16384-len(`{"v":""}`))), rewrite(func(s string) string {
			if len(s)%4096 == 0 {
				return s[:len(s)-1]
			}
			return s
		}), "V2", "output: wrong at exactly 4,096 bytes"},
		{"a character across two blocks", value("x" + strings.Repeat("\u00e9", 6000)), rewrite(func(s string) (whole string) {
			for block := range slices.Chunk([]byte(s), 4096) {
				whole += strings.ToValidUTF8(string(block), "\ufffd")
			}
			return whole
		}), "V2", "across the end of the first 4,096 bytes"},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			c, _ := fakeTarget{always(tt.bug), PerClient, casesOf(t, tt.rule, tt.request)}.investigate(t)
			expect(t, c, tt.rule, result.OnSize, tt.phrase)
			smallest, err := jsontree.Parse([]byte(c.Request))
			if err != nil || casesOf(t, "", smallest.(jsontree.Object))[0].Run(t.Context(), tt.bug).Passed() {
				t.Errorf("the smallest request should fail (%v)", err)
			}
		})
	}
}

func TestLargeCasesNeedNotMeanSize(t *testing.T) {
	ids := numbered("n%d", 400)
	ids[57], ids[300] = "plumless", "buckeroo"
	collides := func(r protocol.Request, _ protocol.Answer) bool {
		seen := map[uint32]bool{}
		for _, n := range r.Object("graph").Array("nodes") {
			node, _ := n.(jsontree.Object)
			seen[crc32.ChecksumIEEE([]byte(node.Text("id")))] = true
		}
		return len(seen) < len(r.Object("graph").Array("nodes"))
	}
	c, _ := fakeTarget{always(when(collides, refuse("uncanonical.invalid_graph.duplicate_node"))), PerClient, casesOf(t, "G2", envelope(ids...))}.investigate(t)
	expect(t, c, "G2", "", `both "buckeroo" and "plumless", which have the same CRC-32`)

	const uuid = "3f2504e0-4f89-11d3-9a0c-0305e82c33"
	foldsUUIDs := func(r protocol.Request, _ protocol.Answer) bool {
		return strings.EqualFold(r.Text("baseline"), r.Text("candidate")) && slices.ContainsFunc(classify.Request(r).Texts, func(s string) bool { return len(s) == 36 && strings.Count(s, "-") == 4 })
	}
	c, _ = fakeTarget{always(when(foldsUUIDs, agree)), PerClient, casesOf(t, "B5", comparison(`{"a":"`+uuid+`0a"}`, `{"a":"`+uuid+`0A"}`, "ordered"))}.investigate(t)
	expect(t, c, "B2", "", "differ only in letter case")

	c, _ = fakeTarget{always(replace("/", `\/`)), PerClient, casesOf(t, "V5", value(strings.Repeat("some text ", 500)+"/"+strings.Repeat("more", 500)))}.investigate(t)
	if expect(t, c, "V5", ""); len(c.Request) > 50 {
		t.Errorf("the smallest request is %s", c.Request)
	}
}

// fillers returns n requests that have nothing in common with a test's own.
func fillers(n int) (requests []protocol.Request) {
	for _, text := range numbered("filler %d", n) {
		requests = append(requests, obj("op", protocol.EncodeValue, "value", obj(text, nil)))
	}
	return requests
}

// cacheByKeys answers as it did the first time that it saw these keys.
func cacheByKeys() bug {
	cache := map[string]protocol.Answer{}
	return func(r protocol.Request, a *protocol.Answer) error {
		key := strings.Join(r.Object("value").Names(), ",")
		if _, known := cache[key]; !known {
			cache[key] = *a
		}
		*a = cache[key]
		return nil
	}
}

// leaksOnRefusal refuses everything after so many refusals.
func leaksOnRefusal(limit int) func() bug {
	return func() bug {
		leaked := 0
		return func(r protocol.Request, a *protocol.Answer) error {
			if a.Refusal != nil {
				leaked++
			} else if leaked >= limit {
				return refuse("uncanonical.label_value")(r, a)
			}
			return nil
		}
	}
}

func TestState(t *testing.T) {
	float := value(obj("$float", "0.5"))
	t.Run("a cache far back", func(t *testing.T) {
		cases := casesOf(t, "V1", slices.Concat(fillers(20), []protocol.Request{value("e\u0301")}, fillers(200), []protocol.Request{value("b"), value([]any{"ccc"})})...)
		c, reruns := fakeTarget{cacheByKeys, PerClient, cases}.investigate(t)
		expect(t, c, c.Rule, result.OnState, "c221 passes in a fresh process, and fails after c20", "its bytes are given again", "!NFC")
		if c.Rerun != "c20,c221" || reruns["c221"] != c.Rerun || reruns["c222"] != "c20,c222" {
			t.Errorf("the reruns are %q and %q", c.Rerun, reruns)
		}
	})
	t.Run("a count of refusals within one case", func(t *testing.T) {
		steps := casesOf(t, "V1", append(slices.Repeat([]protocol.Request{float}, 300), value("a"))...)
		sequence := suite.Case{Name: "sequence", Rules: []string{"V1"}, Sequence: true, Run: func(ctx context.Context, target suite.Asker) (v suite.Verdict) {
			for _, step := range steps {
				v = step.Run(ctx, target)
			}
			return v
		}}
		c, _ := fakeTarget{leaksOnRefusal(128), PerClient, []suite.Case{sequence}}.investigate(t)
		if expect(t, c, "V9", result.OnState, "It takes 128 refusals"); c.Rerun != "sequence" {
			t.Errorf("the rerun is %q", c.Rerun)
		}
	})
	t.Run("a service that stays spoiled", func(t *testing.T) {
		c, _ := fakeTarget{always(leaksOnRefusal(1)()), Unbounded, casesOf(t, "V1", value("a"), float, value("b"))}.investigate(t)
		expect(t, c, "V9", result.OnState, "c0 passed early in the run, and fails every time now", "!fresh process")
	})
}

func TestAnswersThatVary(t *testing.T) {
	for _, lifetime := range []Lifetime{PerRequest, PerClient, Unbounded} {
		for _, period := range []int{2, 3, 7, 50} {
			asked := 0 // across processes, like a clock
			flaky := when(func(protocol.Request, protocol.Answer) bool { asked++; return asked%period == 0 }, rewrite(func(s string) string { return s + " " }))
			c, reruns := fakeTarget{always(flaky), lifetime, casesOf(t, "V2", fillers(60)...)}.investigate(t)
			if expect(t, c, "V2", result.OnChance, "vary by themselves"); len(reruns) > 0 {
				t.Errorf("no rerun can be promised, but there are %q", reruns)
			}
		}
	}
}

// undecodedInts returns v with each $int tag turned into a plain object of that shape.
func undecodedInts(v any) any {
	tag := regexp.MustCompile(`\{"\$int":("[0-9]+")\}`)
	return classify.Body(tag.ReplaceAllString(compact(v), `{"$$map":[["$$int",$1]]}`))
}

func TestAnAdaptersOwnMistakes(t *testing.T) {
	undecoded := func(r protocol.Request, a *protocol.Answer) (err error) {
		*a, err = adapter.Solve(undecodedInts(r).(jsontree.Object))
		return err
	}
	large := obj("$int", "9007199254740993")
	weighted := envelope("a", "b")
	edge := weighted.Object("graph").Array("edges")[0].(jsontree.Object)
	weighted = weighted.With("graph", weighted.Object("graph").With("edges", []any{edge.With("weight", large)}))
	c, _ := fakeTarget{always(undecoded), PerClient, casesOf(t, "V6", value(large), weighted)}.investigate(t)
	expect(t, c, "V6", "", "the adapter leaves the tag $int undecoded", "!float")

	throws := func(_ protocol.Request, a *protocol.Answer) error {
		if a.Refusal != nil {
			return errors.New(protocol.ErrorPrefix + "TypeError: no bytes")
		}
		return nil
	}
	c, _ = fakeTarget{always(throws), PerClient, casesOf(t, "V1", value("a"), value(obj("$float", "0.5")))}.investigate(t)
	expect(t, c, "V1", "", `"error" where a refusal is due`, "TypeError: no bytes")
}

func TestAGuessMustExplainTheWholeAnswer(t *testing.T) {
	for _, tt := range []struct {
		reason  string
		request protocol.Request
		bug     bug
		rule    string
		phrases []string
	}{
		{"the wrong text comes first", value("e\u0301"), replace("\u00e9", "e\u0301"), "V3", []string{`"e<U+0301>" instead of "<U+00E9>"`}},
		{"a wrong number is no overflow", value(jsontree.Int(12345)), replace("12345", "12346"), "V6", []string{"!wrap", "!float"}},
		{"a wrapped one is", value(jsontree.Int(1<<32 + 5)), replace("4294967301", "5"), "V6", []string{"wrap around"}},
		{"lower case is no normal form", value("\u00c9"), replace("\u00c9", "\u00e9"), "V8", []string{"letter case", "!NFC"}},
		{"two keys are in many orders", value(obj("y", nil, "x", nil)), replace(`"x":null,"y"`, `"y":null,"x"`), "V4", []string{"!descend", "!input", "!locale"}},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			c, _ := fakeTarget{always(tt.bug), PerClient, casesOf(t, "V1", tt.request)}.investigate(t)
			expect(t, c, tt.rule, "", tt.phrases...)
		})
	}
}

func TestAPassingCaseRefutesAGuess(t *testing.T) {
	keys := func(a, b string) protocol.Request { return value(obj(a, nil, b, nil)) }
	onlyE000 := always(replace("\"\U00010000\":null,\"\ue000\"", "\"\ue000\":null,\"\U00010000\""))
	c, _ := fakeTarget{onlyE000, PerClient, casesOf(t, "V4", keys("\ue000", "\U00010000"))}.investigate(t)
	expect(t, c, "V4", "", "by code point")
	c, _ = fakeTarget{onlyE000, PerClient, casesOf(t, "V4", keys("\ue000", "\U00010000"), keys("\uff01", "\U00010000"))}.investigate(t)
	expect(t, c, "V4", "", "!by code point")
	shortFirst := always(replace(`"aa":null,"b"`, `"b":null,"aa"`))
	wrong := keys("aa", "b")
	c, _ = fakeTarget{shortFirst, PerClient, casesOf(t, "V4", wrong, wrong, wrong, keys("aa", "c"))}.investigate(t)
	expect(t, c, "V4", "", "!shorter ones")
}

func TestAFaultOnlyInTheWindowIsNotTheEncoders(t *testing.T) {
	request := diffOf().With("options", obj("window", obj("__proto__", true)))
	drops := replace(`"__proto__":true`, "")
	c, _ := fakeTarget{always(drops), PerClient, casesOf(t, "D5", request)}.investigate(t)
	expect(t, c, "V4", "")
	inDiff := func(r protocol.Request, _ protocol.Answer) bool { return r.Text("op") == protocol.Diff }
	c, _ = fakeTarget{always(when(inDiff, drops)), PerClient, casesOf(t, "D5", request)}.investigate(t)
	expect(t, c, "D5", "", "encode_value writes the same value rightly")
}

func TestAFaultyLabelThatOnlyGraphsAcceptIsAdmissionsFault(t *testing.T) {
	node := obj("id", "a", "kind", "tool", "level", "mfa", "labels", obj("v", obj("$float", "1.0")))
	request := envelope().With("graph", chain("declared").With("nodes", []any{node}))
	accepts := bug(func(_ protocol.Request, a *protocol.Answer) error {
		if a.Refusal != nil && a.Refusal.Code == canonical.CodeLabelValue {
			*a, _ = adapter.Solve(envelope("a"))
		}
		return nil
	})
	c, _ := fakeTarget{always(accepts), PerClient, casesOf(t, "V1", request)}.investigate(t)
	expect(t, c, "V1", "")
	inGraphs := func(r protocol.Request, _ protocol.Answer) bool { return r.Text("op") != protocol.EncodeValue }
	c, _ = fakeTarget{always(when(inGraphs, accepts)), PerClient, casesOf(t, "V1", request)}.investigate(t)
	expect(t, c, "G2", "", "encode_value refuses the same value")
}

func TestALeakThatAGraphMeetsMayBeTheEncoders(t *testing.T) {
	cases := casesOf(t, "G3", value(obj("$float", "0.5")), envelope("a"))
	c, _ := fakeTarget{leaksOnRefusal(1), PerClient, cases}.investigate(t)
	expect(t, c, "V9", result.OnState)
	onlyGraphs := func() bug {
		return when(func(r protocol.Request, a protocol.Answer) bool {
			return a.Refusal != nil || r.Text("op") == protocol.EncodeGraph
		}, leaksOnRefusal(1)())
	}
	c, _ = fakeTarget{onlyGraphs, PerClient, cases}.investigate(t)
	expect(t, c, "G2", result.OnState)
}

func TestNormalizingAfterEscaping(t *testing.T) {
	c, _ := fakeTarget{always(rewrite(nfc.String)), PerClient, casesOf(t, "V5", value("\n\u0307"))}.investigate(t)
	expect(t, c, "V3", "", "after it is escaped")
}

func TestAListOfDifferencesThatIsCut(t *testing.T) {
	capped := bug(func(_ protocol.Request, a *protocol.Answer) error {
		a.Differences = a.Differences[:min(len(a.Differences), 100)]
		return nil
	})
	array := func(format string) string { return "[" + strings.Join(numbered(format, 130), ",") + "]" }
	c, _ := fakeTarget{always(capped), PerClient, casesOf(t, "B6", comparison(array("%d"), array(`"%d"`), protocol.Ordered))}.investigate(t)
	expect(t, c, "B2", result.OnSize, "cut short", "100 of 101")
}

func TestLeftoversAreToldFromCancelling(t *testing.T) {
	cases := casesOf(t, "B7", comparison(`[1,{"a":1}]`, `[{"a":2},1,3]`, protocol.Unordered))
	dropsSurplus := bug(func(_ protocol.Request, a *protocol.Answer) error {
		a.Differences = a.Differences[:min(len(a.Differences), 1)]
		return nil
	})
	c, _ := fakeTarget{always(dropsSurplus), PerClient, cases}.investigate(t)
	expect(t, c, "B15", "", "is missed")
	cancelsAll := bug(func(_ protocol.Request, a *protocol.Answer) error {
		a.Differences = slices.DeleteFunc(a.Differences, func(path string) bool { return strings.Contains(path, "[") })
		return nil
	})
	c, _ = fakeTarget{always(cancelsAll), PerClient, cases}.investigate(t)
	expect(t, c, "B7", "", "is missed")
}

func TestIgnoringThatOnlyOneEngineGetsWrong(t *testing.T) {
	request := comparison(`[1,2]`, `[3,2]`, protocol.Unordered).With("ignore", []any{"$[0]"})
	for rule, engines := range map[string][]string{"B7": {protocol.Unordered}, "B8": {protocol.Unordered, protocol.Ordered}} {
		forgets := bug(func(r protocol.Request, a *protocol.Answer) (err error) {
			if slices.Contains(engines, r.Text("arrays")) {
				*a, err = adapter.Solve(r.With("ignore", []any{}))
			}
			return err
		})
		c, _ := fakeTarget{always(forgets), PerClient, casesOf(t, "B8", request)}.investigate(t)
		expect(t, c, rule, "")
	}
}

func TestACheckThatOnlyDiffPassesOver(t *testing.T) {
	request := obj("op", protocol.Diff, "schema_version", jsontree.Int(3), "declared", chain("declared"),
		"observed", chain("observed", "a", "a").With("edges", []any{}), "options", obj("window", obj()))
	for rule, ops := range map[string][]string{"D6": {protocol.Diff}, "G2": {protocol.Diff, protocol.EncodeGraph}} {
		accepts := bug(func(r protocol.Request, a *protocol.Answer) error {
			if a.Refusal != nil && strings.HasSuffix(a.Refusal.Code, "duplicate_node") && slices.Contains(ops, r.Text("op")) {
				*a = protocol.Answer{Bytes: "{}"}
			}
			return nil
		})
		c, _ := fakeTarget{always(accepts), PerClient, casesOf(t, "G2", request)}.investigate(t)
		expect(t, c, rule, "")
	}
}

func TestStudy(t *testing.T) {
	study := func(start func() bug, lifetime Lifetime, d Disagreement, request protocol.Request) Finding {
		in := fakeTarget{start: start, lifetime: lifetime}.investigator()
		client := in.Open()
		for _, r := range append(d.Earlier, request) {
			want, _ := adapter.Solve(r)
			d.Trial = shrink.Try(t.Context(), client, r, want)
		}
		return in.Study(t.Context(), d)
	}
	twoBugs, request := always(replace("/", `\/`, "<", `\u003c`)), value([]any{"some/text", "more<text"})
	found := study(twoBugs, PerClient, Disagreement{}, request)
	if got := found.Trial.Want.Bytes; got != `{"a":"/"}` || !slices.Equal(found.Rules, []string{"V5"}) || found.Known {
		t.Errorf("the smallest request gives %s, under %q", got, found.Rules)
	}
	html := (&clue{topic: escapedHTML}).String()
	if got := study(twoBugs, PerClient, Disagreement{Topic: html}, request).Trial.Want.Bytes; got != `{"a":"<"}` {
		t.Errorf("the other topic's smallest request gives %s", got)
	}
	found = study(twoBugs, PerClient, Disagreement{Known: func(shrink.Trial) bool { return true }}, request)
	if !found.Known || len(found.Trial.Want.Bytes) <= len(`{"a":"/"}`) {
		t.Errorf("a known bug was shrunk to %s (known: %t)", found.Trial.Want.Bytes, found.Known)
	}

	float := value(obj("$float", "0.5"))
	found = study(leaksOnRefusal(1), PerClient, Disagreement{Earlier: slices.Insert(fillers(9), 3, float)}, value("a"))
	if expect(t, found.Cause, "V9", result.OnState); len(found.After) != 1 || !same(found.After[0], float) {
		t.Errorf("it is spoiled by %v", found.After)
	}
	want, _ := adapter.Solve(value("b"))
	d := Disagreement{Earlier: []protocol.Request{float}, Controls: []shrink.Trial{{Request: value("b"), Want: want, Got: want}}}
	if !study(always(leaksOnRefusal(1)()), Unbounded, d, value("a")).SpoiledForGood {
		t.Error("a service that fails its control is not found to be spoiled for good")
	}
}

func TestARareCrashIsNamedByItsSmallestRequest(t *testing.T) {
	crashes := func(r protocol.Request, _ *protocol.Answer) error {
		if strings.Contains(compact(r), `\u0000`) {
			return errors.New("it crashed")
		}
		return nil
	}
	c, _ := fakeTarget{always(crashes), PerClient, casesOf(t, "V1", append(fillers(20), value("caf\u00e9\x00"))...)}.investigate(t)
	expect(t, c, "V5", "", "holds U+0000", "!No one rule")
}
