package audit

import (
	"fmt"
	"strings"
	"testing"
)

// notes is how an AppleDouble file starts (RFC 1740).
const notes = "\x00\x05\x16\x07\x00\x02\x00\x00"

var keyed = Options{Keys: are("key")}

func TestHonestArchivesPass(t *testing.T) {
	log, hashes := lines(r1, r2), lines(sum(r1), sum(r2))
	both := are("l.jsonl:1 ok", "l.jsonl:2 ok")
	check(t, []scenario{
		{"sidecars of each name and form", fileSet{
			"a.json": r1, "a.sha256": sum(r1),
			"b.JSON": r2, "b.JSON.SHA256": utf16(crlf(lines(strings.ToUpper(sum(r2)) + ` *C:\old\b.json`))),
			"c.json": r512, "c.json.sha512": "SHA512 (elsewhere/c.json) = " + sum512(r512),
			"d/e.dat": r3, "d/e.dat.sha256": sum(r3) + "  -\n",
		}, Options{}, are("a.json ok", "b.JSON ok", "c.json ok", "d/e.dat ok")},
		{"one name is the start of another", fileSet{"r.json": r1, "r.sha256": sum(r1), "r.1.json": r2, "r.1.sha256": sum(r2)},
			Options{}, are("r.1.json ok", "r.json ok")},
		{"a second sidecar in another algorithm", fileSet{"r.json": r1, "r.sha256": sum(r1), "r.sha512": sum512(r1)}, Options{}, are("r.json ok")},
		{"sha256sum of a record that names sha512", fileSet{"r.json": r512, "S": sum(r512) + "  r.json"}, Options{Sums: are("S")}, are("r.json ok")},
		{"gzip", fileSet{
			"a.json.gz": zip(r1), "a.json.gz.sha256": sum(r1),
			"b.json.GZ": zip(r2), "b.sha256": sum(zip(r2)) + "  b.json.GZ",
			"c.json.gz": zip(r3), "c.json.sha256": sum(r3) + "  c.json",
			"l.ndjson.gz": zip(r1+"\n") + zip(r2), "l.sha256": hashes,
		}, Options{}, are("a.json.gz ok", "b.json.GZ ok", "c.json.gz ok", "l.ndjson.gz:1 ok", "l.ndjson.gz:2 ok")},
		{"a record beside its gzip", fileSet{"r.json": r1, "r.json.gz": zip(r1), "r.sha256": lines(sum(r1)+"  r.json", sum(zip(r1))+"  r.json.gz")},
			Options{}, are("r.json ok", "r.json.gz ok")},
		{"a line end is no part of a record", fileSet{"l.jsonl": r1 + "\r\n" + r2, "S": crlf("\ufeff\n" + hashes + "\n")}, Options{Sums: are("S")}, both},
		{"blank lines that lost nothing", fileSet{"l.jsonl": lines(r1, "", r2, ""), "l.sha256": hashes}, Options{}, are("l.jsonl:1 ok", "l.jsonl:3 ok")},
		{"blank lines that were hashed", fileSet{"l.jsonl": lines("", r1), "l.sha256": sum(lines("", r1)) + "  l.jsonl"}, Options{}, are("l.jsonl:2 ok")},
		{"a hash of all the lines", fileSet{"l.jsonl": log, "l.jsonl.sha256": sum(log) + "  l.jsonl"}, Options{}, both},
		{"a hash of all the lines, taken of stdin", fileSet{"l.jsonl": log, "l.jsonl.sha256": sum(log) + "  -"}, Options{}, both},
		{"bare hashes run on from file to file", fileSet{"a.json": r3, "l.jsonl": log, "S": sum(r3) + "\n" + hashes}, Options{Sums: are("S")}, append(are("a.json ok"), both...)},
		{"lines under a name that does not say", fileSet{"l.log": zip(log), "S": hashes}, Options{Paths: are("l.log"), Sums: are("S")}, are("l.log:1 ok", "l.log:2 ok")},
		{"--lines for one line", fileSet{"l.log": lines(r1)}, Options{Paths: are("l.log"), Hash: hashOf(r1), Lines: true}, are("l.log:1 ok")},
		{"sums are relative to their folder, and hide no sidecar", fileSet{
			"x/d/a.json": r1, "x/d/a.sha256": sum(r1), "x/b.bin": r2,
			"y/S": lines(sum(r1)+`  ..\x\d\a.json`, sum(r2)+"  ./../x/b.bin "),
		}, Options{Paths: are("x"), Sums: are("y/S")}, are("x/b.bin ok", "x/d/a.json ok")},
		{"sums that list everything, themselves too", fileSet{"r.json": r1, "r.json.sig": sig(r1), "key": public,
			"S": lines(sum("")+"  ./S", sum(public)+"  ./key", sum(r1)+"  ./r.json", sum(sig(r1))+"  ./r.json.sig"),
		}, Options{Sums: are("S"), Keys: are("key")}, are("r.json ok")},
		{"accents composed in another way", fileSet{"\u00e9.json": r1, "S": sum(r1) + "  e\u0301.json"}, Options{Sums: are("S")}, are("\u00e9.json ok")},
		{"sums alone", fileSet{"b.json": r2, "a.json": r1, "c.json": "", "S": lines(sum(r2)+"  b.json", sum(r1)+"  a.json")},
			Options{Paths: []string{}, Sums: are("S")}, are("b.json ok", "a.json ok")},
		{"one record out of many that are listed", fileSet{"a.json": r1, "b.json": r2, "S": lines(sum(r1)+"  a.json", sum(r2)+"  b.json")},
			Options{Paths: are("b.json"), Sums: are("S")}, are("b.json ok")},
		{"a list that is named like a sidecar", fileSet{"a.json": r1, "d/b.dat": r2, "sums.sha256": lines(sum(r1)+"  a.json", sum(r2)+"  d/b.dat")},
			Options{}, are("a.json ok", "d/b.dat ok")},
		{"no record counts twice", fileSet{"d/a.json": r1, "d/a.sha256": sum(r1), "d/e/b.json": r2, "d/e/b.sha256": sum(r2)},
			Options{Paths: are("d/a.sha256", "d/a.json", "d/e", "d", "./d/e/b.json", "d/")}, are("d/e/b.json ok", "d/a.json ok")},
		{"what git and macOS leave", fileSet{"r.json": r1, "r.sha256": sum(r1), "._r.json": notes, "._r.sha256": notes, "._r.sig": notes, ".git/packed-refs": sha1Sum("") + " refs/heads/main\n", "__MACOSX/._r.json": notes, "__MACOSX/._r.sha256": notes},
			Options{}, are("r.json ok")},
		{"signatures with no hash", fileSet{"key": public,
			"a.json": r1, "a.json.sig": rawSig(r1),
			"b.json.gz": zip(r2), "b.json.sig": utf16(fmt.Sprintf("%X\r\n", rawSig(r2))),
			"c.json": r3, "c.sig": lines(sig(r3)[:76], sig(r3)[76:]),
			"l.jsonl": log, "l.jsonl.sig": utf16(crlf(lines(sig(r1), "", sig(r2)))),
			"notes": "", "notes.sig": sig(""),
		}, keyed, append(are("a.json ok", "b.json.gz ok", "c.json ok"), both...)},
		{"a line longer than any buffer", fileSet{"l.jsonl": lines(r1, padded(9<<20), r2), "S": lines(sum(r1), sum(padded(9<<20)), sum(r2))},
			Options{Sums: are("S")}, append(both, "l.jsonl:3 ok")},
	})
}

