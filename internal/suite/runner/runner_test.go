package runner

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// caseNamed returns a case that asks for the bytes of {"name": name}.
func caseNamed(name string, features ...string) suite.Case {
	v := &suite.Vector{
		Name: name, Rules: []string{"V7"}, Needs: features,
		Request: jsontree.Obj("op", protocol.EncodeValue, "value", jsontree.Obj("name", name)),
		Expect:  protocol.Answer{Bytes: fmt.Sprintf(`{"name":%q}`, name)},
	}
	return v.Case()
}

// configFor returns a run of the named cases against the reference, except that
// it gives wrong bytes where a name holds "bad", and none where it holds "hang".
func configFor(t *testing.T, names ...string) Config {
	config := Config{Corpus: &corpus.Corpus{}, Timeout: time.Minute, Jobs: 1}
	for _, name := range names {
		config.Corpus.Cases = append(config.Corpus.Cases, caseNamed(name))
		if strings.Contains(name, "hang") {
			config.Timeout = 300 * time.Millisecond
		}
	}
	config.Target = target.Func("fake", func(request []byte) []byte {
		if strings.Contains(string(request), "hang") {
			<-t.Context().Done()
		}
		return adapter.Answer([]byte(strings.Replace(string(request), "bad", "BAD", 1)))
	})
	return config
}

func run(t *testing.T, config Config) *result.Report {
	t.Helper()
	r, err := Run(context.Background(), config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// expect requires the verdict, and one problem for each phrase.
func expect(t *testing.T, r *result.Report, verdict result.Verdict, phrases ...string) {
	t.Helper()
	ok := r.Verdict == verdict && len(r.Problems) == len(phrases)
	for i, phrase := range phrases {
		ok = ok && strings.Contains(r.Problems[i], phrase)
	}
	if !ok {
		t.Errorf("got %s (%s) with %q, want %s with %q", r.Verdict, r.Summary, r.Problems, verdict, phrases)
	}
}

func TestFiveHangsInARowGiveUp(t *testing.T) {
	t.Parallel()
	r := run(t, configFor(t, "hang1", "hang2", "hang3", "hang4", "hang5", "ok"))
	expect(t, r, result.Incomplete, "given up: 5 cases in a row")
	if want := (result.Summary{Errored: 5, Skipped: 1}); r.Summary != want {
		t.Errorf("got %s, want %s", r.Summary, want)
	}
}

func TestAnAnswerEndsARowOfHangs(t *testing.T) {
	t.Parallel()
	expect(t, run(t, configFor(t, "hang1", "hang2", "hang3", "hang4", "ok", "hang5")), result.Failing)
}
