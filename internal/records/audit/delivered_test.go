package audit

import (
	"archive/tar"
	zipfile "archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A member is an entry of a container. Its content is a link's target if mode says so.
type member struct {
	name, content string
	mode          fs.FileMode
}

func (f fileSet) members() (members []member) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		members = append(members, member{name: name, content: f[name]})
	}
	return members
}

func zipOf(members ...member) string {
	var b bytes.Buffer
	w := zipfile.NewWriter(&b)
	for _, m := range members {
		h := &zipfile.FileHeader{Name: m.name, Method: zipfile.Deflate}
		h.SetMode(m.mode | 0o644)
		f, _ := w.CreateHeader(h)
		f.Write([]byte(m.content))
	}
	w.Close()
	return b.String()
}

func tarOf(members ...member) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, m := range members {
		if m.mode == fs.ModeSymlink {
			w.WriteHeader(&tar.Header{Name: m.name, Typeflag: tar.TypeSymlink, Linkname: m.content})
			continue
		}
		w.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content))})
		w.Write([]byte(m.content))
	}
	w.Close()
	return b.String()
}

var containers = map[string]func(...member) string{
	"q.zip":    zipOf,
	"q.tar":    tarOf,
	"q.tar.gz": func(m ...member) string { return zip(tarOf(m...)) },
	"delivery": zipOf, // a name that does not say
}

