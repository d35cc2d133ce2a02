package shrink

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/verifier"
)

// shrinkRecord shrinks a request to verify.
func (s *shrinker) shrinkRecord() {
	withRecord := rehasher(s.best.Request)
	held := func() string { return heldBytes(s.best.Request) }
	keepAsIs := func(text string) bool { return s.keep(withRecord(text)) }
	// The lists are cut out of the text, which may be misspelt on purpose. Entries can only go if the counts follow them.
	for _, name := range slices.Concat(classify.Classes, []string{"edges", "nodes"}) {
		before, rest, found := strings.Cut(held(), `"`+name+`":[`)
		if !found {
			continue
		}
		record := parsed(held())
		_, entries, after := splitContainer("[" + rest)
		dropRuns(s.reducer, entries, func(entries []string) bool {
			text := before + `"` + name + `":[` + strings.Join(entries, ",") + after
			if coverage := record.Object("coverage"); coverage != nil {
				text = strings.Replace(text, string(jsontree.Compact(coverage)), string(jsontree.Compact(Recount(record, parsed(text)).Get("coverage"))), 1)
			}
			return keepAsIs(text)
		})
	}
	s.shrinkPrefixes(parsed(held()))
	s.jsonText(held(), keepAsIs)
	if record := parsed(held()); string(jsontree.Compact(record)) == held() {
		s.repeatedStrings(record, func(v any) bool { return keepAsIs(string(jsontree.Compact(v))) })
	}
}

func heldBytes(request protocol.Request) string {
	held, _ := protocol.ReadBytes(request.Get("bytes"))
	return held
}

// parsed returns the object that text spells, or nil.
func parsed(text string) jsontree.Object {
	object, _ := classify.Body(text).(jsontree.Object)
	return object
}

// rehasher returns a function that puts another record into a request to verify,
// with a hash that is right, or wrong as the claimed one is.
func rehasher(request protocol.Request) func(string) protocol.Request {
	held, claimed := heldBytes(request), request.Text("hash")
	right := func(text string) string { return VerifyRequest(text).Text("hash") }
	same := display.FirstDifference(right(held), claimed)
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
		ways = append(ways, func(text string) string { return Digest(algorithm, text) })
	}
	rehash := func(text string) string { // another end
		hash := right(text)
		return hash[:min(same, len(hash))] + claimed[same:]
	}
	if i := slices.IndexFunc(ways, func(way func(string) string) bool { return way(held) == claimed }); i >= 0 {
		rehash = ways[i]
	}
	return func(text string) protocol.Request {
		return request.With("bytes", protocol.Text(text)).With("hash", rehash(text))
	}
}

// Digest returns the hash of some bytes, or "" if H2 has no such algorithm.
func Digest(algorithm, held string) string {
	h := versions.NewHash(algorithm)
	if h == nil {
		return ""
	}
	h.Write([]byte(held))
	return hex.EncodeToString(h.Sum(nil))
}

// VerifyRequest claims the right hash for the bytes, so that the rules after A4 are reached.
func VerifyRequest(held string) protocol.Request {
	info, _ := verifier.Check([]byte(held))
	if info.Hash == "" {
		info.Hash = Digest(versions.DefaultAlgorithm, held)
	}
	return jsontree.Obj("op", protocol.Verify, "bytes", protocol.Text(held), "hash", info.Hash)
}

// A tally holds the numbers of labels that three counts must equal (A10).
type tally struct{ declared, observed, both int }

func tallyOf(record jsontree.Object) tally {
	length := func(class string) int { return len(record.Object("classes").Array(class)) }
	both := length("declared_and_observed") + length("changed_sign")
	return tally{both + length("declared_never_observed"), both + length("observed_but_undeclared"), both}
}

// Recount moves the counts of a changed record as far as its classes have
// moved, so that they stay as right, or as wrong, as they were before.
func Recount(before, after jsontree.Object) jsontree.Object {
	coverage, was, is := after.Object("coverage"), tallyOf(before), tallyOf(after)
	if coverage == nil || was == is {
		return after
	}
	for _, c := range []struct {
		name    string
		was, is int
	}{
		{"declared_edges", was.declared, is.declared}, {"declared_endpoint_covered", was.declared, is.declared},
		{"observed_edges", was.observed, is.observed}, {"observed_endpoint_declared", was.observed, is.observed},
		{"declared_and_observed", was.both, is.both},
		{"declared_sign_only", was.both, min(was.both, is.both)}, {"observed_sign_only", was.both, min(was.both, is.both)},
	} {
		if n, ok := coverage.Int(c.name); ok && n >= 0 && n <= 2*c.was+1 {
			coverage = coverage.With(c.name, jsontree.Int(max(n+c.is-c.was, 0)))
		}
	}
	return after.With("coverage", coverage)
}
