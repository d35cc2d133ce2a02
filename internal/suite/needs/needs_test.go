package needs_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
)

func parse(text string) protocol.Request {
	tree, err := jsontree.Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return tree.(jsontree.Object)
}

func value(text string) protocol.Request { return parse(`{"op":"encode_value","value":` + text + `}`) }

func graph(nodes, edges string) protocol.Request {
	return parse(`{"op":"encode_graph","schema_version":3,"graph":{"schema_version":3,"nodes":[` + nodes + `],"edges":[` + edges + `]}}`)
}

func node(id, kind, labels string) string {
	return fmt.Sprintf(`{"id":%s,"kind":%q,"level":"mfa","labels":%s}`, id, kind, labels)
}

func edge(from, to, kind, sign, weight string) string {
	return fmt.Sprintf(`{"from":%s,"to":%s,"kind":%q,"provenance":"declared","sign":%q,"weight":%s}`, from, to, kind, sign, weight)
}

func verify(held string) protocol.Request {
	return jsontree.Obj("op", "verify", "bytes", held, "hash", fmt.Sprintf("%x", sha256.Sum256([]byte(held))))
}

func envelope(nodes, edges string) protocol.Request {
	return verify(`{"schema_version":2,"nodes":[` + nodes + `],"edges":[` + edges + `]}`)
}

func compare(baseline string) protocol.Request {
	return jsontree.Obj("op", "compare", "baseline", baseline, "candidate", "{}", "arrays", "ordered", "ignore", []any{})
}

func embedded(documents int) string {
	text := "[]"
	for range documents {
		text = string(jsontree.Compact([]any{text}))
	}
	return text
}

const (
	heldNode = `{"id":"a","kind":"tool","labels":{},"level":"mfa"}`
	heldEdge = `{"from":"a","kind":%q,"provenance":"declared","sign":%s,"to":"a"}`
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		request protocol.Request
		want    string
	}{
		{value(`{"a":{"$int":"-9223372036854775808"}}`), "encode_value"},
		{value(`{"a":{"$int":"9223372036854775808"}}`), "encode_value bigint"},
		{value(`{"$map":[[{"$atom":"a"},{"$bytes":"ff"}]]}`), "encode_value atom bytes map"},
		{value(`{"$float":"1.0"}`), "encode_value float untyped"},
		{graph(node(`"a"`, "resource_template", "{}"), edge(`"a"`, `"a"`, "read", "unknown", "-1")), "encode_graph v3"},
		{graph(node(`"a"`, "Tool", "{}"), ""), "encode_graph v3 untyped"},
		{graph("", "").With("algorithm", "md5"), "encode_graph v3 untyped"},
		{verify(`{"schema_version":4}`), "verify v4"},
		{verify(`{"classes":{},"schema_version":4}`), "verify"},
		{envelope(heldNode, fmt.Sprintf(heldEdge, "read", `"unknown"`)), "verify"},
		{envelope(heldNode, fmt.Sprintf(heldEdge, "read", `null`)), "verify strict_verify"},
		{envelope(heldNode, fmt.Sprintf(heldEdge, "write", `"allow"`)), "verify strict_verify"},
		{envelope(strings.Replace(heldNode, "{}", `{"n":9223372036854775808}`, 1), ""), "verify bigint"},
		{compare(`{"a":1}`), "compare ordered"},
		{compare(`{"a":null}`), "compare ordered strict_compare"},
	} {
		if got := strings.Join(needs.Of(c.request).Names(), " "); got != c.want {
			t.Errorf("%s needs %s, want %s", jsontree.ASCII(c.request), got, c.want)
		}
	}
}

