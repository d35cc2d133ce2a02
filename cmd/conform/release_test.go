package main

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
)

// These tests keep the two promises of docs/contributing.md, on files that the release wrote.

// inRelease makes a copy of the release's files the working folder.
func inRelease(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/release-0.1.0")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func released(t *testing.T, name string) string {
	t.Helper()
	f, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var r io.Reader = f
	if filepath.Ext(name) == ".gz" {
		if r, err = gzip.NewReader(f); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// members returns the path and type of each member in a stream of JSON values, without indexes.
func members(t *testing.T, text string) map[string]bool {
	t.Helper()
	found := map[string]bool{}
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case map[string]any:
			for name, member := range v {
				walk(path+"."+name, member)
			}
		case []any:
			found[path+" (array)"] = true
			for _, element := range v {
				walk(path+"[]", element)
			}
		case string:
			found[path+" (string)"] = true
		case float64:
			found[path+" (number)"] = true
		case bool:
			found[path+" (boolean)"] = true
		}
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var v any
		if err := decoder.Decode(&v); err != nil {
			t.Fatalf("%v in %.500s", err, text)
		}
		walk("$", v)
	}
	return found
}

func TestReleasedMembersRemain(t *testing.T) {
	testenv.Program(t, "python3")
	inRelease(t)
	for file, c := range map[string]struct {
		status  int
		command string
	}{
		"failed.json":  {1, "run --run value/key/* --format json -- python3 adapter.py"},
		"excused.json": {0, "run --run value/key/* --known-failures known.txt --require encode_value --format json -- python3 adapter.py"},
		"report.json":  {0, "report failed.json excused.json --format json"},
		"verify.jsonl": {1, "verify archive --sums archive/SHA256SUMS --key archive/keys/ed25519.pem --format json"},
		"show.json":    {0, "show archive/records/2026-09-01.json --format json"},
		"compare.json": {1, "compare recorded.json overcharged.json --format json"},
	} {
		now := call(t, strings.Fields(c.command)...)
		now.expect(t, c.status)
		present := members(t, now.stdout)
		for member := range members(t, released(t, file)) {
			if !present[member] {
				t.Errorf("conform %s no longer writes %s", c.command, member)
			}
		}
	}
}

func TestReleasedFlagsRemain(t *testing.T) {
	inRelease(t)
	for line := range strings.Lines(released(t, "flags.txt")) {
		command, flags, _ := strings.Cut(line, ":")
		help := call(t, append(strings.Fields(command)[1:], "--help")...)
		_, listed, _ := strings.Cut(strings.ReplaceAll(help.stdout, ",", " "), "\nFlags:")
		help.expect(t, 0, "Usage:\n  "+command)
		for flag := range strings.FieldsSeq(flags) {
			if !strings.Contains(listed, " "+flag+" ") {
				t.Errorf("%s has lost %s", command, flag)
			}
		}
	}
}

func TestReleasedReportsOpenWhole(t *testing.T) {
	inRelease(t)
	if err := os.WriteFile("conformant.json", []byte(released(t, "conformant.json.gz")), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"conformant.json", "failed.json", "excused.json"} {
		again := call(t, "report", file, "--format", "json")
		again.expect(t, 0)
		present := members(t, again.stdout)
		for member := range members(t, released(t, file)) {
			if !present[member] {
				t.Errorf("%s lost %s", file, member)
			}
		}
		for _, format := range []string{"text", "junit", "markdown", "html", "svg"} {
			call(t, "report", file, "--format", format).expect(t, 0)
		}
	}
	call(t, "report", "conformant.json").expect(t, 0, "conformant: all 1837 cases passed")
}

func TestReleasedInputsStillWork(t *testing.T) {
	testenv.Program(t, "python3")
	inRelease(t)
	call(t, "run", "--known-failures", "known.txt", "--", "python3", "adapter.py").expect(t, 0, "84 cases passed", "2 known failures")
	call(t, "run", "--vectors", "export").expect(t, 0, "86 cases passed")
	call(t, "run", "--vectors", "found").expect(t, 0, "1 case passed")
	call(t, "run", "--vectors", "found", "--", "python3", "adapter.py").expect(t, 1, "V4")
	call(t, "verify", "archive", "--sums", "archive/SHA256SUMS", "--key", "archive/keys/ed25519.pem", "--key", "archive/keys/ml-dsa-87.pem").
		expect(t, 0, "8 passed, 0 failed")
}
