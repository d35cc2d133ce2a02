package corpus

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite"
)

var updateLock = flag.Bool("update-lock", false, "rewrite vectors/suite.lock")

func embedded(t *testing.T) *Corpus {
	c, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestLock(t *testing.T) {
	const path = "../../../vectors/suite.lock"
	now := embedded(t).Lock()
	if *updateLock {
		if err := os.WriteFile(path, now, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	locked, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	digests := func(lock []byte) map[string]string {
		byName := map[string]string{}
		for line := range strings.Lines(string(lock)) {
			digest, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
			byName[name] = digest
		}
		return byName
	}
	before, after := digests(locked), digests(now)
	for name, digest := range before {
		if after[name] == "" {
			t.Errorf("%s was removed, but a case's name is permanent", name)
		} else if after[name] != digest {
			t.Errorf("%s was changed", name)
		}
	}
	if string(locked) != string(now) {
		t.Errorf("the suite has %d cases and its lock %d; if that is meant, run: go test ./internal/suite/corpus -update-lock", len(after)-1, len(before)-1)
	}
}

func TestRulesAreDefinedAndCited(t *testing.T) {
	format, err := os.ReadFile("../../../docs/format.md")
	if err != nil {
		t.Fatal(err)
	}
	cited := map[string]int{}
	for _, c := range embedded(t).Cases {
		for _, rule := range c.Rules {
			cited[rule]++
		}
	}
	for _, m := range regexp.MustCompile(`(?m)^[-|] \*\*([A-Z][0-9]+)\*\*`).FindAllSubmatch(format, -1) {
		rule := string(m[1])
		if cited[rule] < 3 && rule != "G6" {
			t.Errorf("%s is cited by only %d cases", rule, cited[rule])
		}
		delete(cited, rule)
	}
	for rule := range cited {
		t.Errorf("%s is cited, but docs/format.md does not define it", rule)
	}
}

func TestEachVectorHasItsOwnRequest(t *testing.T) {
	request := regexp.MustCompile(`(?m)^  "request": (.*),$`)
	first := map[string]string{}
	for _, c := range embedded(t).Cases {
		m := request.FindStringSubmatch(c.Text())
		if m == nil {
			continue
		}
		if other, seen := first[m[1]]; seen {
			t.Errorf("%s repeats the request of %s", c.Name, other)
		}
		first[m[1]] = c.Name
	}
	if scenarios := len(embedded(t).Cases) - len(first); len(first) < 600 || scenarios < 100 {
		t.Errorf("only %d vectors and %d scenarios", len(first), scenarios)
	}
}

func TestFilesAreASCII(t *testing.T) {
	vectors, _ := filepath.Glob("../../../vectors/*.json")
	features, _ := filepath.Glob("../../../features/*.feature")
	for _, path := range slices.Concat(vectors, features) {
		text, err := os.ReadFile(path)
		if err != nil || slices.ContainsFunc(text, func(c byte) bool { return c > '~' || c < ' ' && c != '\n' }) {
			t.Errorf("%s is not plain ASCII (%v)", path, err)
		}
	}
}

func TestExportIsTheSameSuite(t *testing.T) {
	dir := t.TempDir()
	for range 2 {
		if err := Export(dir); err != nil {
			t.Fatal(err)
		}
	}
	exported, err := Open(dir, files.DefaultMaxBytes)
	if err != nil {
		t.Fatal(err)
	}
	_, want := embedded(t).Identity()
	if version, digest := exported.Identity(); version != Version || digest != want || exported.Embedded {
		t.Errorf("the export is version %s, digest %s", version, digest)
	}
	exported.Cases = slices.DeleteFunc(exported.Cases, func(c suite.Case) bool { return c.Name == "diff/worked-example" })
	if version, digest := exported.Identity(); version == Version || digest == want {
		t.Errorf("less a case, it is still version %s, digest %s", version, digest)
	}
}
