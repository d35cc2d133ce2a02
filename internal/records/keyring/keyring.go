// Package keyring says who may sign what, and when.
//
// A keyring lists public keys, each with the days and the servers for which it may
// sign. A key may stand in several entries, and then one of them must allow all of
// a signature. A limit is never lifted for want of the fact that it tests:
//
//   - If the start of a record's window cannot be read, only an entry without
//     dates allows it.
//   - If a record has no one server, an entry must list all that it names.
//
// Two kinds of honest evidence have no such fact by nature. A graph has no window,
// and says nothing of any day, so only its server is tested. A quiet record has no
// edges, and says nothing of any server, so only its date is tested. A history,
// which goes on to count it for a server, then asks again.
package keyring

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/verifier"
)

// Code is that of a record whose signature holds, but is outside its key's limits.
const Code = "keyring"

// A Keyring holds the limits of its keys. A nil Keyring limits none.
type Keyring struct {
	limits  map[string][]Limit // by fingerprint, so that a second copy of a key has them too
	windows outline.Windows
	reader  outline.Reader
}

// A Limit is what one entry lets its key sign. What it leaves out is not limited.
type Limit struct {
	From    string   `json:"from,omitzero"` // a day in UTC, as 2026-01-31
	Until   string   `json:"until,omitzero"`
	Servers []string `json:"servers,omitzero"`
}

func (l Limit) isDated() bool { return l.From != "" || l.Until != "" }

// allows tests a day, unless that is "", and some servers.
func (l Limit) allows(day string, servers []string) bool {
	if day != "" && (day < l.From || l.Until != "" && day > l.Until) { // days sort as their text does
		return false
	}
	return l.Servers == nil || !slices.ContainsFunc(servers, func(s string) bool { return !slices.Contains(l.Servers, s) })
}

// String completes "The key may sign".
func (l Limit) String() string {
	words := "for any server"
	if l.Servers != nil {
		words = "for " + strings.Join(l.Servers, " and ")
	}
	if l.From != "" {
		words += " from " + l.From
	}
	if l.Until != "" {
		words += " until " + l.Until
	}
	return words
}

// Limits returns the entries of a key: none if it is not in the keyring.
func (k *Keyring) Limits(key *audit.Key) []Limit {
	if k == nil || key == nil {
		return nil
	}
	return k.limits[key.Fingerprint]
}

// Describe completes "The key may sign", for a key that is in the keyring.
func (k *Keyring) Describe(key *audit.Key) string {
	var entries []string
	for _, l := range k.Limits(key) {
		entries = append(entries, l.String())
	}
	return strings.Join(entries, ", or ")
}

// Check fails unless key may sign a record of these servers whose window has this start.
func (k *Keyring) Check(key *audit.Key, start time.Time, servers ...string) audit.Failure {
	return k.check(key, k.Limits(key), start.UTC().Format(time.DateOnly), servers)
}

func (k *Keyring) check(key *audit.Key, limits []Limit, day string, servers []string) audit.Failure {
	if k.Limits(key) == nil || slices.ContainsFunc(limits, func(l Limit) bool { return l.allows(day, servers) }) {
		return audit.Failure{}
	}
	var signed string
	if servers != nil {
		signed = " for " + cmp.Or(display.Clip(strings.Join(servers, " and "), 200), "a server with no name")
	}
	if day != "" {
		signed += " on " + day
	}
	return audit.Failure{Code: Code, Message: fmt.Sprintf("%s signs%s, but the keyring lets it sign only %s", key.File, signed, k.Describe(key))}
}

// maySign is the audit's Options.MaySign.
func (k *Keyring) maySign(r *audit.Result, record []byte, key *audit.Key) audit.Failure {
	limits := k.Limits(key)
	switch {
	case limits == nil:
		return audit.Failure{}
	case r.Kind == verifier.Graph:
		return k.check(key, limits, "", serversOfGraph(record))
	}
	classes, window := outline.Split(record)
	servers := k.reader.Read(classes).Servers
	start, err := k.windows.TimeAt(window, k.windows.StartAt)
	if err == nil {
		return k.Check(key, start, servers...)
	}
	if failure := k.check(key, limits, "", servers); !failure.OK() {
		return failure // whatever its date
	}
	if k.check(key, slices.DeleteFunc(slices.Clone(limits), Limit.isDated), "", servers).OK() {
		return audit.Failure{}
	}
	message := fmt.Sprintf("the keyring limits %s by date, and the record has none that can be read: %v", key.File, err)
	return audit.Failure{Code: audit.Unreadable, Message: message, Hint: outline.HintWindows}
}

// serversOfGraph goes by the edges, as for a record, or by the nodes if there are none.
func serversOfGraph(envelope []byte) []string {
	var graph struct {
		Nodes []struct{ ID string }
		Edges []outline.Label
	}
	json.Unmarshal(envelope, &graph) // the verifier has accepted it
	if len(graph.Edges) == 0 {
		for _, node := range graph.Nodes {
			graph.Edges = append(graph.Edges, outline.Label{From: node.ID, To: node.ID})
		}
	}
	return outline.Servers(graph.Edges, func(l outline.Label) (from, to string) { return l.From, l.To })
}
