package fuzz

import (
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
)

// Each row is a bug of one kind, as the requests that would show it.
func TestEveryKindIsAskedEarly(t *testing.T) {
	refusedAs := func(a protocol.Answer, code string) bool {
		return a.Refusal != nil && strings.HasSuffix(a.Refusal.Code, code)
	}
	ids := func(graph jsontree.Object) []string {
		return mapped(graph.Array("nodes"), func(node any) string {
			object, _ := node.(jsontree.Object)
			return object.Text("id")
		})
	}
	for _, c := range []struct {
		kind, claims string
		place        int // of that kind's cases in the schedule
		shows        func(protocol.Request, protocol.Answer) bool
	}{
		{"a fault among many members", "encode_value", 3, func(r protocol.Request, a protocol.Answer) bool {
			return len(r.Object("value")) > 256 && a.Refusal != nil
		}},
		{"duplicates far apart", "encode_graph v3", 3, func(r protocol.Request, a protocol.Answer) bool {
			all := ids(r.Object("graph"))
			if !refusedAs(a, "duplicate_node") {
				return false
			}
			first := slices.Index(all, a.Refusal.Subject[0])
			return slices.Index(all[first+1:], a.Refusal.Subject[0]) > 32
		}},
		{"an output of exactly 4,096 bytes", "diff v3", 7, func(_ protocol.Request, a protocol.Answer) bool { return len(a.Bytes) == 4096 }},
		{"a character across byte 8,192 of a record", "verify", 7, func(r protocol.Request, _ protocol.Answer) bool {
			return len(r.Text("bytes")) > 8192 && !utf8.RuneStart(r.Text("bytes")[8192])
		}},
		{"an end that differs from a node in its percent-encoding", "encode_graph v3", 11, func(r protocol.Request, a protocol.Answer) bool {
			return refusedAs(a, "dangling_edge") && strings.Contains(a.Refusal.Subject[0]+ids(r.Object("graph"))[0], "%2")
		}},
		{"ids with one CRC-32", "encode_graph v3", 1, func(r protocol.Request, a protocol.Answer) bool {
			sums := mapped(ids(r.Object("graph")), func(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) })
			return a.Refusal == nil && len(slices.Compact(slices.Sorted(slices.Values(sums)))) < len(sums)
		}},
		{"a word as an object", "verify strict_verify", 18, func(r protocol.Request, _ protocol.Answer) bool {
			return strings.Contains(r.Text("bytes"), `"kind":{"read":null}`)
		}},
		{"a syllable before the first jamo that is no final consonant", "encode_value", 18, func(_ protocol.Request, a protocol.Answer) bool {
			return regexp.MustCompile("[\uac00-\ud7a3]\u11c3").MatchString(a.Bytes)
		}},
		{"toJSON among members that are out of order", "encode_value", 18, func(r protocol.Request, _ protocol.Answer) bool {
			return strings.Contains(string(jsontree.Compact(r)), `"a":null,"toJSON":`)
		}},
		{"rows that have traded a member", "compare unordered strict_compare", 18, func(r protocol.Request, a protocol.Answer) bool {
			sorted := func(body string) []byte { return slices.Sorted(slices.Values([]byte(r.Text(body)))) }
			return len(a.Differences) > 0 && strings.Contains(r.Text("baseline"), `"t":[`) && slices.Equal(sorted("baseline"), sorted("candidate"))
		}},
	} {
		t.Run(c.kind, func(t *testing.T) {
			t.Parallel()
			for index := c.place; index < 2000; index += schedulePeriod {
				for _, request := range generated(t, protocol.Claims{Abilities: claiming(c.claims)}, index) {
					if c.shows(request, solved(request).Want) {
						return
					}
				}
			}
			t.Error("no such request is among the first 2,000 cases")
		})
	}
}

func TestALongRunOfRefusalsEndsInValidInput(t *testing.T) {
	const index = 2*schedulePeriod + 17
	for _, claims := range []string{"encode_value", "diff v3", "verify"} {
		requests := generated(t, protocol.Claims{Abilities: claiming(claims)}, index)
		if firstValid := slices.Index(mapped(requests, remembering(isRefused)), false); firstValid != longRun {
			t.Errorf("%s: the first valid request is number %d of %d", claims, firstValid, len(requests))
		}
	}
}

func TestProfilesNarrowTheCases(t *testing.T) {
	profiles, _ := profile.Parse([]string{"writer-v3", "graph-v1", "comparer-ordered"})
	var asked []string
	for index := range 40 {
		for _, r := range generated(t, protocol.AllClaims, index, profiles...) {
			asked = append(asked, r.Text("op")+" "+r.Text("arrays")+string(jsontree.Compact(r.Get("schema_version"))))
		}
	}
	if got, want := slices.Compact(slices.Sorted(slices.Values(asked))), []string{"compare orderednull", "diff 3", "encode_graph 1"}; !slices.Equal(got, want) {
		t.Errorf("asked %q, want %q", got, want)
	}
	if _, err := newScope(protocol.Claims{Abilities: claiming("diff v2")}, profiles[:1]); err == nil || !strings.Contains(err.Error(), "v3") {
		t.Errorf("an unclaimed profile gave %v", err)
	}
}
