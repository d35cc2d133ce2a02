// Dist builds the release archives, conform.html and their checksums. Run it in
// the repository's top folder, as scripts/dist.sh does:
//
//	go run ./internal/dev/dist DIR [OS/ARCH...]
//
// The page is always built; js/wasm builds nothing else.
// The same sources and the same Go release give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/release"
)

var platforms = []platform{
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"linux", "amd64"}, {"linux", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
	browser,
}

type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) mainPackage() string {
	if p == browser {
		return "./cmd/browser"
	}
	return "./cmd/conform"
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) == 0 || args[0] == "" {
		return errors.New("usage: dist DIR [OS/ARCH...]")
	}
	dir := args[0]
	chosen, err := choose(args[1:])
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, p := range chosen {
		name, data, err := p.release()
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		if err := files.WriteBytes(filepath.Join(dir, name), data); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(dir, name))
	}
	return files.WriteBytes(filepath.Join(dir, "SHA256SUMS"), sums)
}

// choose returns the browser and the named platforms in their fixed order, or all if none is named.
func choose(names []string) ([]platform, error) {
	for _, name := range names {
		if !slices.ContainsFunc(platforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("the platform %q is none of %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool {
		return len(names) > 0 && p != browser && !slices.Contains(names, p.String())
	}), nil
}

// release returns the one file that a user of the platform needs.
func (p platform) release() (name string, data []byte, err error) {
	if p == browser {
		data, err = buildPage()
		return "conform.html", data, err
	}
	files, err := p.licences()
	if err != nil {
		return "", nil, err
	}
	if files["README.md"], err = os.ReadFile("README.md"); err != nil {
		return "", nil, err
	}
	program, extension, pack := "conform", ".tar.gz", tarGz
	if p.os == "windows" {
		program, extension, pack = "conform.exe", ".zip", zipped
	}
	if files[program], err = p.build(); err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("conform-%s-%s-%s", release.Version, p.os, p.arch)
	data, err = pack(entries(folder, files, program))
	return folder + extension, data, err
}

func (p platform) build() ([]byte, error) {
	dir, err := os.MkdirTemp("", "conform-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "conform")
	if _, err := p.goCommand("build", "-ldflags=-s -w -buildid=", "-o", program, p.mainPackage()); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

func (p platform) goRoot() (string, error) {
	out, err := p.goCommand("env", "GOROOT")
	return strings.TrimSpace(string(out)), err
}

// goCommand runs go with the settings that shape a binary fixed, whatever the user's are.
func (p platform) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0", "GOWASM=", "CGO_ENABLED=0",
		"GOFLAGS=-mod=readonly -trimpath -buildvcs=false", "GOWORK=off", "GOEXPERIMENT=", "GOFIPS140=off")
	var log bytes.Buffer
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(log.String()))
	}
	return out, nil
}
