package audit

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/records/archive"
)

func hashOf(s string) archive.Hash { return archive.Hash(sum(s)) }

func indented(s string) string {
	var b bytes.Buffer
	json.Indent(&b, []byte(s), "", "  ")
	return b.String() + "\n"
}

func TestTheCauseIsNamed(t *testing.T) {
	one := func(why, held, hash, want string) scenario {
		return scenario{why, fileSet{"r.json": held, "r.sha256": hash}, Options{}, are("r.json " + want)}
	}
	miscounted := strings.Replace(r1, `"observed_edges":1`, `"observed_edges":2`, 1)
	newer := strings.Replace(r1, `"schema_version":2`, `"schema_version":9`, 1)
	const reformatted = "hash: reformatted: the canonical form of this content has the claimed hash"
	check(t, []scenario{
		one("changed", r2, sum(r1), "hash: not the bytes that were hashed"),
		one("newline", r1+"\n", sum(r1), "hash: a final newline was added"),
		one("CRLF", r1+"\r\n", sum(r1), "hash: a final newline was added"),
		one("newline hashed", r1, sum(r1+"\n"), "hash: a final newline was taken off"),
		one("mark", "\ufeff"+r1, sum(r1), "json: a byte-order mark was added"),
		one("PowerShell", utf16(r1+"\r\n"), sum(r1), "json: saved as UTF-16, and a final newline was added"),
		one("indented", indented(r1), sum(r1), reformatted),
		one("escaped", strings.Replace(r1, `"a"`, `"\u0061"`, 1), sum(r1), reformatted),
		one("envelope sorted", `{"algorithm":"sha256","edges":[],"nodes":[],"schema_version":3}`, sum(envelope), reformatted),
		one("large and indented", indented(padded(maxParsed)), sum(padded(maxParsed)), reformatted),
		one("indented and changed", indented(r2), sum(r1), "hash: not the bytes that were hashed"),
		one("right in another algorithm", r512, sum(r512), "hash: is the sha256 of these bytes, but this record is hashed with sha512"),
		one("wrong in another algorithm", r1, sum512(r2), "hash: the length of sha512"),
		one("MD5", r1, sum(r1)[:32], "hash: the length of md5"),
		one("newer", newer, sum(newer), "version: newer than this tool"),
		one("the writer's fault", miscounted, sum(miscounted), "counts: these are the bytes that were hashed, and their writer was wrong"),
		one("not the writer's fault", miscounted, sum(r1), "hash"),
		one("truncated", r1[:100], sum(r1), "json: not the bytes that were hashed"),
		one("emptied", "", sum(r1), "json"),
		one("gzip under a plain name", zip(r1), sum(r1), "json: gzip"),
		one("empty sidecar", r1, "\n", "hash: holds no hash"),
		one("sidecar cut short", r1, sum(r1)[:50], "unreadable: 50 digits"),
		one("sidecar of another file", r1, sum(r1)+"  old.json", "hash: for another file, old.json"),
		one("too deep", strings.Repeat(`{"a":`, 2000), sum(r1), "limit: 1000"),
		{"conflict", fileSet{"r.json": r1, "r.json.sha256": sum(r1), "r.sha256": sum(r2)}, Options{}, are("r.json hash: conflict")},
		{"conflict in sums", fileSet{"r.json": r1, "S": lines(sum(r2)+"  r.json", sum(r1)+"  ./r.json")}, Options{Sums: are("S")}, are("r.json hash: conflict")},
		{"lines given CRLF", fileSet{"l.jsonl": crlf(lines(r1)), "S": sum(lines(r1)) + "  l.jsonl"}, Options{Sums: are("S")}, are("l.jsonl:1 hash: CRLF")},
		{"lines in UTF-16", fileSet{"l.jsonl": utf16(lines(r1, r2))}, Options{NoHash: true}, are("l.jsonl json: UTF-16")},
		{"a newline where no name says", fileSet{"r": lines(r1)}, Options{Paths: are("r"), Hash: hashOf(r1)}, are("r hash: --lines")},
		{"signed, then given a newline", fileSet{"key": public, "r.json": r1 + "\n", "r.json.sig": sig(r1)}, keyed, are("r.json signature: a final newline was added")},
	})
}

