package audit

import (
	"archive/tar"
	zipfile "archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// with returns the files of both sets.
func (f fileSet) with(more fileSet) fileSet {
	both := maps.Clone(f)
	maps.Copy(both, more)
	return both
}

// held returns a file with its sidecar.
func held(name, content string) fileSet {
	return fileSet{name: content, name + ".sha256": sum(content)}
}

func TestListsAreReadUnasked(t *testing.T) {
	list := lines(sum(r1)+"  a.json", sum(r2)+"  b.json")
	two, both := fileSet{"d/a.json": r1, "d/b.json": r2}, are("d/a.json ok", "d/b.json ok")
	from := func(prefix string) string { return strings.ReplaceAll(list, "  ", "  "+prefix) }
	scenarios := []scenario{
		{"made in the folder above", two.with(fileSet{"d/SHA256SUMS": from("d/")}), Options{}, both},
		{"made in the folder below", two.with(fileSet{"SHA256SUMS": list}), Options{}, both},
		{"kept in a folder of its own", two.with(fileSet{"sums/2026.txt": from("./d/")}), Options{}, both},
		{"with the sender's paths", two.with(fileSet{"d/SHA256SUMS": from(`C:\My Records\`)}), Options{}, both},
		{"with the sender's paths, and one gone", fileSet{"d/a.json": r1, "d/SHA256SUMS": from("/srv/out/")}, Options{}, are("d/a.json ok", "d/b.json missing")},
		{"with the sender's paths, and one changed", two.with(fileSet{"d/b.json": r3, "d/SHA256SUMS": from("/srv/out/")}), Options{}, are("d/a.json ok", "d/b.json hash")},
		{"for a zip each", fileSet{"1.zip": zipOf(member{name: "a.json", content: r1}), "2.zip": zipOf(member{name: "b.json", content: r2}), "SHA256SUMS": list},
			Options{}, are("1.zip/a.json ok", "2.zip/b.json ok")},
		{"a twin hides no loss", fileSet{"x/a.json": r1, "x/S": sum(r1) + "  a.json", "y/S": sum(r1) + "  a.json"}, Options{}, are("x/a.json ok", "y/a.json missing")},
		{"nor under the sender's paths", fileSet{"x/a.json": r1, "y/b.json": r2, "S": lines(sum(r1)+"  /o/x/a.json", sum(r1)+"  /o/y/a.json", sum(r2)+"  /o/y/b.json")},
			Options{}, are("x/a.json ok", "y/b.json ok", "y/a.json missing")},
		{"a twin does not lead it astray", fileSet{"x/a.json": r1, "x/b.json": r3, "y/a.json": r1, "y/b.json": r2, "y.sums": from("/o/y/"), "x.sums": strings.Replace(from("/o/x/"), sum(r2), sum(r3), 1)},
			Options{}, are("x/a.json ok", "x/b.json ok", "y/a.json ok", "y/b.json ok")},
		{"one loss is one failure", fileSet{"a.json": r1, "b.json.sha256": sum(r2), "b.sig": sig(r2), "S": list, "T": list}, Options{}, are("a.json ok", "b.json missing")},
		{"beside a record that is named", fileSet{"a.json": r3, "a.sha256": sum(r3), "SHA256SUMS": list}, Options{Paths: are("a.json")}, are("a.json hash: conflict")},
		{"which answers for no other", fileSet{"a.json": r1, "SHA256SUMS": list}, Options{Paths: are("a.json")}, are("a.json ok")},
		{"named after one of its files", fileSet{"a.json": r1, "a.declared.json": envelope, "a.sha256": lines(sum(r1)+"  a.json", sum(envelope)+"  a.declared.json")},
			Options{}, are("a.declared.json ok", "a.json ok")},
		{"with a damaged line", held("a.json", r1).with(fileSet{"files": "x" + list[1:] + list}), Options{}, are("a.json ok", "files unreadable: line 1")},
		{"of bare hashes", held("a.json", r1).with(fileSet{"SHA256SUMS": sum(r2)}), Options{}, are("SHA256SUMS unreadable: --sums", "a.json ok")},
		{"a list of lists, signed", fileSet{"key": public, "d/a.json": r1, "d/b.json": r2, "d/S": list, "S": sum(list) + "  d/S", "S.sig": sig(sum(list) + "  d/S")}, keyed, both},
		{"lists that name each other", fileSet{"a.json": r1, "S": lines(sum(r1)+"  a.json", sum(r1)+"  T"), "T": sum(r1) + "  S"}, Options{}, are("S hash", "T hash", "a.json ok")},
		{"in shasum's modes", fileSet{"a.json": r1, "Users.json": r2, "S": lines(sum(r1)+" Ua.json", sum(r2)+" Users.json")}, Options{}, are("Users.json ok", "a.json ok")},
		{"--sums twice", two.with(fileSet{"S": sum(r1) + "  d/a.json", "T": sum(r2) + "  d/b.json"}), Options{Paths: are("d"), Sums: are("S", "T")}, both},
		{"--sums twice, bare", two.with(fileSet{"S": sum(r1), "T": sum(r2)}), Options{Paths: are("d"), Sums: are("S", "T")}, both},
		{"--sums hides no sidecar", fileSet{"a.json": r1, "a.sha256": sum(r2), "S": sum(r1) + "  a.json"}, Options{Sums: are("S")}, are("a.json hash: conflict")},
		{"nor does --hash", fileSet{"a.json": r1, "a.sha256": sum(r2)}, Options{Paths: are("a.json"), Hash: hashOf(r1)}, are("a.json hash: conflict")},
		{"nor --signature a signature", fileSet{"key": public, "a.json": r1, "a.sig": sig(r2), "s": sig(r1)},
			Options{Paths: are("a.json"), Keys: are("key"), Signature: "s"}, are("a.json signature: a.sig")},
	}
	for _, name := range are("SHA256SUMS", "sha256sum.txt", "CHECKSUMS.txt", "files.lst", "all.sha256") {
		f := two.with(fileSet{"d/b.json": r3, "d/b.sha256": sum(r3), "d/" + name: utf16(crlf(list))})
		scenarios = append(scenarios, scenario{name, f, Options{}, are("d/a.json ok", "d/b.json hash: conflict")})
	}
	check(t, scenarios)
}

func TestASignatureNeedsAKeyOrAWaiver(t *testing.T) {
	list, packed := sum(r1)+"  r.json", zipOf(member{name: "r.json", content: r1})
	for why, c := range map[string]struct {
		fileSet
		want []string
	}{
		"of the record":  {held("r.json", r1).with(fileSet{"r.sig": sig(r2)}), are("r.json no_key: --no-signature")},
		"of its list":    {fileSet{"r.json": r1, "S": list, "S.sig": sig("")}, are("S no_key", "r.json no_key")},
		"of its sidecar": {fileSet{"r.json": r1, "r.json.sha256": list, "r.json.sha256.sig": sig("")}, are("r.json no_key")},
		"of its zip":     {held("q.zip", packed).with(fileSet{"q.sig": sig("")}), are("q.zip no_key", "q.zip/r.json no_key")},
		"of a README":    {held("r.json", r1).with(fileSet{"README": "", "README.sig": sig("")}), are("README no_key", "r.json ok")},
		"in PGP":         {fileSet{"r.json": r1, "S": list, "S.asc": "-----BEGIN PGP SIGNATURE-----"}, are("S no_key", "r.json no_key")},
	} {
		t.Run(why, func(t *testing.T) {
			c.enter(t)
			results, _, _ := verify(t, Options{})
			compare(t, results, c.want)
			if _, s, _ := verify(t, Options{NoSignature: true}); s.Verdict() != "passed" || !strings.HasSuffix(s.Basis(), "0 by signature, 0 by re-derivation; waived by --no-signature") {
				t.Errorf("waived: %s, %s", s.Verdict(), s.Basis())
			}
		})
	}
}

func TestEvidenceThatIsNotBesideItsFile(t *testing.T) {
	list, packed := sum(r1)+"  d/r.json", zipOf(held("d/r.json", r1).members()...)
	member := Options{Paths: are("q.zip/d/r.json"), Keys: are("key")}
	sound := held("r.json", r1)
	check(t, []scenario{
		{"the zip that a path leads into", fileSet{"key": public, "q.zip": packed, "q.zip.sig": sig(packed)}, member, are("q.zip/d/r.json ok")},
		{"and its stale hash", fileSet{"q.zip": packed, "SHA256SUMS": sum("") + "  q.zip"}, Options{Paths: are("q.zip/d")}, are("q.zip hash", "q.zip/d/r.json hash")},
		{"a list on the way", fileSet{"key": public, "a/d/r.json": r1, "a/SHA256SUMS": list, "a/SHA256SUMS.sig": sig(list)},
			Options{Paths: are("a/d/r.json"), Keys: are("key")}, are("a/d/r.json ok")},
		{"parallel folders", fileSet{"key": public, "records/a.json": r1, "records/b.json": r3, "hashes/a.sha256": sum(r1), "hashes/b.sha256": sum(r2), "sigs/a.json.sig": sig(r1)},
			keyed, are("records/a.json ok", "records/b.json hash")},
		{"but a twin adopts no orphan", held("x/r.json", r1).with(fileSet{"y/r.json.sha256": sum(r1)}), Options{}, are("x/r.json ok", "y/r.json.sha256 missing")},
		{"under a name that says nothing", sound.with(fileSet{"r.ed25519": rawSig(r2), "r.txt": sum(r2), "fingerprint.txt": sum("") + "  our key", "x.txt": strings.Repeat("no ", 21) + "."}),
			Options{}, are("r.ed25519 unreadable", "r.json ok", "r.txt unreadable")},
		{"a manifest that fits", sound.with(fileSet{"manifest.json": `{"r.json":"` + sum(r1) + `","image":"` + sum("") + `"}`}), Options{}, are("r.json ok")},
		{"one that does not", sound.with(fileSet{"files.csv": "name,sha\nout/r.json," + sum(r2)}), Options{}, are("files.csv unreadable: none is that of out/r.json", "r.json ok")},
		{"one that has more", sound.with(fileSet{"m.json": `{"r.json":"` + sum(r1) + `","s.json":"` + sum(r2) + `"}`}), Options{}, are("m.json unreadable: names s.json", "r.json ok")},
		{"two zip files joined", fileSet{"q.zip": zipOf(held("x.json", r2).members()...) + packed}, Options{}, are("q.zip unreadable: does not list")},
		{"a zip file that unpacks itself", fileSet{"q.exe": "MZ" + packed}, Options{}, are("q.exe/d/r.json ok")},
	})
}

func TestRotatedSidecars(t *testing.T) {
	log, hashes := lines(r1), lines(sum(r1))
	var scenarios []scenario
	for name, sidecar := range map[string]string{
		"r.jsonl.1": "r.jsonl.sha256.1", "r.jsonl.2": "r.sha256.2", "r.jsonl-20260914": "r.jsonl.sha256-20260914", "r.log.1": "r.log.sha256.1", "r.jsonl.3.gz": "r.jsonl.sha256.3.gz",
	} {
		pack := func(s string) string { return s }
		if strings.HasSuffix(name, ".gz") {
			pack = zip
		}
		signature := strings.Replace(sidecar, "sha256", "sig", 1)
		f := fileSet{"key": public, name: pack(log), sidecar: pack(hashes), signature: pack(sig(r1))}
		scenarios = append(scenarios, scenario{name, f, keyed, are(name + ":1 ok")},
			scenario{name + " changed", f.with(fileSet{name: pack(lines(r2))}), keyed, are(name + ":1 hash")})
	}
	check(t, scenarios)
}

const (
	noEdges = `{"schema_version": 2, "nodes": [], "edges": []}`
	oneEdge = `{"schema_version": 2, "edges": [{"from": "a", "to": "b", "kind": "invoke"}], "nodes": [
		{"id": "a", "kind": "tool", "level": "server"}, {"id": "b", "kind": "tool", "level": "server"}]}`
)

// graphsAt returns the graphs that give each numbered record.
func graphsAt(stem string) fileSet {
	return fileSet{stem + ".declared.json": noEdges, stem + ".observed.json": oneEdge}
}

func TestDeliveredGraphs(t *testing.T) {
	forged := strings.Replace(r1, `"to":"b"`, `"to":"c"`, 1)
	// U+105D2 U+0307 compose to U+105C9 since Unicode 16.
	composed, apart := strings.Replace(r1, `"to":"b"`, "\"to\":\"\U000105C9\"", 1), strings.ReplaceAll(oneEdge, `"b"`, "\"\U000105D2\u0307\"")
	flags := Options{Paths: are("r.json"), Declared: "g/d.declared.json", Observed: "g/d.observed.json"}
	check(t, []scenario{
		{"beside", graphsAt("d").with(held("d.json", forged)), Options{}, are("d.json rederive")},
		{"beside a record that is named", graphsAt("d").with(held("d.diff.json", forged)), Options{Paths: are("d.diff.json")}, are("d.diff.json rederive")},
		{"parallel", graphsAt("graphs/shop/d").with(held("records/shop/d.json", forged)).with(held("records/crm/d.json", forged)),
			Options{}, are("records/crm/d.json ok", "records/shop/d.json rederive")},
		{"in a zip of their own", held("records/d.json", forged).with(fileSet{"graphs.zip": zipOf(graphsAt("d").members()...)}), Options{}, are("records/d.json rederive")},
		{"another's, beside their own", graphsAt("shop/d").with(held("shop/d.json", r1)).with(held("crm/d.json", forged)), Options{}, are("crm/d.json ok", "shop/d.json ok")},
		{"two pairs", graphsAt("old/d").with(graphsAt("new/d")).with(held("records/d.json", r1)), Options{}, are("records/d.json unreadable: ambiguous")},
		{"two records", graphsAt("graphs/d").with(held("shop/d.json", r1)).with(held("crm/d.json", r2)), Options{}, are("crm/d.json unreadable: ambiguous", "shop/d.json unreadable")},
		{"far away", graphsAt("x/y/z/d").with(held("d.json", forged)), Options{}, are("d.json unreadable: ambiguous")},
		{"one that lost its record", graphsAt("1").with(graphsAt("2")).with(held("1.json", r1)), Options{}, are("1.json ok", "2.observed.json missing")},
		{"a folder that lost them all", graphsAt("g/1/a").with(graphsAt("g/2/b")).with(held("r/1/a.json", r1)), Options{}, are("r/1/a.json ok", "g/2/b.observed.json missing")},
		{"other JSON in the record's place", graphsAt("d").with(held("d.json", "{}")), Options{}, are("d.json version")},
		{"of a wrapped record", fileSet{"d.json": `{"r":` + r1 + `}`, "d.declared.json": `{"schema_version":2,"nodes":[],"edges":[]}`, "d.observed.json": oneEdge},
			Options{RecordAt: "/r", NoHash: true}, are("d.declared.json ok", "d.json ok")},
		{"one that is no graph", graphsAt("d").with(held("d.json", r1)).with(fileSet{"d.observed.json": "{}"}), Options{}, are("d.json unreadable: d.observed.json")},
		{"one that fails its hash", graphsAt("d").with(held("d.json", r1)).with(fileSet{"d.observed.json.sha256": sum("")}), Options{}, are("d.json ok", "d.observed.json hash")},
		{"also under the flags", graphsAt("g/d").with(held("r.json", r1)).with(fileSet{"g/SHA256SUMS": sum("") + "  d.declared.json"}), flags, are("r.json ok", "g/d.declared.json hash")},
		{"which hide no others", graphsAt("g/d").with(held("r.json", r1)).with(fileSet{"r.declared.json": noEdges, "r.observed.json": noEdges}), flags, are("r.json rederive")},
		{"a newer character", graphsAt("d").with(held("d.json", composed)).with(fileSet{"d.observed.json": apart}), Options{}, are("d.json unreadable: newer than Unicode 15")},
		{"which excuses nothing else", graphsAt("d").with(held("d.json", r1)).with(fileSet{"d.observed.json": apart}), Options{}, are("d.json rederive")},
	})
	graphsAt("graphs/d").with(held("records/d.json", r1)).with(held("records/e.json", r2)).enter(t)
	if _, s, _ := verify(t, Options{}); s.Verdict() != "passed" || s.Basis() != "2 by hash, 0 by signature, 1 by re-derivation" {
		t.Errorf("%s, %s", s.Verdict(), s.Basis())
	}
}

func TestARecordIsOneUnderAnyName(t *testing.T) {
	var scenarios []scenario
	for _, name := range are("x.dat", "README.md", "r.json.bak", ".git/x", "._x", "notes.txt", "key.pem", "manifest.json", "x.asc", "SHA256SUMS", ".conform-X.tmp", "x.zst") {
		scenarios = append(scenarios, scenario{name, fileSet{name: r1}, Options{}, are(name + " no_hash")})
	}
	check(t, append(scenarios,
		scenario{"compressed", fileSet{"x": zip(r1)}, Options{}, are("x no_hash")},
		scenario{"indented", fileSet{"x.txt": indented(envelope)}, Options{NoHash: true}, are("x.txt uncanonical")},
		scenario{"in a document", fileSet{"x.docx": zipOf(member{name: "x", content: r1})}, Options{}, are("x.docx/x no_hash")},
		scenario{"in an array", fileSet{"x.json": "[" + r1 + "]"}, Options{}, are("x.json unreadable: --record-at")},
		scenario{"after a logger's words", fileSet{"x.log": "INFO " + r1}, Options{}, are("x.log unreadable: holds one within")},
		scenario{"but other JSON is none", held("r.json", r1).with(fileSet{
			"window.json": utf16(`{"started_at":"x"}`), "manifest.json": `{"schema_version":1,"algorithm":"sha256","files":[]}`, "list.json": "[]",
			"schema.json": `{"properties":{"schema_version":{},"classes":{"changed_sign":{}}}}`, "declared.json": noEdges,
			"paper.json": `{"format":1,"edges":[{"class":"changed_sign"}],"classes":{"changed_sign":0}}`,
		}), Options{}, are("r.json ok")},
	))
}

func TestMembersWithTwoNames(t *testing.T) {
	zipped := func(plain, unicode, content string) string {
		var b bytes.Buffer
		w := zipfile.NewWriter(&b)
		extra := binary.LittleEndian.AppendUint16([]byte{0x75, 0x70}, uint16(5+len(unicode)))
		extra = append(binary.LittleEndian.AppendUint32(append(extra, 1), crc32.ChecksumIEEE([]byte(plain))), unicode...)
		f, _ := w.CreateHeader(&zipfile.FileHeader{Name: plain, Extra: extra})
		f.Write([]byte(content))
		f, _ = w.Create("\u0436.json.sha256")
		f.Write([]byte(sum(r1)))
		w.Close()
		return b.String()
	}
	var global bytes.Buffer
	w := tar.NewWriter(&global)
	w.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, Name: "g", PAXRecords: map[string]string{"path": "other.json"}})
	w.Flush()
	one := member{name: "a.json", content: r1}
	check(t, []scenario{
		{"the Unicode name counts", fileSet{"q.zip": zipped("\xa6.json", "\u0436.json", r1)}, Options{}, are("q.zip/\u0436.json ok")},
		{"and the other must be free", fileSet{"q.zip": zipped("\u0436.json.sha256", "\u0436.json", r1)}, Options{}, are("q.zip/\u0436.json.sha256 container", "q.zip/\u0436.json ok")},
		{"a global pax header", fileSet{"q.tar": global.String() + tarOf(one)}, Options{NoHash: true}, are("q.tar/other.json container: second name", "q.tar/a.json ok")},
		{"the same bytes twice", fileSet{"q.tar": tarOf(one, one), "q.zip": zipOf(one, one)}, Options{NoHash: true}, are("q.tar/a.json ok", "q.zip/a.json ok")},
	})
}

func TestExclude(t *testing.T) {
	held("d/r.json", r1).with(held("d/old/x.json", "junk")).with(fileSet{
		"d/y.json": "junk", "d/y.sig": "", "d/S": lines(sum(r1)+"  r.json", sum("")+"  old/x.json", sum("")+"  old/gone.json", sum("")+"  z.tmp"),
	}).enter(t)
	for _, c := range []struct{ patterns, want string }{
		{"old y.json *.tmp", "d/old d/y.json d/z.tmp"},
		{"./d/old/ d/y.* z.???", "d/old d/y.json d/y.sig d/z.tmp"},
		{"old/** **/y.json z.tmp", "d/old/x.json d/old/x.json.sha256 d/y.json d/old/gone.json d/z.tmp"},
	} {
		_, s, err := verify(t, Options{Paths: are("d"), Exclude: strings.Fields(c.patterns)})
		if err != nil || s.Verdict() != "passed" || !slices.Equal(s.Excluded, strings.Fields(c.want)) {
			t.Errorf("%s: %v, %+v", c.patterns, err, s)
		}
	}
	if _, s, _ := verify(t, Options{Paths: are("d/old", "d/r.json"), Exclude: are("old"), Digest: true}); s.Verdict() != "passed" || !slices.Equal(s.Excluded, are("d/old")) {
		t.Errorf("a folder that a shell's * named: %+v", s)
	}
	if _, _, err := verify(t, Options{Exclude: are("[")}); err == nil {
		t.Error("a broken pattern was taken")
	}
}

func TestEvidenceDigest(t *testing.T) {
	delivery := held("a.json", r1).with(held("a/b.json", r2)).with(fileSet{"a-b": "", "a0/back\\slash\n": "x", "q.zip": zipOf(held("c.json", r3).members()...)})
	disk, inFolder := fileSet{}, fileSet{"__MACOSX/d/._a.json": notes}
	for name, content := range delivery {
		disk["d/"+name] = content
	}
	digest := func(paths ...string) string {
		_, s, err := verify(t, Options{Paths: paths, Digest: true})
		if err != nil {
			t.Fatal(err)
		}
		return s.EvidenceDigest
	}
	disk.enter(t)
	recipe, err := exec.Command("sh", "-c", "cd d && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum").Output()
	if err == nil && digest("d") != string(recipe[:64]) {
		t.Errorf("got %s, and sha256sum gives %s", digest("d"), recipe)
	}

	delete(delivery, "a0/back\\slash\n") // which a container takes for a folder
	for name, content := range delivery {
		inFolder["e/"+name] = content
	}
	inFolder.with(fileSet{"top.zip": zipOf(delivery.members()...), "in-folder.tar": tarOf(inFolder.members()...)}).enter(t)
	want := digest("e")
	for _, paths := range [][]string{{"top.zip"}, {"in-folder.tar"}, {"e/q.zip", "e/a", "e/a-b", "e/a.json"}} {
		if got := digest(paths...); got != want || len(got) != 64 {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
	fileSet{"e/a-b": "changed"}.write(t)
	if digest("e") == want {
		t.Error("a file that is no record does not count")
	}
}
