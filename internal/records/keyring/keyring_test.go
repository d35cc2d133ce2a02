package keyring

import (
	"crypto/ed25519"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

var private = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))

// delivery holds a keyring, one key in two files, and some bytes that it signed.
func delivery(keyring string, signed []byte) fstest.MapFS {
	key := &fstest.MapFile{Data: fmt.Appendf(nil, "%x", private.Public())}
	return fstest.MapFS{
		filepath.Join("keys", "ring.json"): {Data: []byte(keyring)}, filepath.Join("keys", "a.pub"): key, "copy.pub": key,
		"r.json": {Data: signed}, "r.json.sig": {Data: ed25519.Sign(private, signed)},
	}
}

var ringPath = filepath.Join("keys", "ring.json")

func TestLimits(t *testing.T) {
	record := func(start any, servers ...string) []byte {
		r := recordtest.Record{Window: canonical.Object{"started_at": start}}
		for _, server := range servers {
			r.Agreed = append(r.Agreed, recordtest.Edge{server + "/a", server + "/b"})
		}
		return r.Bytes(t)
	}
	graph := func(hasEdge bool) []byte {
		g := connectome.Graph{Version: 3, Nodes: []connectome.Node{{ID: "crm/a", Kind: connectome.Tool, Level: connectome.LevelServer}}}
		if hasEdge {
			g.Edges = []connectome.Edge{{From: "crm/a", To: "crm/a", Kind: connectome.Invoke, Provenance: connectome.Declared, Sign: connectome.Allow}}
		}
		envelope, err := connectome.Encode(g, connectome.SHA256)
		if err != nil {
			t.Fatal(err)
		}
		return envelope.Bytes
	}
	const (
		tenth, eleventh = "2026-01-10T23:59:59Z", "2026-01-11T00:00:00Z"
		until, from     = `"file":"a.pub","until":"2026-01-10"`, `"file":"a.pub","from":"2026-01-11"`
		any, shop, crm  = `"file":"a.pub"`, `,"servers":["shop"]`, `,"servers":["crm"]`
	)
	for _, c := range []struct {
		why, entries string
		signed       []byte
		want         string
	}{
		{"the last day is included", until, record(tenth, "shop"), ""},
		{"the next is not", until, record(eleventh, "shop"), Code},
		{"the first day is included", from, record(eleventh, "shop"), ""},
		{"the one before is not", from, record(tenth, "shop"), Code},
		{"days are in UTC", until, record("2026-01-10T23:30:00-01:00", "shop"), Code},
		{"its own server", any + shop, record(tenth, "shop"), ""},
		{"another server", any + shop, record(tenth, "crm"), Code},
		{"one of several servers is not enough", any + shop, record(tenth, "shop", "crm"), Code},
		{"all of several are", any + `,"servers":["crm","shop"]`, record(tenth, "shop", "crm"), ""},
		{"a second entry", until + shop + "},{" + from + crm, record(eleventh, "crm"), ""},
		{"entries do not mix", until + shop + "},{" + from + crm, record(eleventh, "shop"), Code},
		{"the same key in another file", until + `},{"file":"../copy.pub","from":"2026-01-11"`, record(eleventh, "shop"), ""},
		{"no readable start", until, record("soon", "shop"), audit.Unreadable},
		{"no readable start, and no dates", any + shop, record("soon", "shop"), ""},
		{"no readable start, and dates for its server", until + shop + "},{" + any + crm, record(7, "shop"), audit.Unreadable},
		{"no readable start, and another server", until + shop, record("soon", "crm"), Code},
		{"a quiet record names no server", until + shop, record(tenth), ""},
		{"but it has a date", until + shop, record(eleventh), Code},
		{"a graph has no date", until + crm, graph(true), ""},
		{"but it has a server", any + shop, graph(true), Code},
		{"even without edges", any + shop, graph(false), Code},
	} {
		// The key is also given on its own, which must lift no limit.
		o := audit.Options{FS: delivery(`{"format":1,"keys":[{`+c.entries+`}]}`, c.signed), Paths: []string{"r.json"}, Keys: []string{"copy.pub"}, Jobs: 1, MaxBytes: 1 << 20}
		if _, err := Use(&o, ringPath, outline.Windows{}); err != nil {
			t.Fatalf("%s: %v", c.why, err)
		}
		a, err := audit.New(o)
		if err != nil {
			t.Fatal(err)
		}
		var got []audit.Failure
		_, err = a.Run(t.Context(), func(r *audit.Result) error { got = append(got, r.Failure); return nil })
		if a.Close(); err != nil || len(got) != 1 || got[0].Code != c.want {
			t.Errorf("%s: got %+v (%v), want %q", c.why, got, err, c.want)
		}
	}
}

func TestASlipLiftsNoLimit(t *testing.T) {
	const sound = `{"format":1,"keys":[{"file":"a.pub","from":"2026-01-01","until":"2026-01-10","servers":["shop"]}]}`
	for _, c := range []struct{ old, new, want string }{
		{`{"format"`, "\ufeff" + `{"$schema":"keyring.schema.json",` + "\r\n" + `"format"`, ""},
		{`"until"`, `"untill"`, `did you mean "until"`},
		{`"until"`, `"Until"`, `unknown member "Until"`},
		{`"until"`, `"from"`, "duplicate"},
		{`]}]}`, `]}],"until":"2026-01-10"}`, `unknown member "until"`},
		{`"2026-01-10"`, `null`, `"until" must be a day`},
		{`"2026-01-10"`, `""`, `"until" must be a day`},
		{`2026-01-10`, `2026-1-10`, `"until" must be a day`},
		{`2026-01-10`, `2026-02-30`, `"until" must be a day`},
		{`2026-01-10`, `2025-01-10`, `"from" is after "until"`},
		{`["shop"]`, `[]`, `"servers" must list`},
		{`["shop"]`, `"shop"`, `"servers" must list`},
		{`["shop"]`, `[1]`, `"servers" must list`},
		{`"file":"a.pub",`, ``, `entry 1: it must be an object whose "file"`},
		{`a.pub`, `b.pub`, `b.pub`},
		{`"format":1`, `"format":2`, `"format": 1`},
		{sound, `{"format":1,"keys":[]}`, "at least one key"},
		{sound, sound + sound, "as a keyring"},
		{sound, ``, "as a keyring"},
	} {
		_, err := Use(&audit.Options{FS: delivery(strings.Replace(sound, c.old, c.new, 1), nil)}, ringPath, outline.Windows{})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}
