// Year makes the two deliveries that docs/auditing.md looks into: signed daily records
// from two servers, with faults that only show across records. The second repeats
// the last month of the first.
//
//	go run ./examples/year examples/year
//
// Its private keys come from the phrases below, so they prove nothing.
package main

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

var oldKey, newKey = keyOf("the old example key"), keyOf("the new example key")

func keyOf(phrase string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(phrase))
	return ed25519.NewKeyFromSeed(seed[:])
}

// A day is what one server did on one date, and how it was recorded.
type day struct {
	delivery, server   string
	date               time.Time
	version            int
	key                ed25519.PrivateKey
	declared, observed []edge
}

// An edge has ids without their server.
type edge struct {
	from, to string
	kind     connectome.EdgeKind
	sign     connectome.Sign
}

var (
	search    = edge{"server", "tool/search", connectome.Invoke, connectome.Allow}
	export    = edge{"tool/export", "resource/customers", connectome.Read, connectome.Allow}
	charge    = edge{"server", "tool/charge", connectome.Invoke, connectome.Allow}
	refund    = edge{"server", "tool/refund", connectome.Invoke, connectome.Hold}
	badRefund = edge{"server", "tool/refund", connectome.Invoke, connectome.Allow}
	wipe      = edge{"server", "tool/wipe", connectome.Invoke, connectome.Allow}
)

const ever = "9999-12-31"

// within reports whether d falls from one date to another, both included.
func (d day) within(first, last string) bool {
	date := d.date.Format(time.DateOnly)
	return first <= date && date <= last
}

// story returns the days that a server delivered for a date. It should be that one day.
func story(delivery, server string, date time.Time) []day {
	d := day{delivery: delivery, server: server, date: date, version: 3, key: newKey}
	if d.within("2025-01-01", "2025-06-30") {
		d.key = oldKey
	}
	if server == "shop" {
		return shop(d)
	}
	return billing(d)
}

func shop(d day) []day {
	d.declared, d.observed = []edge{search}, []edge{search}
	if d.within("2025-03-17", ever) {
		d.observed = append(d.observed, export)
	}
	if d.within("2025-05-01", ever) {
		d.declared = append(d.declared, export)
	}
	switch {
	case d.within("2025-03-10", "2025-03-16"): // a week was removed
		return nil
	case d.within("2025-09-15", "2025-09-19"): // the old key came back
		d.key = oldKey
	case d.within("2026-10-05", ever): // the observer stopped
		d.observed = nil
	}
	return []day{d}
}

func billing(d day) []day {
	d.declared, d.observed = []edge{charge, refund, wipe}, []edge{charge, refund}
	switch {
	case d.within("2025-04-09", "2025-04-09"): // a copy of the day before took its place
		d.date = d.date.AddDate(0, 0, -1)
	case d.within("2025-08-20", "2025-08-20"): // two records tell different stories
		other := d
		other.observed = []edge{charge, badRefund}
		return []day{d, other}
	case d.within("2025-10-06", "2025-10-19"): // an old release ran for two weeks
		d.version = 1
	case d.within("2025-12-24", "2025-12-24") && d.delivery == "2026.zip": // rewritten without its drift, and signed again
	case d.within("2025-11-24", "2025-12-31"):
		d.observed = []edge{charge, badRefund}
	}
	return []day{d}
}

func (d day) graph(provenance connectome.Provenance, edges []edge) connectome.Graph {
	g := connectome.Graph{Version: d.version}
	nodes := map[string]bool{}
	for _, e := range edges {
		g.Edges = append(g.Edges, connectome.Edge{From: d.server + "/" + e.from, To: d.server + "/" + e.to, Kind: e.kind, Provenance: provenance, Sign: e.sign})
		nodes[e.from], nodes[e.to] = true, true
	}
	for id := range nodes {
		kind, _, _ := strings.Cut(id, "/")
		g.Nodes = append(g.Nodes, connectome.Node{ID: d.server + "/" + id, Kind: connectome.NodeKind(kind), Level: connectome.LevelServer})
	}
	return g
}

// deliveries has the first day of each, which holds a year from then.
var deliveries = map[string]time.Time{
	"2025.zip": time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC),
	"2026.zip": time.Date(2025, 12, 1, 0, 0, 0, 0, time.UTC),
}

// archive returns a delivery's log for each server and month, and its signatures, by name.
func archive(delivery string) (map[string][]byte, error) {
	first := deliveries[delivery]
	files := map[string][]byte{}
	for _, server := range []string{"billing", "shop"} {
		for date := first; date.Before(first.AddDate(1, 0, 0)); date = date.AddDate(0, 0, 1) {
			name := server + "/" + date.Format("2006-01") + ".jsonl"
			for _, d := range story(delivery, server, date) {
				midnight := d.date.Format(time.DateOnly)
				window := canonical.Object{"started_at": midnight + "T00:00:00Z", "ended_at": midnight + "T23:59:59Z"}
				record, err := connectome.Diff(d.graph(connectome.Declared, d.declared), d.graph(connectome.Observed, d.observed), window, connectome.SHA256)
				if err != nil {
					return nil, err
				}
				files[name] = fmt.Appendf(files[name], "%s\n", record.Bytes)
				files[name+".sig"] = fmt.Appendf(files[name+".sig"], "%x\n", ed25519.Sign(d.key, record.Bytes))
			}
		}
	}
	return files, nil
}

func zipped(files map[string][]byte, made time.Time) ([]byte, error) {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: made})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := z.Close()
	return out.Bytes(), err
}

// write puts the deliveries and the two public keys in folder.
func write(folder string) error {
	for delivery := range deliveries {
		files, err := archive(delivery)
		if err != nil {
			return err
		}
		data, err := zipped(files, deliveries[delivery].AddDate(1, 0, 0))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, delivery), data, 0o666); err != nil {
			return err
		}
	}
	for name, key := range map[string]ed25519.PrivateKey{"old.pem": oldKey, "new.pem": newKey} {
		der, err := x509.MarshalPKIXPublicKey(key.Public())
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: year FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