func TestNothingDropsOut(t *testing.T) {
	log := func(why, held string, want ...string) scenario {
		return scenario{why, fileSet{"l.jsonl": held, "l.sha256": lines(sum(r1), sum(r2))}, Options{NoHash: true}, want}
	}
	listed := lines(sum(r1)+"  a.json", sum(r2)+"  b.json")
	check(t, []scenario{
		log("last line lost", lines(r1), "l.jsonl:1 ok", "l.sha256:2 missing"),
		log("first line lost", lines(r2), "l.jsonl:1 ok", "l.sha256:1 missing"),
		log("swapped", lines(r2, r1), "l.jsonl:1 hash: reordered", "l.jsonl:2 ok"),
		log("line added", lines(r1, r2, r3), "l.jsonl:1 ok", "l.jsonl:2 ok", "l.jsonl:3 no_hash: surplus"),
		log("line blanked", lines("", r2), "l.jsonl:1 json: blank", "l.jsonl:2 ok"),
		log("last line blanked", lines(r1, ""), "l.jsonl:1 ok", "l.sha256:2 missing"),
		log("all lines blanked", lines("", ""), "l.jsonl json: empty", "l.sha256:1 missing", "l.sha256:2 missing"),
		{"blank lines that nothing vouches for", fileSet{"l.jsonl": lines(r1, "", "", r2)}, Options{NoHash: true}, are("l.jsonl:1 ok", "l.jsonl:2 json: 2 blank lines", "l.jsonl:4 ok")},
		log("emptied", "", "l.jsonl json: empty", "l.sha256:1 missing", "l.sha256:2 missing"),
		{"one bad line stops no other", fileSet{"l.jsonl": lines(r1, "{", r2)}, Options{NoHash: true}, are("l.jsonl:1 ok", "l.jsonl:2 json", "l.jsonl:3 ok")},
		{"--hash for two lines", fileSet{"l.jsonl": lines(r1, r1)}, Options{Paths: are("l.jsonl"), Hash: hashOf(r1)}, are("l.jsonl:1 ok", "l.jsonl:2 no_hash")},
		{"--no-hash excuses no wrong hash", fileSet{"r.json": r2, "r.sha256": sum(r1)}, Options{NoHash: true}, are("r.json hash")},
		{"a signature excuses no wrong hash", fileSet{"key": public, "r.json": r2, "r.sha256": sum(r1), "r.sig": sig(r2)}, keyed, are("r.json hash")},
		{"a hash excuses no signature", fileSet{"key": public, "r.json": r1, "r.sha256": sum(r1)}, keyed, are("r.json signature: no signature")},
		{"an unchecked signature is no proof", fileSet{"r.json": r1, "r.sig": sig(r1)}, Options{NoSignature: true}, are("r.json no_hash")},
		{"renamed", fileSet{"b.json": r1, "a.json.sha256": sum(r1)}, Options{}, are("a.json.sha256 missing: orphan", "b.json no_hash")},
		{"renamed to no record's name", fileSet{"a.bak": r1, "a.sha256": sum(r1) + "  a.json"}, Options{}, are("a.bak no_hash", "a.json missing")},
		{"replaced by a folder", fileSet{"a.json/x": "", "a.sha256": sum(r1)}, Options{}, are("a.sha256 missing")},
		{"gone from under a shell's *", fileSet{"a.json": r1, "S": listed}, Options{Paths: are("a.json"), Sums: are("S")}, are("a.json ok", "b.json missing")},
		{"not listed", fileSet{"a.json": r1, "b.json": r2, "c.json": r3, "S": listed}, Options{Sums: are("S")}, are("a.json ok", "b.json ok", "c.json no_hash")},
		{"listed in a folder that is not walked", fileSet{".git/a.json": r2, "S": sum(r1) + "  .git/a.json"}, Options{Sums: are("S")}, are(".git/a.json hash")},
		{"a listed signature changed", fileSet{"a.json": r1, "a.sig": "", "S": lines(sum(r1)+"  a.json", sum(sig(r1))+"  a.sig")}, Options{Sums: are("S"), NoSignature: true}, are("a.json ok", "a.sig hash")},
		{"met before the list that names it", fileSet{"a.json": r1, "a.sha256": sum(r1), "all.sha256": sum(r2) + "  a.json"},
			Options{Paths: are("a.json", ".")}, are("a.json hash: conflict")},
		{"surplus hash", fileSet{"a.json": r1, "S": lines(sum(r1)+"  a.json", sum(r2))}, Options{Sums: are("S")}, are("a.json ok", "S:2 missing")},
		{"surplus signature", fileSet{"key": public, "l.jsonl": lines(r1), "l.sig": lines(sig(r1), sig(r2))}, keyed, are("l.jsonl:1 ok", "l.sig:2 missing")},
		{"orphan signature", fileSet{"r.json.sig": sig(r1)}, Options{}, are("r.json.sig missing")},
		{"gzip cut short", fileSet{"l.jsonl.gz": zip(r1+"\n") + zip(r2)[:40], "r.json.gz": zip(r1)[:40], "s.json.gz": r1}, Options{NoHash: true},
			are("l.jsonl.gz:1 ok", "l.jsonl.gz unreadable: cut short", "r.json.gz unreadable: cut short", "s.json.gz unreadable: not gzip")},
		{"which loses no line", fileSet{"l.jsonl.gz": zip(r1+"\n") + zip(r2)[:40], "l.sha256": lines(sum(r1), sum(r2))}, Options{}, are("l.jsonl.gz:1 ok", "l.jsonl.gz unreadable")},
		{"past the limit", fileSet{"a.json": r1 + " ", "b.json.gz": zip(r1 + " "), "c.jsonl.gz": zip(lines(r1, r2)), "d.json": r1, "e.json.gz": zip(r1)},
			Options{NoHash: true, MaxBytes: int64(len(r1))}, are("a.json limit: --max-bytes", "b.json.gz limit", "c.jsonl.gz limit", "d.json ok", "e.json.gz ok")},
	})
}

