package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// A scope is what a run may ask. With a seed, it decides every case.
type scope struct {
	claims protocol.Claims
	// parts are the claims, split by operation or by profile. The cases go to each in turn.
	parts []part
	asIs  bool // the target is a program without an adapter
}

type part struct {
	name               string
	protocol.Abilities // with one op
}

// newScope fails if a profile is not claimed, or if nothing is.
func newScope(claims protocol.Claims, profiles []profile.Profile) (scope, error) {
	s := scope{claims: claims}
	for _, p := range profiles {
		if unclaimed := p.Unclaimed(claims); len(unclaimed) > 0 {
			return s, fmt.Errorf("the profile %s needs what the target does not claim: %s", p.Name, strings.Join(unclaimed, ", "))
		}
		narrowed := protocol.Abilities{Ops: p.Needs.Ops, Versions: p.Needs.Versions}
		if narrowed.Versions == nil {
			narrowed.Versions = claims.Versions
		}
		narrowed.Features = slices.DeleteFunc(slices.Clone(claims.Features), func(feature string) bool {
			return !p.Covers(protocol.Abilities{Ops: p.Needs.Ops, Versions: p.Needs.Versions, Features: []string{feature}})
		})
		s.parts = append(s.parts, part{p.Name, narrowed})
	}
	if len(profiles) == 0 {
		for _, op := range usableOps(claims.Abilities) {
			s.parts = append(s.parts, part{op, protocol.Abilities{Ops: []string{op}, Versions: claims.Versions, Features: claims.Features}})
		}
	}
	if len(s.parts) == 0 || len(claims.Digests()) == 0 {
		return s, ErrNothingClaimed
	}
	return s, nil
}

// usableOps lists the claimed operations that have the version or the engine that they need.
func usableOps(claims protocol.Abilities) []string {
	return slices.DeleteFunc(slices.Clone(claims.Ops), func(op string) bool {
		return (op == protocol.EncodeGraph || op == protocol.Diff) && len(claims.Versions) == 0 ||
			op == protocol.Compare && len(engines(claims)) == 0
	})
}

func engines(claims protocol.Abilities) []string {
	return slices.DeleteFunc([]string{protocol.Ordered, protocol.Unordered}, func(engine string) bool { return !claims.Has(engine) })
}

// A kind makes the requests of a case. Turn counts the cases of that kind that
// the same part has had, so that a kind can go through a table.
type kind func(g *generator, turn int) []protocol.Request

// schedule gives each kind its places among every 20 cases. The other places are for ordinary requests.
var schedule = []struct {
	places []int
	draft  kind
}{
	{[]int{1, 11}, (*generator).equality},
	{[]int{3, 13}, (*generator).inflation},
	{[]int{5, 15}, (*generator).ofOneSize},
	{[]int{9, 19}, (*generator).sweep},
	{[]int{7}, (*generator).boundary},
	{[]int{17}, (*generator).sequence},
	{[]int{18}, oneOf((*generator).confusedTypes, (*generator).nfcEdges, (*generator).confusedTypes, (*generator).disordered)},
}

const (
	schedulePeriod = 20
	// Requests of megabytes take seconds, so DefaultCases have only two.
	hugeEvery = 2500
	// A kind gets draftsOfKind tries to make a case that can be asked, and then an ordinary request takes its place.
	draftsOfKind = 4
	// After draftsThatMustFit, the target's max_request_bytes is too low to be met, and the case is left to be skipped.
	draftsThatMustFit = 30
)

// oneOf returns a kind that is each of some others in turn.
func oneOf(kinds ...kind) kind {
	return func(g *generator, turn int) []protocol.Request { return inTurn(kinds, turn)(g, turn/len(kinds)) }
}

// weights share the ordinary cases out by how many ways each operation has to go
// wrong. Values are written by encode_graph and diff too.
var weights = map[string]int{protocol.EncodeValue: 2, protocol.EncodeGraph: 3, protocol.Diff: 5, protocol.Verify: 7, protocol.Compare: 5}

// plan returns the kind of a case, the part that it is for, and its turn.
func (s scope) plan(random *rand.Rand, index int) (kind, part, int) {
	if index%hugeEvery == hugeEvery-4 {
		return (*generator).pastSixteenBits, s.parts[random.IntN(len(s.parts))], 0
	}
	for _, entry := range schedule {
		if nth := slices.Index(entry.places, index%schedulePeriod); nth >= 0 {
			earlier := index/schedulePeriod*len(entry.places) + nth
			return entry.draft, inTurn(s.parts, earlier), earlier / len(s.parts)
		}
	}
	var weighted []part
	for _, p := range s.parts {
		weighted = append(weighted, slices.Repeat([]part{p}, weights[p.Ops[0]])...)
	}
	return (*generator).ordinary, weighted[random.IntN(len(weighted))], 0
}

// generate returns the requests of one case, which go to one process in their
// order, and the name of its part. It depends on the scope and its arguments alone.
func (s scope) generate(seed uint64, index int) (requests []protocol.Request, partName string) {
	random := rand.New(rand.NewPCG(seed, uint64(index)))
	draft, p, turn := s.plan(random, index)
	claims := s.claims
	claims.Abilities = p.Abilities
	for drafts := 0; len(requests) == 0; drafts++ {
		if drafts == draftsOfKind {
			draft = (*generator).ordinary
		}
		requests = slices.DeleteFunc(draft(newGenerator(random, claims, s.asIs), turn), remembering(func(request protocol.Request) bool {
			return drafts < draftsThatMustFit && !s.fits(request) || !shrink.Askable(request, p.Abilities)
		}))
	}
	return requests, p.name
}

// remembering calls f only once for a request that a case holds many times.
func remembering[T any](f func(protocol.Request) T) func(protocol.Request) T {
	results := map[*jsontree.Member]T{} // by the request's address
	return func(request protocol.Request) T {
		result, known := results[&request[0]]
		if !known {
			result = f(request)
			results[&request[0]] = result
		}
		return result
	}
}

// fits reports whether a request is within max_request_bytes, whichever id it gets.
func (s scope) fits(request protocol.Request) bool {
	const longID = 1 << 30
	return s.claims.MaxRequestBytes == 0 || len(protocol.Message(jsontree.Int(longID), request)) <= s.claims.MaxRequestBytes
}

// Generate returns the last request of one case of a seed. The claims must leave an operation to fuzz.
func Generate(seed uint64, index int, claims protocol.Abilities) protocol.Request {
	s, _ := newScope(protocol.Claims{Abilities: claims}, nil)
	requests, _ := s.generate(seed, index)
	return requests[len(requests)-1]
}

func single(request protocol.Request) []protocol.Request { return []protocol.Request{request} }

// ordinary returns two small requests, valid or not. They share their fragments of text.
func (g *generator) ordinary(int) []protocol.Request { return several(2, g.smallRequest) }

func (g *generator) smallRequest() protocol.Request {
	var request protocol.Request
	switch g.op {
	case protocol.EncodeValue:
		request = g.encodeValue()
	case protocol.EncodeGraph:
		request = g.perhapsFaulty(g.encodeGraph)
	case protocol.Diff:
		request = g.perhapsFaulty(g.diff)
	case protocol.Verify:
		request = g.verify()
	default:
		request = g.compare()
	}
	if g.oneIn(50) && !g.asIs {
		request = request.With("comment", g.word())
	}
	return request
}