func TestAContainerIsTheFolderThatItHolds(t *testing.T) {
	held := fileSet{
		"d/a.json": r1, "d/a.sha256": sum(r1),
		"d/b.json.gz": zip(r2), "d/b.json.sha256": sum(r3),
		"d/e/l.jsonl": lines(r1, r3), "d/e/l.sha256": lines(sum(r1), sum(r2), sum(r3)),
		"d/c.dat": r3, "d/all.sha256": lines(sum(r3)+"  c.dat", sum(r3)+"  gone.json"),
		"d/r.jsonl.1": lines(r2), "d/README": "Records", "d/orphan.json.sig": sig(r1),
	}
	verdicts := func(t *testing.T, path string) (all []string) {
		results, s, err := verify(t, Options{Paths: are(path)})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range results {
			all = append(all, strings.TrimPrefix(r.Name(), path)+" "+r.Code)
		}
		return append(all, strconv.Itoa(len(s.PassedOver)))
	}
	for name, pack := range containers {
		t.Run(name, func(t *testing.T) {
			disk := fileSet{name: pack(held.members()...)}
			for file, content := range held {
				disk["folder/"+file] = content
			}
			disk.enter(t)
			if got, want := verdicts(t, name), verdicts(t, "folder"); !slices.Equal(got, want) || len(want) != 10 {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestContainers(t *testing.T) {
	for name, pack := range containers {
		two := pack(fileSet{"d/a.json": r1, "d/b.json": r2}.members()...)
		both := are(name+"/d/a.json ok", name+"/d/b.json ok")
		named := func(o Options) Options {
			o.Paths = are(name)
			return o
		}
		with := func(why string, extra member, want string) scenario {
			return scenario{why, fileSet{name: pack(member{name: "a.json", content: r1}, extra)}, named(Options{NoHash: true}), are(name+"/"+want, name+"/a.json ok")}
		}
		list := lines(sum(r1)+"  a.json", sum(r2)+"  b.json")
		t.Run(name, func(t *testing.T) {
			check(t, []scenario{
				with("a repeated name", member{name: "./a.json", content: r2}, "./a.json container: repeated"),
				with("a file that is a folder too", member{name: "a.json/b.json", content: r2}, "a.json/b.json container: repeated"),
				with("a link", member{"b.json", "a.json", fs.ModeSymlink}, "b.json container: link"),
				with("a path that climbs", member{name: "d/../../b.json", content: r2}, "d/../../b.json container: leaves"),
				with("an absolute path", member{name: "/b.json", content: r2}, "/b.json container: leaves"),
				with("a drive", member{name: "C:/b.json", content: r2}, "C:/b.json container: leaves"),
				{"its sidecar", fileSet{name: two, name + ".sha256": sum(two)}, named(Options{}), both},
				{"--hash", fileSet{name: two}, named(Options{Hash: hashOf(two)}), both},
				{"--hash of its only record", fileSet{name: pack(member{name: "a.json", content: r1})}, named(Options{Hash: hashOf(r1)}), are(name + "/a.json ok")},
				{"a wrong --hash", fileSet{name: two}, named(Options{Hash: hashOf(r1)}), are(name+" hash", name+"/d/a.json hash: lies in", name+"/d/b.json hash")},
				{"its signature", fileSet{name: two, name + ".sig": sig(two), "key": public}, named(keyed), both},
				{"--signature", fileSet{name: two, "s": sig(two), "key": public}, named(Options{Keys: are("key"), Signature: "s"}), both},
				{"another's signature", fileSet{name: two, name + ".sig": sig(r1), "key": public}, named(keyed),
					are(name+" signature", name+"/d/a.json signature", name+"/d/b.json signature")},
				{"listed in a folder", fileSet{name: two, "S": sum(two) + "  " + name}, Options{Sums: are("S")}, both},
				{"a list beside it, from its top", fileSet{name: two, "S": strings.ReplaceAll(list, "  ", "  d/")}, named(Options{Sums: are("S")}), both},
				{"a list beside it, from its one folder", fileSet{name: two, "S": list + sum(two) + "  " + name}, named(Options{Sums: are("S")}), both},
				{"an unpacked copy hides no loss", fileSet{name: two, "c.json": r3, "S": list + sum(r3) + "  c.json"}, named(Options{Sums: are("S")}),
					append(both, name+"/d/c.json missing")},
				{"a signed list and a key within it", fileSet{name: pack(fileSet{"a.json": r1, "b.json": r2, "S": list, "S.sig": sig(list), "key": public}.members()...)},
					named(Options{Sums: are(name + "/S"), Keys: are(name + "/key")}), are(name+"/a.json ok", name+"/b.json ok")},
				{"one member", fileSet{name: two}, Options{Paths: are(name + "/d/b.json"), NoHash: true}, both[1:]},
				{"named twice", fileSet{name: two}, Options{Paths: are(name, "./"+name, name+"/d/b.json"), NoHash: true}, both},
				{"cut short", fileSet{name: two[:len(two)/3], "S": list}, named(Options{Sums: are("S")}), are(name + " unreadable: cut short")},
				{"listed within another", fileSet{"o.zip": zipOf(fileSet{name: two, name + ".sha256": sum(two)}.members()...)}, Options{Paths: are("o.zip")},
					are("o.zip/"+both[0], "o.zip/"+both[1])},
				{"more than the limit in all", fileSet{name: pack(fileSet{"a.json": padded(30_000), "b.json": padded(30_000)}.members()...)},
					named(Options{NoHash: true, MaxBytes: 50_000}), are(name + " limit: --max-bytes")},
			})
		})
	}
}

func TestDamagedContainers(t *testing.T) {
	one, other := tarOf(member{name: "a.json", content: r1}), tarOf(member{name: "b.json", content: r2})
	flipped := []byte(zipOf(member{name: "a.json", content: r1}))
	flipped[80] ^= 1
	deep := zipOf(member{name: "a.json", content: r1})
	for range 4 {
		deep = zipOf(fileSet{"z.zip": deep, "z.zip.sha256": sum(deep)}.members()...)
	}
	held := func(why, name, content string, want ...string) scenario {
		return scenario{why, fileSet{name: content}, Options{Paths: are(name), NoHash: true, MaxBytes: 50_000}, want}
	}
	check(t, []scenario{
		held("cut between two members", "q.tar", one[:len(one)-1024], "q.tar unreadable: cut short"),
		held("two tar files joined", "q.tar", one+other, "q.tar unreadable: bytes after"),
		held("a flipped bit", "q.zip", string(flipped), "q.zip/a.json unreadable: cannot be taken"),
		held("one member past the limit", "q.zip", zipOf(fileSet{"a.json": padded(60_000), "b.json": r2}.members()...), "q.zip/a.json limit", "q.zip/b.json ok"),
		held("nested too deep", "z.zip", deep, "z.zip/z.zip/z.zip/z.zip/z.zip unreadable: limit"),
		held("backslashes", "q.zip", zipOf(member{name: `d\a.json`, content: r1}), "q.zip/d/a.json ok"),
		held("not a zip at all", "q.zip", "junk", "q.zip unreadable"),
	})
}

func TestWrappers(t *testing.T) {
	asText := func(record, hash, signature string) string {
		return fmt.Sprintf(`{"a/b": [0, %s], "hash": %q, "sig": %q}`, strconv.Quote(record), hash, signature)
	}
	at := Options{RecordAt: "/a~1b/1", HashAt: are("/none", "/hash")}
	signed := Options{RecordAt: at.RecordAt, SignatureAt: "/sig", Keys: are("key")}
	one := func(why, wrapper string, o Options, want string) scenario {
		return scenario{why, fileSet{"w.json": wrapper, "key": public}, o, are("w.json " + want)}
	}
	w1, w2 := asText(r1, sum(r1), sig(r1)), asText(r2, sum(r2), sig(r2))
	answer := fmt.Sprintf(`{"result":{"structuredContent":{"graph":{},"bytes":%s,"sha512":%q}}}`, strconv.Quote(r512), sum512(r512))
	check(t, []scenario{
		one("a string", w1+"\n", at, "ok"),
		one("saved by PowerShell", utf16(w1+"\r\n"), at, "ok"),
		one("an object", `{"hash":"`+sum(r1)+`","a/b":[0, `+r1+` ]}`, at, "ok"),
		one("an object is never re-encoded", `{"hash":"`+sum(r1)+`","a/b":[0,`+indented(r1)+`]}`, at, "hash: reformatted"),
		one("another's hash", asText(r1, sum(r2), ""), at, "hash"),
		one("a hash in another algorithm", asText(r1, sum512(r1), ""), at, "hash: hashed with sha256"),
		one("no hash there", `{"a/b":[0,`+r1+`]}`, at, "no_hash: --hash-at"),
		one("nothing there", `{"a/b":[0]}`, at, "wrapper: nothing at --record-at"),
		one("a number there", `{"a/b":[0,1]}`, at, "wrapper: not a string or an object"),
		one("two records under one name", `{"a/b":[0,`+r2+`],`+w1[1:], at, "json: wrapper"),
		one("two wrappers in one file", lines(w1, w2), at, "json: more text follows"),
		one("a signature", w1, signed, "ok"),
		one("another's signature", asText(r1, "", sig(r2)), signed, "signature: /sig"),
		one("no signature there", `{"a/b":[0,`+r1+`]}`, signed, "signature: nothing at"),
		one("a tool's answer", answer, Options{}, "unreadable: --record-at /result/structuredContent/bytes --hash-at /result/structuredContent/sha512"),
		one("a resource", `{"result":{"contents":[{"text":`+strconv.Quote(r1)+`}]}}`, Options{}, "unreadable: --record-at /result/contents/0/text"),
		{"a log", fileSet{"l.jsonl": lines(w1, "{", w2)}, at, are("l.jsonl:1 ok", "l.jsonl:2 json", "l.jsonl:3 ok")},
		{"a rotated log", fileSet{"mcp.log.1": lines(w1, w2)}, at, are("mcp.log.1:1 ok", "mcp.log.1:2 ok")},
		{"sidecars of records, or of their wrappers", fileSet{"l.jsonl": lines(w1, w2), "l.sha256": lines(sum(r1), sum(r3), sum(w2))}, Options{RecordAt: at.RecordAt},
			are("l.jsonl:1 ok", "l.jsonl:2 ok", "l.sha256:2 missing")},
		{"its own hash does not list it", fileSet{"a.json": w1, "b.json": w2, "S": sum(w1) + "  a.json"}, Options{RecordAt: at.RecordAt, HashAt: at.HashAt, Sums: are("S")},
			are("a.json ok", "b.json no_hash")},
	})
}

func FuzzContainer(f *testing.F) {
	for _, pack := range containers {
		f.Add(pack(fileSet{"d/a.json": r1, "d/all.sha256": sum(r1) + "  a.json"}.members()...))
	}
	f.Fuzz(func(t *testing.T, content string) {
		name := t.TempDir() + "/delivery"
		fileSet{name: content}.write(t)
		results, _, err := verify(t, Options{Paths: are(name), MaxBytes: 1 << 20})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range results {
			if r.OK() && r.Hash != sum(r1) {
				t.Errorf("%s passed, but only one record has its hash", r.Name())
			}
		}
	})
}
