package verifier_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// A generator makes small graphs full of awkward text.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

var awkward = []rune("abn/-\"\\\x00\n\x1f\x7f\u00e9\u0301\u0303\u0323\u09be\u09c7\u1100\u1161\u2028\u212a\ue000\ufffd\U00010000")

func (g generator) text() string {
	text := make([]rune, g.IntN(4))
	for i := range text {
		text[i] = pick(g, awkward)
	}
	return string(text)
}

// texts returns up to n strings that are distinct in NFC.
func (g generator) texts(n int) (texts []string) {
	for range g.IntN(n + 1) {
		text := g.text()
		if !slices.ContainsFunc(texts, func(other string) bool { return nfc.String(other) == nfc.String(text) }) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (g generator) object(depth int) canonical.Object {
	o := canonical.Object{}
	for _, key := range g.texts(depth) {
		o[key] = pick(g, []any{nil, true, g.text(), g.IntN(21) - 10, g.Uint64(), []any{g.text(), 0}, g.object(depth - 1)})
	}
	return o
}

func (g generator) graph(row versions.Row, ids []string, sides ...connectome.Provenance) connectome.Graph {
	graph := connectome.Graph{Version: row.Graph}
	for _, id := range ids {
		if g.IntN(5) > 0 {
			graph.Nodes = append(graph.Nodes, connectome.Node{
				ID: id, Kind: connectome.NodeKind(pick(g, row.NodeKinds)), Level: connectome.Level(pick(g, versions.Levels)), Labels: g.object(1),
			})
		}
	}
	seen := make(map[connectome.Edge]bool)
	for range g.IntN(3*len(graph.Nodes) + 1) {
		e := connectome.Edge{From: pick(g, graph.Nodes).ID, To: pick(g, graph.Nodes).ID, Kind: pick(g, edgeKinds[:2+g.IntN(3)]), Provenance: pick(g, sides)}
		if !seen[e] {
			seen[e] = true
			e.Sign = connectome.Sign(pick(g, row.Signs))
			graph.Edges = append(graph.Edges, e)
		}
	}
	return graph
}

// record has the reference write a record of any kind, version and digest.
func (g generator) record(t *testing.T) ([]byte, verifier.Info) {
	t.Helper()
	row, ids, algorithm := pick(g, versions.Rows), g.texts(6), versions.DefaultAlgorithm
	if row.NamesAlgorithm {
		algorithm = pick(g, versions.Algorithms)
	}
	if g.IntN(3) == 0 {
		e, err := connectome.Encode(g.graph(row, ids, connectome.Declared, connectome.Observed), connectome.Algorithm(algorithm))
		if err != nil {
			t.Fatal(err)
		}
		return e.Bytes, verifier.Info{Kind: verifier.Graph, Version: row.Graph, Algorithm: algorithm, Hash: e.Hash}
	}
	r, err := connectome.Diff(g.graph(row, ids, connectome.Declared), g.graph(row, ids, connectome.Observed), g.object(3), connectome.Algorithm(algorithm))
	if err != nil {
		t.Fatal(err)
	}
	return r.Bytes, verifier.Info{Kind: verifier.Diff, Version: row.Record, Algorithm: algorithm, Hash: r.Hash}
}

func TestAcceptsWhatTheReferenceWrites(t *testing.T) {
	g := newGenerator(1)
	for range 2000 {
		data, want := g.record(t)
		if got, err := verifier.Verify(data, want.Hash); err != nil || got != want {
			t.Fatalf("%+q: got %+v, %v; want %+v", data, got, err, want)
		}
	}
}

var coveragePattern = regexp.MustCompile(`"coverage":\{[^}]*\}`)

// wouldBeWritten reports whether the reference writes data for its content. A
// diff record does not show untouched nodes, so its counts are held to A10.
func wouldBeWritten(data []byte) bool {
	root, _, err := parseRecord(data)
	if err != nil {
		return false
	}
	if _, isDiff := root["classes"]; !isDiff {
		envelope, err := connectome.EncodeUntyped(versionOf(root), root, algorithmOf(root))
		return err == nil && bytes.Equal(envelope.Bytes, data)
	}
	row, _ := rowOf(root, true)
	least := leastRecord(root, row)
	return countsFit(root["coverage"].(object), least) &&
		bytes.Equal(coveragePattern.ReplaceAll(least.Bytes, nil), coveragePattern.ReplaceAll(data, nil))
}

func TestOneChangedByte(t *testing.T) {
	g := newGenerator(2)
	accepted := 0
	for range 100 {
		original, info := g.record(t)
		for range 100 {
			data := bytes.Clone(original)
			at := g.IntN(len(data))
			data[at] = pick(g, []byte{byte(g.Uint32()), data[at] + 1, data[at] - 1, pick(g, data)})
			if data[at] == original[at] {
				continue
			}
			if _, err := verifier.Verify(data, info.Hash); err == nil {
				t.Fatalf("%+q is accepted with the hash of %+q", data, original)
			}
			digest := versions.NewHash(info.Algorithm)
			digest.Write(data)
			if _, err := verifier.Verify(data, fmt.Sprintf("%x", digest.Sum(nil))); err == nil {
				if accepted++; !wouldBeWritten(data) {
					t.Fatalf("%+q is accepted, but the reference would not write it", data)
				}
			}
			agreeWithOracle(t, data)
		}
	}
	if accepted == 0 {
		t.Error("no changed record was accepted, so the property was never put to the test")
	}
}

// Changing bytes seldom gets past A6. Swapping like for like reaches the rest.
func TestSwappedPiecesAgreeWithOracle(t *testing.T) {
	const str = `"(?:[^"\\]|\\.)*"`
	pieces := []*regexp.Regexp{
		regexp.MustCompile(`\{"(?:from|declared_sign)":(?:` + str + `|[:,])*\}`),
		regexp.MustCompile(`"(?:from|to|id)":` + str),
		regexp.MustCompile(`"to":` + str),
		regexp.MustCompile(`sign":` + str),
		regexp.MustCompile(`:` + str),
		regexp.MustCompile(`:\d+`),
	}
	g := newGenerator(3)
	met := make(map[string]bool)
	for range 4000 {
		data, _ := g.record(t)
		for range 1 + g.IntN(2) {
			if found := pick(g, pieces).FindAllIndex(data, -1); found != nil {
				from, to := pick(g, found), pick(g, found)
				data = slices.Concat(data[:to[0]], data[from[0]:from[1]], data[to[1]:])
			}
		}
		met[agreeWithOracle(t, data)] = true
	}
	for _, code := range []string{"", "version", "algorithm", "uncanonical", "shape", "vocabulary", "order", "membership", "counts"} {
		if !met[code] {
			t.Errorf("no record gave the code %q", code)
		}
	}
}

// agreeWithOracle checks the verdict on data and the form of its refusal.
func agreeWithOracle(t *testing.T, data []byte) string {
	t.Helper()
	_, err := verifier.Check(data)
	if err == verifier.ErrTooDeep && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > verifier.MaxDepth {
		return code(err)
	}
	if want := oracle(data); code(err) != want {
		t.Fatalf("%+q: got %v, want code %q", data, err, want)
	}
	if e, ok := errors.AsType[*verifier.Error](err); ok {
		line := e.Error()
		if e.Offset < 0 || e.Offset > len(data) || !jsontext.Pointer(e.Pointer).IsValid() || e.Message == "" || (e.Stored != "") != (e.Code == "counts") ||
			!utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%+q: malformed refusal %#v", data, e)
		}
	}
	return code(err)
}

func FuzzCheck(f *testing.F) {
	for _, v := range loadVectors(f) {
		if len(v.Request.Bytes) < 2000 {
			f.Add([]byte(v.Request.Bytes))
		}
	}
	for _, tt := range refusals {
		f.Add([]byte(edit(tt.record, "^", "")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if agreeWithOracle(t, data) == "" && !wouldBeWritten(data) {
			t.Fatalf("%+q is accepted, but the reference would not write it", data)
		}
	})
}