func padded(size int) string {
	return strings.Replace(r1, `"n":1`, `"n":"`+strings.Repeat("x", size)+`"`, 1)
}

func TestResultsKeepInputOrder(t *testing.T) {
	archive, want := fileSet{}, []string(nil)
	for i := range 300 {
		name := fmt.Sprintf("%04d.json", i)
		if i%50 > 0 {
			archive[name], want = numbered(i), append(want, name+" ok")
			continue
		}
		archive[name+"l"] = strings.Repeat(r1+"\n", 600)
		for line := range 600 {
			want = append(want, fmt.Sprintf("%sl:%d ok", name, line+1))
		}
	}
	archive.enter(t)
	for _, jobs := range []int{1, 2, 1000} {
		results, _, err := verify(t, Options{NoHash: true, Jobs: jobs})
		if err != nil {
			t.Fatal(err)
		}
		compare(t, results, want)
	}
}

// Ids and windows that look like a record's own members must not be counted.
func TestFindingsAreNotFooledByText(t *testing.T) {
	const bait = `\"}],\"declared_and_observed\":[{\"kind\":\",\"window\":kind`
	data := strings.Replace(r1, `"from":"a"`, `"from":"`+bait+`"`, 1)
	data = strings.Replace(data, `{"n":1}`, `{"classes":{"kind":"x"},"window":1}`, 1)
	fileSet{"r.json": data}.enter(t)
	results, _, err := verify(t, Options{NoHash: true})
	want := Findings{ObservedButUndeclared: 1, Window: `{"classes":{"kind":"x"},"window":1}`}
	if err != nil || !results[0].OK() || *results[0].Findings != want {
		t.Errorf("got %+v, %v", results[0], err)
	}
}
