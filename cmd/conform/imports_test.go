package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
)

const module = "github.com/conform/conform/"

var wings = []string{"internal/suite", "internal/records", "internal/replay"}

// coreImports is all that the core may import from outside the standard library.
// The verifier and the reference check each other, so they must share no encoder,
// and neither may bring a framework into a user's program.
var coreImports = map[string][]string{
	"internal/nfc":      {"golang.org/x/text"},
	"internal/versions": nil,
	"reference":         {"internal/nfc", "internal/versions", "reference", "github.com/go-json-experiment/json"},
	"verifier":          {"internal/nfc", "internal/versions", "github.com/cloudflare/circl/sign/mldsa", "github.com/fxamacker/cbor"},
}

// under returns the folder among folders that is or holds path, or "".
func under(path string, folders ...string) string {
	for _, folder := range folders {
		if strings.HasPrefix(path+"/", folder+"/") {
			return folder
		}
	}
	return ""
}

// brokenRule says why one package may not import another, or returns "" if it may.
func brokenRule(importer, imported string) string {
	if under(importer, "internal/dev") != "" {
		return ""
	}
	if under(imported, "internal/dev") != "" {
		return "nothing that ships imports dev"
	}
	wing := under(imported, wings...)
	if wing != "" && under(importer, "internal") != "" && under(importer, wing) == "" {
		return "a wing is imported by no other wing, and not by the shared ground"
	}
	for core, allowed := range coreImports {
		if under(importer, core) == "" {
			continue
		}
		if under(imported, "os", "net", "log", "syscall", "io/fs") != "" {
			return "the core does no I/O"
		}
		root, _, _ := strings.Cut(imported, "/")
		standard := !strings.Contains(root, ".") && under(imported, "internal", "reference", "verifier", "conformtest") == ""
		if !standard && under(imported, allowed...) == "" {
			return "the core imports only what coreImports lists"
		}
	}
	return ""
}

func TestImportRules(t *testing.T) {
	root := testenv.Root(t)
	var seen []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if slices.Contains([]string{".git", "testdata", "examples"}, entry.Name()) {
			return fs.SkipDir
		}
		importer := filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
		for _, system := range []string{"linux", "darwin", "windows"} {
			context := build.Default
			context.GOOS = system
			pkg, _ := context.ImportDir(path, 0) // a folder without Go files has no imports
			for _, imported := range pkg.Imports {
				seen = append(seen, importer)
				if rule := brokenRule(importer, strings.TrimPrefix(imported, module)); rule != "" {
					t.Errorf("%s imports %s on %s, but %s", importer, imported, system, rule)
				}
			}
		}
		return nil
	})
	if err != nil || !slices.Contains(seen, "internal/suite/target") {
		t.Fatalf("the packages were not found: %v", err)
	}
}

func TestImportRulesCanFail(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/suite/runner", "internal/records"},
		{"internal/files", "internal/replay"},
		{"verifier", "reference/canonical"},
		{"reference/connectome", "verifier"},
		{"reference/connectome", "internal/jsontree"},
		{"reference/bodydiff", "os"},
		{"conformtest", "internal/dev/testenv"},
	} {
		if brokenRule(pair[0], pair[1]) == "" {
			t.Errorf("%s is allowed to import %s", pair[0], pair[1])
		}
	}
}
