package main

import (
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The verifier and the reference check each other, so they must share no
// encoder; and neither may do I/O or bring a framework into a user's program.
func TestImportRules(t *testing.T) {
	const module = "github.com/conform/conform/"
	shared := []string{module + "internal/nfc", module + "internal/versions"}
	for dir, allowed := range map[string][]string{
		"internal/nfc":         {"golang.org/x/text/unicode/norm", "golang.org/x/text/unicode/rangetable"},
		"internal/versions":    nil,
		"reference/canonical":  shared,
		"reference/connectome": append([]string{module + "reference/canonical"}, shared...),
		"reference/bodydiff":   {"github.com/go-json-experiment/json/jsontext"},
		"verifier":             append([]string{"github.com/cloudflare/circl/sign/mldsa/mldsa87", "golang.org/x/text/encoding/unicode", "golang.org/x/text/transform"}, shared...),
	} {
		pkg, err := build.ImportDir(filepath.Join("..", "..", dir), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range pkg.Imports {
			root, _, _ := strings.Cut(path, "/")
			if strings.Contains(root, ".") && !slices.Contains(allowed, path) || slices.Contains([]string{"os", "net", "log", "syscall"}, root) {
				t.Errorf("%s must not import %s", dir, path)
			}
		}
	}
}
