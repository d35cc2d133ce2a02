package target

import (
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	target, err := HTTP("https://user:pass%2Fword@example.com/path?key=query-secret", []string{"Authorization: Bearer a/token", "X-Digest: sha256", "X-Try: 1"})
	if err != nil {
		t.Fatal(err)
	}
	if shown := target.Address + " " + strings.Join(target.Args, " "); strings.Contains(shown, "token") || strings.Contains(shown, "secret") || strings.Contains(shown, "pass") {
		t.Errorf("the target is shown as %s", shown)
	}
	for _, test := range []struct{ why, text, want string }{
		{"a token without its scheme", "bad a/token", "bad [redacted]"},
		{"a token inside JSON", `"a\/token"`, `"[redacted]"`},
		{"a password inside a URL", "pass%2Fword", "[redacted]"},
		{"a value in the query", "query-secret", "[redacted]"},
		{"a value too short to be a secret", "1 of 1", "1 of 1"},
		{"a value that the request holds too", "sha256", "sha256"},
	} {
		if got := target.Redact(test.text, `{"algorithm":"sha256"}`); got != test.want {
			t.Errorf("%s: got %q, want %q", test.why, got, test.want)
		}
	}
}
