package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite/adapter"
)

// fuzzServer serves the reference's answers as changed, and gives these claims to describe.
func fuzzServer(t *testing.T, claims string, change func(answer []byte) []byte) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		answer := adapter.Answer(request)
		if head, _, isDescribe := bytes.Cut(answer, []byte(`,"name":"conform reference"`)); isDescribe {
			io.WriteString(w, string(head)+`,"name":"planted","version":"1","schema_versions":[],"features":[],"ops":`+claims+`}`)
			return
		}
		w.Write(change(answer))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func fuzzExits(t *testing.T, want int, args ...string) string {
	t.Helper()
	cmd := exec.Command("conform", args...)
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != want {
		t.Fatalf("conform %v: exit status %d, want %d\n%s", args, got, want, out)
	}
	return string(out)
}

func TestFuzzSavesVectorsThatFailAndAreThenKnown(t *testing.T) {
	url := fuzzServer(t, `["encode_value"]`, func(answer []byte) []byte {
		return bytes.ReplaceAll(answer, []byte(`\u200d`), []byte(`\\u200d`))
	})
	dir := filepath.Join(t.TempDir(), "found")

	out := fuzzExits(t, 1, "fuzz", "--seed", "1", "--cases", "30", "--save", dir, "--url", url)
	for _, want := range []string{" (V5): ", `request   {"op":"encode_value","value":{"\u200d":0}}`, " run --run fuzz/encode-value-", ", 1 shown"} {
		if !strings.Contains(out, want) {
			t.Errorf("the report lacks %q:\n%s", want, out)
		}
	}
	fuzzExits(t, 1, "run", "--vectors", dir, "--url", url)
	fuzzExits(t, 0, "run", "--vectors", dir)
	if out := fuzzExits(t, 0, "fuzz", "--seed", "1", "--cases", "30", "--known", dir, "--url", url); !strings.Contains(out, " passed over, no new disagreement") {
		t.Errorf("got:\n%s", out)
	}
}

func TestFuzzKeepsSecretsOutOfReportsAndVectors(t *testing.T) {
	const secret = "made-up-token-0123456789"
	url := fuzzServer(t, `["encode_value"]`, func(answer []byte) []byte {
		return bytes.Replace(answer, []byte(`"bytes":"`), []byte(`"bytes":"`+secret), 1)
	})
	dir := t.TempDir()
	out := fuzzExits(t, 1, "fuzz", "--seed", "1", "--cases", "3", "--save", dir, "--url", url, "--header", "Authorization: Bearer "+secret)
	saved, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for _, path := range saved {
		text, _ := os.ReadFile(path)
		out += string(text)
	}
	if len(saved) == 0 || strings.Contains(out, secret) {
		t.Errorf("want a saved vector, and the secret nowhere:\n%s", out)
	}
}

func TestFuzzNeedsAClaim(t *testing.T) {
	if out := fuzzExits(t, 2, "fuzz", "--url", fuzzServer(t, `["diff"]`, nil)); !strings.Contains(out, "claims nothing to fuzz") {
		t.Errorf("got:\n%s", out)
	}
}
