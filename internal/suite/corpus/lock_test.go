package corpus

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/vectors"
)

var updateLock = flag.Bool("update-lock", false, "write the lock of the newest suite, if that is not yet released")

// released holds the digests of the suites that can never change again.
var released = map[int]string{
	1: "e2bbbcd14da85064013f966862aade7211928da8a44fa8f7ab22befc0c29e1e2",
	2: "4f00691d480898e1e5705e7057cfd3c00454e48d299eb69af1bbbb170e569c8d",
}

// TestLock expands every recipe, which a run trusts the lock for.
func TestLock(t *testing.T) {
	expanded := Corpus{Cases: slices.Clone(embedded(t).Cases)}
	var workers sync.WaitGroup
	for first := range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := first; i < len(expanded.Cases); i += runtime.GOMAXPROCS(0) {
				expanded.Cases[i].Digest = digest(expanded.Cases[i].Content())
			}
		})
	}
	workers.Wait()
	now := expanded.Lock()
	if *updateLock {
		if released[Newest] != "" {
			t.Fatalf("suite %d is released; raise Newest before you add a case", Newest)
		}
		if err := os.WriteFile(fmt.Sprintf("../../../vectors/suite-%d.lock", Newest), now, 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	after := readLock(now)
	for name, digest := range locked(Newest) {
		if after[name] == "" {
			t.Errorf("%s was removed, but a case's name is permanent", name)
		} else if after[name] != digest {
			t.Errorf("%s was changed", name)
		}
	}
	if !bytes.Equal(lockFile(Newest), now) {
		t.Errorf("the suite has %d cases and its lock %d; if that is meant, run: go test ./internal/suite/corpus -run TestLock -update-lock", len(after), len(locked(Newest)))
	}
}

func TestSuitesAreAsReleased(t *testing.T) {
	for number, want := range released {
		c, err := Suite(number)
		if version, digest := c.Identity(); err != nil || version != fmt.Sprint(number) || digest != want {
			t.Errorf("suite %d is now %q, with the digest %s (%v)", number, version, digest, err)
		}
	}
	for _, number := range []int{0, Newest + 1} {
		if _, err := Suite(number); err == nil {
			t.Errorf("there is a suite %d", number)
		}
	}
}

func TestFolderKnowsItsCases(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, text []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	suites := func() map[string]int {
		folder, err := Open(dir, files.DefaultMaxBytes)
		if err != nil {
			t.Fatal(err)
		}
		byName := map[string]int{}
		for _, c := range folder.Cases {
			byName[c.Name] = c.Suite
		}
		return byName
	}
	stored, _ := vectors.FS.ReadFile("value-key.json")
	recipe := embedded(t).Cases[slices.IndexFunc(embedded(t).Cases, func(c suite.Case) bool { return c.Name == "generated/inflation/value/depth" })]
	var probes bytes.Buffer
	if err := suite.WriteVectors(&probes, recipe.Probes); err != nil {
		t.Fatal(err)
	}
	write("stored.json", stored)
	write("probes.json", probes.Bytes())
	if got := suites(); got["value/key/digits"] != 1 || got[recipe.Name] != 2 {
		t.Errorf("as exported: %v", got)
	}

	moreNeeds := func(file []byte) []byte {
		return bytes.ReplaceAll(file, []byte(`"needs": []`), []byte(`"needs": ["atom"]`))
	}
	write("stored.json", moreNeeds(stored))
	write("probes.json", moreNeeds(probes.Bytes()))
	got := suites()
	if _, apart := got[recipe.Name+"/1"]; got["value/key/digits"] != 0 || got[recipe.Name] != 0 || !apart {
		t.Errorf("once changed: %v", got)
	}
}
