package outline

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

type edges = []recordtest.Edge

func TestTimes(t *testing.T) {
	huge := strings.Repeat("9", 40)
	for _, c := range []struct{ unix, value, want string }{
		{"", `"2026-03-01T01:00:00+01:00"`, "2026-03-01T00:00:00Z"},
		{"", `"2026-03-01T00:00:00+0000"`, "2026-03-01T00:00:00Z"},
		{"", `"2026-03-01T05:30:00.5+0530"`, "2026-03-01T00:00:00.5Z"},
		{"", `"2026-02-28 19:00:00-05"`, "2026-03-01T00:00:00Z"},
		{"", `"2026-03-01t00:00:00.250z"`, "2026-03-01T00:00:00.25Z"},
		{"", `"2026-03-01 00:00:00-00:00"`, "2026-03-01T00:00:00Z"},
		{"", `"2026-03-01T00:00:00.1234567891234Z"`, "2026-03-01T00:00:00.123456789Z"},
		{"", `"2016-12-31T23:59:60.5Z"`, "2017-01-01T00:00:00Z"},
		{"", `"2017-01-01T00:59:60+01:00"`, "2017-01-01T00:00:00Z"},
		{"", `"0000-01-01T00:00:00Z"`, "0000-01-01T00:00:00Z"},
		{"", `"9999-12-31T23:59:59Z"`, "9999-12-31T23:59:59Z"},
		{"", `"2026-03-01T12:30:60Z"`, "a leap second comes only"},
		{"", `"2026-03-01T00:00:00+00:60"`, "no such offset"},
		{"", `"2026-03-01T00:00:00+0060"`, "no such offset"},
		{"", `"2026-03-01T00:00:00+24:00"`, "no such offset"},
		{"", `"2026-03-01T00:00:00+1"`, "no such offset"},
		{"", `"2026-03-01T00:00:00+01:"`, "not an RFC 3339 time"},
		{"", `"2026-03-01T00:00:00+01:00:00"`, "not an RFC 3339 time"},
		{"", `"2026-03-01T0:00:00.0Z"`, "not an RFC 3339 time"},
		{"", `"2026-03-01T24:00:00Z"`, "not an RFC 3339 time"},
		{"", `"2026-03-01T00:00:00.000"`, "with a zone"},
		{"", `"2026-03-01"`, "not an RFC 3339 time"},
		{"", `"2026-02-30T00:00:00Z"`, "not an RFC 3339 time"},
		{"", `"` + strings.Repeat("ı", 10) + `"`, "not an RFC 3339 time"}, // its capitals have fewer bytes
		{"", `"9999-12-31T23:59:59-01:00"`, "outside the years"},
		{"", `null`, "is null"},
		{"", `1772323200`, "not an RFC 3339 time"},
		{"s", `1772323200`, "2026-03-01T00:00:00Z"},
		{"s", `-1`, "1969-12-31T23:59:59Z"},
		{"ms", `1772323200500`, "2026-03-01T00:00:00.5Z"},
		{"s", `1772323200500`, "outside the years"},
		{"s", huge, "outside the years"},
		{"ms", "-" + huge, "outside the years"},
		{"s", `"2026-03-01T00:00:00Z"`, "is an integer"},
	} {
		for _, pointer := range []string{"/a~1b/1", "/window/a~1b/1"} {
			read, err := Windows{Unix: c.unix}.TimeAt([]byte(`{"a/b":[0,`+c.value+`]}`), pointer)
			if err != nil && (!strings.Contains(err.Error(), c.want) || strings.HasSuffix(c.want, "Z")) || err == nil && read.UTC().Format(time.RFC3339Nano) != c.want {
				t.Errorf("%s in the unit %q: got %v, %v, want %s", c.value, c.unix, read, err, c.want)
			}
		}
	}
}

func TestServers(t *testing.T) {
	for _, c := range []struct {
		why   string
		edges edges
		want  string
	}{
		{"the first part of the ids", edges{{"s/a", "s/b"}}, "s"},
		{"a call to another server", edges{{"s/a", "t/a"}}, "s"},
		{"a call from another server", edges{{"r/a", "s/a"}, {"s/a", "s/b"}}, "s"},
		{"calls both ways have no one server", edges{{"s/a", "t/a"}, {"t/a", "s/a"}}, "s t"},
		{"two servers side by side", edges{{"t/a", "t/b"}, {"s/a", "s/b"}}, "s t"},
		{"a server's own node may be just its name", edges{{"s", "s/a"}}, "s"},
		{"ids of another scheme name none", edges{{"a", "b"}, {"c", "d"}}, ""},
		{"no edges", nil, ""},
	} {
		if got := Servers(c.edges, func(e recordtest.Edge) (from, to string) { return e[0], e[1] }); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

// FuzzSplit requires that cutting a record finds what decoding it does.
func FuzzSplit(f *testing.F) {
	for _, id := range []string{"s/a", "", `,{`, `"},{"from":"`, `],"declared_and_observed":[`, `]},"coverage":{`, `"window":`, `\`, "é\n"} {
		f.Add(id, id+",{")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, id := range []string{a, b} {
			if _, err := canonical.Encode(canonical.Object{"id": id}); err != nil {
				t.Skip()
			}
		}
		pair := func(class string) edges { return edges{{"1" + a, class + b}, {"2" + b, class + a}} }
		window := canonical.Object{"window": a, "classes": canonical.Object{"changed_sign": []any{b}}}
		data := recordtest.Record{Window: window, Changed: pair("3"), Agreed: pair("4"), Unused: pair("5"), Undeclared: pair("6")}.Bytes(t)
		var whole struct{ Classes connectome.Classes }
		if err := json.Unmarshal(data, &whole); err != nil {
			t.Fatal(err)
		}
		c := whole.Classes
		want := [classCount][]connectome.Entry{c.ChangedSign, c.DeclaredAndObserved, c.DeclaredNeverObserved, c.ObservedButUndeclared}
		var got [classCount][]connectome.Entry
		var reader Reader
		classes, windowText := Split(data)
		for _, n := range reader.Read(classes).Entries {
			e := reader.Entries.Values[n]
			l := reader.Labels.Values[e.Label]
			got[e.Class] = append(got[e.Class], connectome.Entry{
				From: l.From, To: l.To, Kind: connectome.EdgeKind(l.Kind), DeclaredSign: e.Signs.Declared, ObservedSign: e.Signs.Observed,
			})
		}
		wantWindow, _ := canonical.Encode(window)
		if diff := cmp.Diff(want, got); diff != "" || !slices.Equal(windowText, wantWindow) {
			t.Errorf("the window is %s\n%s", windowText, diff)
		}
	})
}
