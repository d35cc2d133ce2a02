package show

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

func TestOpenNamesTheCause(t *testing.T) {
	good := string(recordOf(t, 3, canonical.Object{}, fiveNodes...))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good + "\r\n")
	for _, c := range []struct{ data, message, advice string }{
		{good + "\n", "newline", "otherwise valid"},
		{good + "\r\n", "newline", "otherwise valid"},
		{"\ufeff" + good, "byte-order mark", "otherwise valid"},
		{wide, "UTF-16", "otherwise valid"},
		{good + "\n" + good + "\n", "JSON Lines", "one record"},
		{strings.ReplaceAll(good, ",", ", "), "A5", "reformatted"},
		{strings.ReplaceAll(good, ",", ",\n"), "A5", "reformatted"},
		{"\x1f\x8b\x08", "gzip", "add .gz"},
		{strings.Replace(good, `"declared_edges":4`, `"declared_edges":5`, 1), "declared_edges", ""},
		{"", "A1", ""},
		{`{"schema_version":2,"nodes":[],"edges":[]}`, "valid graph envelope (version 2)", "conform diff"},
		{`{"schema_version": 2, "nodes": [], "edges": []}`, "A5", "no diff record"},
	} {
		_, err := Open("r", []byte(c.data))
		e, ok := errors.AsType[*Error](err)
		if !ok || !strings.Contains(e.Message, c.message) || !strings.Contains(e.Advice, c.advice) || c.advice == "" && e.Advice != "" {
			t.Errorf("%.30q: got %#v, want %q and advice %q", c.data, err, c.message, c.advice)
		}
	}
}

func TestWording(t *testing.T) {
	for _, c := range []struct {
		version int
		edges   []edge
		want    string
	}{
		{3, nil, "No drift, but neither graph has any edge."},
		{3, nil, "undefined  0 of 0"},
		{3, fiveNodes[:1], "No drift: the observed edges are exactly the declared ones."},
		{3, fiveNodes[2:3], "No drift, but no edge was observed at all."},
		{3, []edge{fiveNodes[0], fiveNodes[2]}, "No drift, but 1 declared edge never observed."},
		{3, fiveNodes[:2], "Drift: 0 undeclared edges, 1 changed sign."},
		{3, fiveNodes, "shop/server -invoke-> shop/tool/refund  (declared hold, observed allow)"},
		{1, nil, `"unknown" means unset or ungoverned, not recorded which`},
		{2, []edge{{"a", "b", "read", "allow", "unset"}}, "one side only: 1 declared, 0 observed"},
		{3, []edge{{"a -read-> b", "", "read", "allow", ""}}, `"a -read-> b" -read-> ""`},
		{3, []edge{{"a\x1b\n", "\u202e", "read", "allow", ""}}, "a<U+001B><U+000A> -read-> <U+202E>"},
	} {
		if got := written(t, summaryOf(t, c.version, c.edges...).WriteText); !bytes.Contains(got, []byte(c.want)) {
			t.Errorf("no %q in\n%s", c.want, got)
		}
	}
}

func TestPercentNeverRoundsToAllOrNothing(t *testing.T) {
	for part, want := range map[int]string{0: "0%", 1: "<0.1%", 3333: "33.3%", 9999: ">99.9%", 10_000: "100%"} {
		if got := (fraction{Fraction: connectome.Fraction{Part: part, Whole: 10_000}}).Percent(); got != want {
			t.Errorf("%d of 10000 is %s, want %s", part, got, want)
		}
	}
}

func TestJSONLosesNothing(t *testing.T) {
	const name, huge = browsertest.Hostile + "\U0001F600\u009b", `"declared_nodes":123456789012345678901234567890`
	data := recordOf(t, 1, canonical.Object{"w": name}, edge{name, "b", "read", "allow", ""})
	s, err := Open("r", bytes.Replace(data, []byte(`"declared_nodes":2`), []byte(huge), 1))
	if err != nil {
		t.Fatal(err)
	}
	line := bytes.TrimSuffix(written(t, s.WriteJSON), []byte("\n"))
	var got struct {
		Classes connectome.Classes
		Window  struct{ W string }
	}
	if err := json.Unmarshal(line, &got); err != nil || got.Window.W != name || got.Classes.DeclaredNeverObserved[0].From != name {
		t.Errorf("read back %+v: %v", got, err)
	}
	if bytes.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) || bytes.Contains(line, []byte("sign_only")) {
		t.Errorf("want printable ASCII, and no count that version 1 lacks: %q", line)
	}
	for _, want := range []string{huge, `"completeness":{"part":0,"whole":0,"value":null}`} {
		if !bytes.Contains(line, []byte(want)) {
			t.Errorf("no %s in %s", want, line)
		}
	}
}
