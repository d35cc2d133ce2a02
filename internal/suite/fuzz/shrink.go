package fuzz

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
	"github.com/conform/conform/internal/versions"
)

// Shrinking has a budget, counted in bytes of the requests that it considers,
// so that it ends in the same place on every machine. Only a very slow target
// meets the limit of time.
const (
	budget       = 48 << 20
	costOfAsking = budget / 4000
	costOfError  = budget / 150 // the target may have to be started again
	costOfHang   = budget / 6
	longestTime  = time.Minute
)

// A shrinker looks for the smallest request that a target gets wrong in one way.
type shrinker struct {
	reducer
	ctx    context.Context
	target suite.Asker
	way    way
	best   trial
	text   string // the best request's measure
	left   int
}

func shrink(ctx context.Context, asker suite.Asker, first trial) trial {
	deadline := time.Now().Add(longestTime)
	s := &shrinker{ctx: ctx, target: asker, way: first.way(), best: first, text: measure(first.request), left: budget}
	s.spent = func() bool { return s.left <= 0 || ctx.Err() != nil || time.Now().After(deadline) }
	s.documents = s.way.op == protocol.Compare
	for before := ""; before != s.text && !s.spent(); {
		before = s.text
		s.keep(s.best.request.Without("comment"))
		switch s.way.op {
		case protocol.Verify:
			s.shrinkRecord()
		case protocol.Compare:
			s.shrinkBodies()
		default:
			s.shrinkArguments()
		}
	}
	return s.best
}

var fillEmpty = strings.NewReplacer(`\"\"`, `\"zz\"`, `""`, `"zz"`)

// measure returns the text by which requests are ranked. An empty string ranks
// after a letter, since left in a request it would seem to matter.
func measure(request protocol.Request) string {
	return fillEmpty.Replace(string(jsontree.ASCII(request)))
}

// keep makes a request the best one if it is smaller, askable, and wrong in the same way.
func (s *shrinker) keep(request protocol.Request) bool {
	if s.spent() {
		return false
	}
	text := measure(request)
	s.left -= len(text)
	if cmp.Or(cmp.Compare(len(text), len(s.text)), cmp.Compare(text, s.text)) >= 0 {
		return false
	}
	want, err := adapter.Solve(request)
	if err != nil || codeOf(want) != s.way.want || !askable(request, s.target.Claims().Abilities) {
		return false
	}
	t := try(s.ctx, s.target, request, want)
	switch {
	case errors.Is(t.err, target.ErrLost):
		s.left = 0
		return false
	case errors.Is(t.err, target.ErrTimeout):
		s.left -= costOfHang
	case t.err != nil:
		s.left -= costOfError
	default:
		s.left -= costOfAsking + len(text)
	}
	if s.ctx.Err() != nil || t.way() != s.way {
		return false
	}
	s.best, s.text = t, text
	return true
}

// keepAs returns keep for one member of the best request.
func (s *shrinker) keepAs(member string) func(any) bool {
	return func(v any) bool { return s.keep(s.best.request.With(member, v)) }
}

func (s *shrinker) shrinkArguments() {
	s.keep(s.best.request.Without("algorithm"))
	s.keep(renamed(s.best.request, nfc.String).(jsontree.Object)) // both graphs then spell an id alike
	members := []string{"options", "observed", "declared", "graph", "value"}
	// The lists go first, since they are most of a request.
	for _, member := range members {
		s.keepAs(member)(jsontree.Obj("window", jsontree.Obj()))
		for _, list := range []string{"edges", "nodes"} {
			graph := s.best.request.Object(member)
			dropRuns(s.reducer, graph.Array(list), func(elements []any) bool { return s.keepAs(member)(graph.With(list, elements)) })
		}
	}
	for _, member := range members {
		if v, has := s.best.request.Lookup(member); has {
			s.value(v, s.keepAs(member))
		}
	}
	op := s.best.request.Get("op")
	s.linked(s.best.request.Without("op"), func(v any) bool { return s.keep(append(jsontree.Obj("op", op), v.(jsontree.Object)...)) })
}