func TestDefined(t *testing.T) {
	nested := func(depth int) string {
		return `{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	badKind, badLabels := func(id string) string { return node(id, "x", "{}") }, func(id string) string { return node(id, "tool", "[]") }
	floatIn := func(id string) string { return node(id, "tool", `{"k":{"$float":"1.0"}}`) }
	dangling := func(from string) string { return edge(from, from, "read", "allow", "null") }
	// Each row is a request that is not defined, and its nearest neighbour that is.
	for _, c := range []struct {
		reason    string
		not, near protocol.Request
	}{
		{"Unicode 13.0", value(`{"\u061d":1}`), value(`{"\u061e\uffff":1}`)},
		{"Unicode 13.0", verify(`{"a":"\ud83e\udee0"}`), verify(`{"a":"\ud83e\udd72"}`)},
		{"Unicode 13.0", verify(`{"a":"\u0378`), verify(`{"a":"\u0377`)},
		{"Unicode 13.0", compare(`["[\"\\u0378\"]"]`), compare(`["[\"\\u0377\"]"]`)},
		{"deeper than 64", value(nested(65)), value(nested(64))},
		{"more than 8 documents", compare(embedded(9)), compare(embedded(8))},
		{"exponent", compare(`[1e-10000]`), compare(`[1e-9999]`)},
		{"must travel as", value(`{"a":-0}`), value(`{"a":{"$int":"-0"}}`)},
		{"can build", value(`{"a":{"$int":"01"}}`), value(`{"a":{"$int":"1"}}`)},
		{"can build", value(`{"a":{"$float":"0x1p0"}}`), value(`{"a":{"$float":"1.0"}}`)},
		{"can build", value(`{"a":{"$atom":"nil"}}`), value(`{"a":{"$atom":"null"}}`)},
		{"can build", value(`{"a":{"$atom":"` + strings.Repeat("a", 256) + `"}}`), value(`{"a":{"$atom":"` + strings.Repeat("a", 255) + `"}}`)},
		{"can build", value(`{"a":{"$bytes":"61"}}`), value(`{"a":{"$bytes":"ff"}}`)},
		{"can build", value(`{"$map":[[true,1]]}`), value(`{"$map":[[null,1]]}`)},
		{"repeats a key", value(`{"$map":[["a",1],["a",2]]}`), value(`{"$map":[["a",1],[{"$atom":"a"},2]]}`)},
		{"$atom stands outside", graph(node(`{"$atom":"a"}`, "tool", "{}"), ""), graph(node(`"a"`, "tool", `{"k":{"$atom":"a"}}`), "")},
		{"$opaque stands for", graph(node(`"a"`, "tool", `{"$opaque":"struct"}`), ""), graph(node(`"a"`, "tool", `{"k":{"$opaque":"struct"}}`), "")},
		{"-0.0", graph("", edge(`"a"`, `"a"`, "read", "allow", `{"$float":"-0.0"}`)), graph("", edge(`"a"`, `"a"`, "read", "allow", `{"$float":"0.0"}`))},
		{"may become one", value(`{"a":[{"$bytes":"ff"},{"$bytes":"fe"}]}`), value(`{"a":[{"$bytes":"ff"},{"$bytes":"ff"}]}`)},
		{"where the $bytes string sorts", graph("", dangling(`{"$bytes":"ff"}`)+","+dangling(`"a"`)), graph("", dangling(`{"$bytes":"ff"}`))},
		{"second fault", graph(badKind(`"a"`), "").With("algorithm", "md5"), graph(badKind(`"a"`), "").With("algorithm", "sha384")},
		{"listed sorted", graph(badKind(`"b"`)+","+badLabels(`"a"`), ""), graph(badKind(`"a"`)+","+badLabels(`"b"`), "")},
		{"listed sorted", graph(floatIn(`"\ue000"`)+","+floatIn(`"\ud800\udc00"`), ""), graph(badKind(`"\ue000"`)+","+badKind(`"\ud800\udc00"`), "")},
		{"listed sorted", graph(floatIn(`"e\u0301"`)+","+floatIn(`"f"`), ""), graph(floatIn(`"e"`)+","+floatIn(`"f"`), "")},
		{
			"listed sorted", graph("", edge(`"a"`, `"a"`, "read", "x", "1")+","+edge(`"a"`, `"b"`, "invoke", "allow", "-1")),
			graph("", edge(`"a"`, `"a"`, "invoke", "x", "1")+","+edge(`"a"`, `"b"`, "read", "allow", "-1")),
		},
		{"lowercase", verify("{}").With("hash", "AB"), verify("{}").With("hash", "ab")},
		{"out of order", envelope(`{"id":"a","a":1}`, ""), envelope(`{"a":1,"id":"a"}`, "")},
		{"several unknown", verify(`{"a":1,"b":1,"schema_version":2}`), verify(`{"a":1,"schema_version":2}`)},
	} {
		if err := needs.Defined(c.not); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%.300s: got %v, want a reason with %q", jsontree.ASCII(c.not), err, c.reason)
		}
		if err := needs.Defined(c.near); err != nil {
			t.Errorf("%.300s: %v", jsontree.ASCII(c.near), err)
		}
	}
}