func TestRederivation(t *testing.T) {
	graphs := fileSet{
		"d.json": `{"schema_version": 2, "nodes": [], "edges": []}`,
		"o.json": `{"schema_version": 2, "edges": [{"from": "a", "to": "b", "kind": "invoke"}], "nodes": [
			{"id": "a", "kind": "tool", "level": "server"}, {"id": "b", "kind": "tool", "level": "server"}]}`,
	}
	one := func(why, held, want string) scenario {
		f := maps.Clone(graphs)
		f["r.json"], f["r.sha256"] = held, sum(held)
		return scenario{why, f, Options{Declared: "d.json", Observed: "o.json"}, are("r.json " + want)}
	}
	check(t, []scenario{
		one("true, whatever its window", r3, "ok"),
		one("another label", strings.Replace(r1, `"to":"b"`, `"to":"c"`, 1), "rederive: a -> b (invoke): absent in the record, observed_but_undeclared from the graphs\n"+
			"a -> c (invoke): observed_but_undeclared in the record, absent from the graphs"),
		one("another count", strings.Replace(r1, `"observed_nodes":2`, `"observed_nodes":7`, 1), "rederive: observed_nodes: 7 in the record, 2 from the graphs"),
		one("another version", strings.Replace(r512, "sha512", "sha256", 1), "rederive: version 3 record"),
		one("an envelope", envelope, "rederive: envelope"),
	})
}

// Every one of these accidents, to every file of a sound archive, must be noticed.
func TestNoAccidentPasses(t *testing.T) {
	log := lines(r1, r2, r3)
	records := fileSet{"a.json": r1, "b.json.gz": zip(r2), "c.dat": r3, "l.jsonl": log}
	for name, proof := range map[string]struct {
		fileSet
		Options
	}{
		"sidecars": {fileSet{"a.sha256": sum(r1), "b.json.gz.sha256": sum(r2), "c.dat.sha256": sum(r3) + "  c.dat", "l.sha256": lines(sum(r1), sum(r2), sum(r3))}, Options{}},
		"sums":     {fileSet{"S": lines(sum(r1)+"  a.json", sum(zip(r2))+"  b.json.gz", sum(r3)+"  c.dat", sum(log)+"  l.jsonl")}, Options{Sums: are("S")}},
		"signatures": {fileSet{"a.sig": rawSig(r1), "b.json.sig": sig(r2), "c.dat.sig": sig(r3), "l.jsonl.sig": lines(sig(r1), sig(r2), sig(r3)), "key": public},
			Options{Paths: are("c.dat", "."), Keys: are("key")}},
	} {
		t.Run(name, func(t *testing.T) {
			sound := maps.Clone(records)
			maps.Copy(sound, proof.fileSet)
			sound.enter(t)
			passes := func() bool {
				_, s, err := verify(t, proof.Options)
				return err == nil && s.Complete() && s.Failed == 0
			}
			if !passes() {
				t.Fatal("the sound archive fails")
			}
			for file, content := range sound {
				for accident, after := range accidents(file, content) {
					if file == "c.dat.sha256" && (accident == "renamed" || accident == "moved") {
						continue // it names its record, and so is a list under any name
					}
					os.Remove(file)
					after.write(t)
					if passes() {
						t.Errorf("%s %s, and the audit passed", file, accident)
					}
					for name := range after {
						os.Remove(name)
					}
					fileSet{file: content}.write(t)
				}
			}
		})
	}
}

func accidents(name, content string) map[string]fileSet {
	flipped := []byte(content)
	flipped[len(flipped)/3] ^= 1
	all := map[string]fileSet{
		"lost":      {},
		"emptied":   {name: ""},
		"truncated": {name: content[:len(content)*2/5]},
		"flipped":   {name: string(flipped)},
		"renamed":   {name + ".old": content},
		"moved":     {"x" + name: content},
	}
	if each := slices.Collect(strings.Lines(content)); name != "b.json.gz" && len(each) > 2 {
		all["lost its first line"] = fileSet{name: strings.Join(each[1:], "")}
		all["lost its last line"] = fileSet{name: strings.Join(each[:len(each)-1], "")}
	}
	if name == "l.jsonl" {
		all["repeated a line"] = fileSet{name: content + r3}
	}
	return all
}