func (s *shrinker) shrinkRecord() {
	held := func() string {
		held, _ := protocol.ReadBytes(s.best.request.Get("bytes"))
		return held
	}
	rehash := rehasher(held(), s.best.request.Text("hash"))
	keepAsIs := func(text string) bool {
		return s.keep(s.best.request.With("bytes", protocol.Text(text)).With("hash", rehash(text)))
	}
	// Entries can only go if the counts follow them.
	if record := parsedExactly(held()); record.Object("classes") != nil {
		for _, name := range record.Object("classes").Names() {
			record := parsedExactly(held())
			classes := record.Object("classes")
			dropRuns(s.reducer, classes.Array(name), func(entries []any) bool {
				return keepAsIs(string(jsontree.Compact(recount(record, record.With("classes", classes.With(name, entries))))))
			})
		}
	}
	s.jsonText(held(), keepAsIs)
	if record := parsedExactly(held()); record != nil {
		s.linked(record, func(v any) bool { return keepAsIs(string(jsontree.Compact(v))) })
	}
}

// parsedExactly returns the object that text spells, if writing it gives the text back.
func parsedExactly(text string) jsontree.Object {
	tree, _ := jsontree.ParseLoose([]byte(text))
	if object, _ := tree.(jsontree.Object); string(jsontree.Compact(object)) == text {
		return object
	}
	return nil
}

// rehasher returns what gives other bytes a hash that is right, or wrong as the claimed one is.
func rehasher(held, claimed string) func(string) string {
	right := func(text string) string { return verifyRequest(text).Text("hash") }
	was, same := right(held), 0
	for same < min(len(was), len(claimed)) && was[same] == claimed[same] {
		same++
	}
	ways := []func(string) string{
		right,
		func(text string) string { return right(strings.TrimSpace(text)) },
		func(text string) string { // another digit
			hash := []byte(right(text))
			if same < min(len(hash), len(claimed)) {
				hash[same] = claimed[same]
			}
			return string(hash)
		},
	}
	for _, algorithm := range versions.Algorithms {
		ways = append(ways, func(text string) string { return digest(algorithm, text) })
	}
	if i := slices.IndexFunc(ways, func(way func(string) string) bool { return way(held) == claimed }); i >= 0 {
		return ways[i]
	}
	return func(text string) string { // another end
		hash := right(text)
		return hash[:min(same, len(hash))] + claimed[same:]
	}
}

func (s *shrinker) shrinkBodies() {
	dropRuns(s.reducer, s.best.request.Array("ignore"), func(paths []any) bool { return s.keepAs("ignore")(paths) })
	for s.enterBodies() {
	}
	// What the bodies share often has to go from both at once.
	if b, c := s.best.request.Text("baseline"), s.best.request.Text("candidate"); b == c {
		s.jsonText(b, func(text string) bool { return s.keepBodies(text, text) })
	}
	for _, member := range []string{"baseline", "candidate"} {
		s.jsonText(s.best.request.Text(member), func(text string) bool { return s.keepAs(member)(text) })
	}
	s.dropShared()
}

func (s *shrinker) keepBodies(baseline, candidate string) bool {
	return s.keep(s.best.request.With("baseline", baseline).With("candidate", candidate))
}

// enterBodies replaces both bodies with a part of each, and reports whether it could.
func (s *shrinker) enterBodies() bool {
	const most = 12
	baselines, candidates := bodyParts(s.best.request.Text("baseline")), bodyParts(s.best.request.Text("candidate"))
	for _, b := range baselines[:min(len(baselines), most)] {
		for _, c := range candidates[:min(len(candidates), most)] {
			if s.keepBodies(b, c) {
				return true
			}
		}
	}
	return false
}

// bodyParts returns the text of a body's members or elements, or the content of a string.
func bodyParts(text string) (parts []string) {
	tree, _ := jsontree.ParseLoose([]byte(text))
	if content, isString := tree.(string); isString && utf8.ValidString(content) {
		return []string{content}
	}
	for _, child := range children(tree) {
		parts = append(parts, string(jsontree.Compact(child)))
	}
	return parts
}

// dropShared drops runs of characters from the baseline, and the same text from the candidate and the paths.
func (s *shrinker) dropShared() {
	const longestBody = 400
	for run := 16; run > 0 && len(s.text) < 2*longestBody; run-- {
		for at := 0; at+run <= len(s.best.request.Text("baseline")) && !s.spent(); at++ {
			request := s.best.request
			shared := request.Text("baseline")[at : at+run]
			if !utf8.ValidString(shared) || !strings.Contains(request.Text("candidate"), shared) {
				continue
			}
			drop := func(text string) string { return strings.ReplaceAll(text, shared, "") }
			s.keep(request.With("baseline", drop(request.Text("baseline"))).With("candidate", drop(request.Text("candidate"))).
				With("ignore", renamed(request.Get("ignore"), drop)))
		}
	}
}
