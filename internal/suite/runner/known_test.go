package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

const header = "# conform known failures, format 2\n"

func known(t *testing.T, text string) *Known {
	t.Helper()
	k, err := ParseKnown("known.txt", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestKnownFailures(t *testing.T) {
	for _, tt := range []struct {
		why, file string
		verdict   result.Verdict
		problems  []string
	}{
		{"names and globs excuse", "a/bad  # ours\r\n\r\n b/*\r\n", result.Partial, nil},
		{"a failure that is not listed counts", "a/bad", result.Failing, nil},
		{"a case that passes is stale", "*bad\na/ok", result.Failing, []string{"known.txt:2: a/ok is a known failure but passes now"}},
		{"so is a glob that covers one", "*", result.Failing, []string{"covers 1 case passing now"}},
		{"and a name that no case has", "*bad\ngone", result.Failing, []string{"gone matches no case"}},
		{"format 1 has no words after a name", "*bad\na/bad wrong bytes", result.Failing, []string{"a/bad wrong bytes matches no case"}},
		{"a case may fail as is said", header + "*bad  wrong bytes", result.Partial, nil},
		{"but in no other way", header + "*bad  hangs", result.Failing, []string{`a/bad fails in another way: it is listed as "hangs", and is now "wrong bytes [`}},
		{"nor with other wrong bytes", header + "a/bad wrong bytes [00000000]\nb/bad", result.Failing, []string{"a/bad fails in another way"}},
		{"a loose glob does not undo that", header + "*bad\na/bad hangs", result.Failing, []string{"a/bad fails in another way"}},
		{"half a word is no way to fail", header + "*bad  wrong by", result.Failing, []string{"another way"}},
		{"a recorded claim must be kept", header + "# conform claims: diff sha256 v9\n*bad", result.Failing, []string{"has dropped: v9;"}},
	} {
		t.Run(tt.why, func(t *testing.T) {
			config := configFor(t, "a/bad", "a/ok", "b/bad")
			config.Known = known(t, tt.file)
			expect(t, run(t, config), tt.verdict, tt.problems...)
		})
	}
}

func TestKnownFilesThatCannotBeRead(t *testing.T) {
	for text, phrase := range map[string]string{
		"# conform known failures, format 3":       "format 3",
		header + "# conform suite: two":            "known.txt:2: suite must be a whole number",
		"# conform suite: 1\n# conform suite: 2":   "known.txt:2: suite is given twice",
		header + "# conform max_request_bytes: -1": "above zero",
	} {
		if _, err := ParseKnown("known.txt", []byte(text)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q: got %v, want %q", text, err, phrase)
		}
	}
}

func TestPin(t *testing.T) {
	for text, want := range map[string]int{"": 1, "a/bad": 1, header: 0, header + "# conform suite: 1": 1, "# conform suite: 2": 0} {
		if got, notes, err := known(t, text).Pin(); got != want || err != nil || (notes != nil) != (want != 0) {
			t.Errorf("%q: got suite %d, %q, %v; want %d", text, got, notes, err, want)
		}
	}
	if _, _, err := known(t, "# conform suite: 99").Pin(); err == nil {
		t.Error("a suite from the future is taken for another")
	}
}

func TestTheLimitOnRequestsMayOnlyRise(t *testing.T) {
	const noLimit, limit = header + "# conform claims: diff\n", header + "# conform claims: diff\n# conform max_request_bytes: 500"
	for _, tt := range []struct {
		file            string
		stated, refused int
		dropped         bool
	}{
		{noLimit, 0, 0, false}, {noLimit, 1 << 30, 0, true}, {noLimit, 0, 1 << 21, true},
		{limit, 0, 0, false}, {limit, 500, 0, false}, {limit, 499, 0, true}, {limit, 0, 501, false}, {limit, 900, 500, true},
		{"format-1", 100, 0, false},
	} {
		now := result.Target{Ops: []string{protocol.Diff}, MaxRequestBytes: tt.stated, RefusedRequestBytes: tt.refused}
		if problems := known(t, tt.file).dropped(now); (problems != nil) != tt.dropped {
			t.Errorf("%+v: %q", tt, problems)
		}
	}
}

func TestAFilteredUpdateKeepsAServicesLimit(t *testing.T) {
	for filter, want := range map[string]int{"": 0, "--rule": 500} {
		k := known(t, "# conform max_request_bytes: 500")
		k.update(&result.Report{Target: result.Target{Transport: "http"}, Filters: strings.Fields(filter)}, nil)
		if k.maxRequest != want {
			t.Errorf("with the filter %q, the limit is %d", filter, k.maxRequest)
		}
	}
}

func TestUpdate(t *testing.T) {
	const settings = header + "# conform claims: encode_value sha256 sha384 sha512\n"
	const a, b = "a/bad  wrong bytes [00122615]", "b/bad  wrong bytes [1f8826ac]"
	for _, tt := range []struct{ why, skip, before, after string }{
		{"a new file", "", "", a + "\n" + b + "\n"},
		{"a name learns how it fails, in place", "", header + "b/bad # ours\n\na/bad hangs", b + "  # ours\n\n" + a + "\n"},
		{"stale lines go, and their comments stay", "", header + "a/ok  # soon\ngone", "# soon\n" + a + "\n" + b + "\n"},
		{"a glob gives way to its cases", "", header + "*  # all", "# all\n" + a + "\n" + b + "\n"},
		{"unless it says how they fail", "", header + "*bad wrong bytes", "*bad wrong bytes\n"},
		{"what was filtered out is kept", "b/*", header + "*bad", a + "\nb/bad\n"},
		{"but not what is unclaimed too", "unclaimed/*", header + "*bad", a + "\n" + b + "\n"},
		{"with its own line, if it has one", "b/*", header + "*bad\nb/bad hangs", a + "\nb/bad hangs\n"},
		{"a case gets one line", "", header + "a/bad\na/bad # again\n*bad", a + "\n# again\n" + b + "\n"},
	} {
		t.Run(tt.why, func(t *testing.T) {
			config := configFor(t, "a/bad", "a/ok", "b/bad")
			config.Corpus.Cases = append(config.Corpus.Cases, caseNamed("unclaimed/bad", protocol.Float))
			config.Target = config.Target.Claiming(protocol.Abilities{Ops: []string{protocol.EncodeValue}})
			config.Filter.Skip, config.Known, config.UpdateKnown = strings.Fields(tt.skip), known(t, tt.before), true
			expect(t, run(t, config), result.Partial)
			written := string(config.Known.Bytes())
			if diff := cmp.Diff(settings+tt.after, strings.Replace(written, "# conform suite: 1\n", "", 1)); diff != "" {
				t.Error(diff)
			}
			config.Known, config.UpdateKnown = known(t, written), false
			expect(t, run(t, config), result.Partial)
		})
	}
}

// Users' files hold these texts, so they must never change.
func TestHowACaseFails(t *testing.T) {
	request := jsontree.Obj("op", protocol.Compare)
	refusal := func(code string) protocol.Answer { return protocol.Answer{Refusal: &protocol.Refusal{Code: code}} }
	paths := func(paths ...string) protocol.Answer { return protocol.Answer{Differences: paths} }
	wrong := func(want, got protocol.Answer) suite.Verdict {
		return suite.Verdict{Failure: "wrong", Exchanges: []suite.Exchange{{Request: request, Want: &want, Got: got}}}
	}
	for _, tt := range []struct {
		suite.Verdict
		want string
	}{
		{suite.Verdict{}, ""},
		{suite.Verdict{Err: fmt.Errorf("after 3s: %w", target.ErrTimeout), Probe: 7}, "hangs at probe 7"},
		{suite.Verdict{Err: protocol.ReadError(jsontree.Obj("error", "pid 12"))}, "reports an error"},
		{suite.Verdict{Err: errors.New("exit status 3")}, "gives no answer"},
		{wrong(refusal("a"), paths()), "accepts"},
		{wrong(paths(), refusal("a")), "refuses"},
		{wrong(refusal("a"), refusal("b")), "wrong code [2e3c3eb1]"},
		{wrong(paths(), paths("$.a", "$.b")), "wrong paths [85b7c847]"},
		{wrong(paths(), paths("$.b", "$.a")), "wrong paths [85b7c847]"},
	} {
		if got := describeFailure(tt.Verdict, protocol.Everything); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestListedHangsDoNotGiveUp(t *testing.T) {
	for file, verdict := range map[string]result.Verdict{
		"hang*": result.Partial, header + "hang*  hangs": result.Partial, header + "hang*  accepts": result.Incomplete,
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			config := configFor(t, "hang1", "hang2", "hang3", "hang4", "hang5", "hang6")
			config.Known = known(t, file)
			if r := run(t, config); r.Verdict != verdict {
				t.Errorf("got %s with %q, want %s", r.Verdict, r.Problems, verdict)
			}
		})
	}
}

func TestASlowRestartAfterAListedHangIsTriedAgain(t *testing.T) {
	for failedStarts, verdict := range map[int]result.Verdict{maxRestarts - 1: result.Partial, maxRestarts: result.Incomplete} {
		config := configFor(t, "hang", "next")
		config.Known = known(t, "hang")
		config.Corpus.Cases[1].Run = func(context.Context, suite.Asker) (v suite.Verdict) {
			if failedStarts > 0 {
				failedStarts--
				v.Err = target.ErrLost
			}
			return v
		}
		if r := run(t, config); r.Verdict != verdict {
			t.Errorf("got %s with %q, want %s", r.Verdict, r.Problems, verdict)
		}
	}
}

// What an update writes reads back as the same file.
func FuzzParseKnown(f *testing.F) {
	f.Add("a/*  # ours\r\n\r\nb")
	f.Add("gone  # conform suite: old\nlost  # conform known failures, format 9")
	f.Add(header + "# conform suite: 1\n# conform claims: diff, v3\n# conform max_request_bytes: 9\na/b  wrong bytes [00]  # c\n")
	f.Fuzz(func(t *testing.T, text string) {
		k, err := ParseKnown("known.txt", []byte(text))
		if err != nil {
			return
		}
		outcomes := map[string]outcome{"a/b": {failure: "hangs"}, "a/c": {}, "b": filteredOut}
		k.update(&result.Report{}, outcomes)
		again := known(t, string(k.Bytes()))
		if problems := again.stale(outcomes); problems != nil || !again.excuses("a/b", "hangs") || again.excuses("a/b", "accepts") {
			t.Errorf("%q became %q, with the problems %q", text, k.Bytes(), problems)
		}
	})
}
