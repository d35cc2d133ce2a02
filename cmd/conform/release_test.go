package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
)

// These tests keep the two promises of docs/contributing.md, on files that the release wrote.

var releases = []string{"0.1.0", "0.2.0"}

// inRelease makes a copy of a release's files the working folder. The other releases' stand beside it.
func inRelease(t *testing.T, release string) {
	dir := t.TempDir()
	for _, r := range releases {
		if err := os.CopyFS(filepath.Join(dir, "release-"+r), os.DirFS("testdata/release-"+r)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(dir, "release-"+release))
	packed, _ := filepath.Glob("*.gz")
	for _, name := range packed {
		r, err := gzip.NewReader(strings.NewReader(released(t, name)))
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(r)
		if err := errors.Join(err, os.WriteFile(strings.TrimSuffix(name, ".gz"), text, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func forEachRelease(t *testing.T, test func(t *testing.T, release string)) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			inRelease(t, release)
			test(t, release)
		})
	}
}

func released(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// leaves calls visit for each scalar and each array in a stream of JSON values.
func leaves(t *testing.T, text string, visit func(path string, v any)) {
	t.Helper()
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case nil:
		case map[string]any:
			for name, member := range v {
				walk(path+"."+name, member)
			}
		case []any:
			visit(path, []any{})
			for i, element := range v {
				walk(fmt.Sprintf("%s[%d]", path, i), element)
			}
		default:
			visit(path, v)
		}
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var v any
		if err := decoder.Decode(&v); err != nil {
			t.Fatalf("%v in %.500s", err, text)
		}
		walk("$", v)
	}
}

// lost returns what describe says of some leaf of before, and of none of after.
func lost(t *testing.T, before, after string, describe func(path string, v any) string) []string {
	t.Helper()
	missing := map[string]bool{}
	leaves(t, before, func(path string, v any) { missing[describe(path, v)] = true })
	leaves(t, after, func(path string, v any) { delete(missing, describe(path, v)) })
	return slices.Sorted(maps.Keys(missing))
}

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

func memberAndType(path string, v any) string {
	return fmt.Sprintf("%s (%T)", arrayIndex.ReplaceAllString(path, "[]"), v)
}

func pathAndValue(path string, v any) string { return fmt.Sprintf("%s = %v", path, v) }

// releasedOutput has the command behind each file of JSON that a release wrote. @ is the folder of 0.1.0.
var releasedOutput = []struct {
	release, file string
	status        int
	command       string
}{
	{"0.1.0", "failed.json", 1, "run --run value/key/* --format json -- python3 adapter.py"},
	{"0.1.0", "excused.json", 0, "run --run value/key/* --known-failures known.txt --require encode_value --format json -- python3 adapter.py"},
	{"0.1.0", "report.json", 0, "report failed.json excused.json --format json"},
	{"0.1.0", "verify.jsonl", 1, "verify archive --sums archive/SHA256SUMS --key archive/keys/ed25519.pem --format json"},
	{"0.1.0", "show.json", 0, "show archive/records/2026-09-01.json --format json --no-signature"},
	{"0.1.0", "compare.json", 1, "compare recorded.json overcharged.json --format json"},

	{"0.2.0", "failed.json", 1, "run --run value/key/utf16* --format json -- python3 @/adapter.py"},
	{"0.2.0", "excused.json", 0, "run --run value/key/utf16* --known-failures known.txt --require encode_value --format json -- python3 @/adapter.py"},
	{"0.2.0", "report.json", 0, "report failed.json excused.json --format json"},
	{"0.2.0", "verify.jsonl", 1, "verify @/archive --sums @/archive/SHA256SUMS --key @/archive/keys/ed25519.pem --format json"},
	{"0.2.0", "history.json", 1, "history days --sums days/SHA256SUMS --series server --format json"},
	{"0.2.0", "show.json", 0, "show @/archive/records/2026-09-01.json --format json --no-signature"},
	{"0.2.0", "compare.json", 1, "compare @/recorded.json @/overcharged.json --mask $..nonce --format json"},
	{"0.2.0", "replay.json", 1, "compare --pairs pairs.jsonl --mask-file masks.txt --format json"},
}

func callReleased(t *testing.T, command string) ending {
	t.Helper()
	return call(t, strings.Fields(strings.ReplaceAll(command, "@", "../release-0.1.0"))...)
}

func TestReleasedMembersRemain(t *testing.T) {
	testenv.Program(t, "python3")
	forEachRelease(t, func(t *testing.T, release string) {
		for _, c := range releasedOutput {
			if c.release != release {
				continue
			}
			now := callReleased(t, c.command)
			now.expect(t, c.status)
			if members := lost(t, released(t, c.file), now.stdout, memberAndType); members != nil {
				t.Errorf("conform %s no longer writes %q", c.command, members)
			}
		}
	})
}

func TestReleasedFlagsRemain(t *testing.T) {
	forEachRelease(t, func(t *testing.T, _ string) {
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
	})
}

func TestReleasedReportsOpenWhole(t *testing.T) {
	cases := map[string]string{"0.1.0": "1837", "0.2.0": "3018"}
	forEachRelease(t, func(t *testing.T, release string) {
		for _, file := range []string{"conformant.json", "failed.json", "excused.json"} {
			again := call(t, "report", file, "--format", "json")
			again.expect(t, 0)
			if values := lost(t, released(t, file), again.stdout, pathAndValue); values != nil {
				t.Errorf("%s lost %.500s", file, strings.Join(values, ", "))
			}
			for _, format := range []string{"text", "junit", "markdown", "html", "svg"} {
				call(t, "report", file, "--format", format).expect(t, 0)
			}
		}
		call(t, "report", "conformant.json").expect(t, 0, "conformant: all "+cases[release]+" cases passed")
	})
}

func TestReleasedInputsStillWork(t *testing.T) {
	testenv.Program(t, "python3")
	forEachRelease(t, func(t *testing.T, release string) {
		for _, c := range []struct {
			release, command string
			status           int
			says             string
		}{
			{"0.1.0", "run --known-failures known.txt -- python3 adapter.py", 0, "84 cases passed and none failed, apart from 2 known failures"},
			{"0.1.0", "run --vectors export", 0, "86 cases passed"},
			{"0.1.0", "run --vectors found", 0, "1 case passed"},
			{"0.1.0", "run --vectors found -- python3 adapter.py", 1, "V4"},
			{"0.1.0", "verify archive --sums archive/SHA256SUMS --key archive/keys/ed25519.pem --key archive/keys/ml-dsa-87.pem", 0, "8 passed, 0 failed"},

			// Each line of this list pins how its case fails, generated ones too.
			{"0.2.0", "run --known-failures known.txt --run value/key/* --run generated/twin/value/* --run generated/inflation/value/depth -- python3 @/adapter.py", 0, "4 known failures"},
			{"0.2.0", "run --vectors found", 0, "4 cases passed"},
			{"0.2.0", "run --vectors found -- python3 @/adapter.py", 1, "V4"},
			{"0.2.0", "fuzz --seed 1 --cases 3 --known found -- python3 @/adapter.py", 0, "known disagreement"},
			{"0.2.0", "compare --pairs pairs.jsonl --mask-file masks.txt", 1, "3 pairs: 2 agree, 1 differ"},
			// That report lists no records, so it cannot vouch for any.
			{"0.2.0", "history days --previous history.json", 2, "0.2.0"},
		} {
			if c.release == release {
				callReleased(t, c.command).expect(t, c.status, c.says)
			}
		}
	})
}
