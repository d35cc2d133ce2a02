//go:build !js

package main_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/reference/canonical"
)

// A desk is an auditor's: the page as it is released, open in Chromium, the
// command to hold it against, and a folder of files.
type desk struct {
	*browsertest.Page
	t          *testing.T
	built, dir string
}

// build makes conform.html and the command, and returns their folder.
func build(t *testing.T) string {
	dir := t.TempDir()
	for _, args := range [][]string{{"run", "./internal/dev/dist", dir, "js/wasm"}, {"build", "-o", dir, "./cmd/conform"}} {
		cmd := exec.Command("go", args...)
		cmd.Dir = testenv.Root(t)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
	}
	return dir
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// paths makes names in the desk's folder absolute.
func (d *desk) paths(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(d.dir, name))
	}
	return paths
}

func (d *desk) choose(input string, names ...string) {
	d.t.Helper()
	d.Choose(input, d.paths(names...)...)
}

// check presses the button, and waits for the end.
func (d *desk) check() {
	d.t.Helper()
	d.Activate("#check")
	d.Await("#result, #problem")
}

func (d *desk) wantText(selector string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if got := d.Text(selector); !strings.Contains(got, part) {
			d.t.Errorf("%s lacks %q:\n%.3000s\n%s", selector, part, got, d.Text("#problem"))
		}
	}
}

func (d *desk) save(command, format string) []byte {
	d.t.Helper()
	return d.Download("[data-save="+format+"]", "conform-"+command+"."+format)
}

// conform returns what the command writes in the desk's folder, whatever its verdict.
func (d *desk) conform(args ...string) []byte {
	d.t.Helper()
	cmd := exec.Command(filepath.Join(d.built, "conform"), args...)
	cmd.Dir = d.dir
	out, err := cmd.Output()
	if len(out) == 0 {
		exit, _ := errors.AsType[*exec.ExitError](err)
		d.t.Fatalf("conform %q: %v\n%s", args, err, exit.Stderr)
	}
	return out
}

var (
	signer   = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize))
	stranger = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, ed25519.SeedSize))
)

func publicPEM(key ed25519.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))})
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// day returns the shop's record of a day in January 2025, which has one undeclared edge.
func day(t *testing.T, n int, tool string) []byte {
	window := recordtest.Window(time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC), 24*time.Hour)
	return recordtest.Record{Undeclared: []recordtest.Edge{{"shop/server", "shop/tool/" + tool}}, Window: window}.Bytes(t)
}

// signedDays returns a delivery of some days, each with its hash and signature.
func signedDays(t *testing.T, days ...int) fstest.MapFS {
	files := fstest.MapFS{}
	for _, n := range days {
		name, record := fmt.Sprintf("%d.json", n), day(t, n, "pay")
		files[name] = &fstest.MapFile{Data: record}
		files[name+".sha256"] = &fstest.MapFile{Data: []byte(hashOf(record))}
		files[name+".sig"] = &fstest.MapFile{Data: ed25519.Sign(signer, record)}
	}
	return files
}

// pack returns what an archive's writer makes of files.
func pack[W interface {
	AddFS(fs.FS) error
	io.Closer
}](newWriter func(io.Writer) W, files fs.FS) []byte {
	var b bytes.Buffer
	w := newWriter(&b)
	must(0, errors.Join(w.AddFS(files), w.Close()))
	return b.Bytes()
}

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(w.Write(data))
	must(0, w.Close())
	return b.Bytes()
}

// markup is a name that tries to leave its element. A file may have it on any Unix.
const markup = `<img src=x onerror=alert(1)>"'&amp;`

// writeFiles returns a folder with all that the tests hand to the page.
func writeFiles(t *testing.T) string {
	dir := t.TempDir()
	write := func(name string, data []byte) {
		path := filepath.Join(dir, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, data, 0o666))
	}
	for folder, days := range map[string][]int{
		".": {1}, "honest": {1, 2, 3}, "gap": {1, 3}, "changed": {1, 2, 3}, "listed": {1, 2, 3}, "keyed": {1, 2}, "stale": {1, 2},
	} {
		must(0, os.CopyFS(filepath.Join(dir, folder), signedDays(t, days...)))
	}
	write("changed/2.json", day(t, 2, "refund"))
	write("listed/SHA256SUMS", []byte(hashOf(nil)+"  2.json\n"))
	write("keyed/found.pem", publicPEM(signer))
	write("honest.zip", pack(zip.NewWriter, signedDays(t, 1, 2, 3)))
	write("honest.tar.gz", gzipped(pack(tar.NewWriter, signedDays(t, 1, 2, 3))))
	write("cut.zip", pack(zip.NewWriter, signedDays(t, 1, 2, 3))[:900])
	write("signer.pem", publicPEM(signer))
	write("stranger.pem", publicPEM(stranger))
	write("keys/signer.pem", publicPEM(signer))
	write("keys/stranger.pem", publicPEM(stranger))
	write("keys/ring.json", []byte(`{"format": 1, "keys": [{"file": "stranger.pem"}]}`))
	write("ring.json", []byte(`{"format": 1, "keys": [{"file": "signer.pem", "until": "2025-01-02"}]}`))
	write("notes.txt", []byte("Dear auditor"))

	// A tar of this size is past what the command keeps in memory, and the page has no disk.
	padded := signedDays(t, 1, 2, 3)
	padded["5.jsonl"] = &fstest.MapFile{Data: bytes.Repeat([]byte("x"), 5<<20)}
	write("padded.tar.gz", gzipped(pack(tar.NewWriter, padded)))

	timeless := recordtest.Record{Window: canonical.Object{"run": 7}}.Bytes(t)
	write("timeless/r.json", timeless)
	write("timeless/r.json.sha256", []byte(hashOf(timeless)))

	hostile := day(t, 1, browsertest.Hostile)
	write("hostile.zip", pack(zip.NewWriter, fstest.MapFS{
		markup + "\u202e.json":        {Data: hostile},
		markup + "\u202e.json.sha256": {Data: []byte(hashOf(hostile))},
		markup + ".pem":               {Data: publicPEM(signer)},
	}))
	return dir
}
