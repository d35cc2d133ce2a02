package runner

import (
	"testing"

	"github.com/conform/conform/internal/suite/result"
)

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
	} {
		t.Run(tt.why, func(t *testing.T) {
			config := configFor(t, "a/bad", "a/ok", "b/bad")
			config.Known = known(t, tt.file)
			expect(t, run(t, config), tt.verdict, tt.problems...)
		})
	}
}
