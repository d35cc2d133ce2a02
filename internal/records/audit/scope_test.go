package audit

import (
	"crypto/sha3"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	memory "github.com/conform/conform/internal/budget"
)

func TestTheResultSaysWhatWasCovered(t *testing.T) {
	log, gz := lines(r1, r2), zip(r1)
	packed, list := zipOf(member{name: "r.json", content: r1}), sum(r1)+"  r.json\n"
	for _, c := range []struct {
		why string
		fileSet
		Options
		hash, signature Scope
	}{
		{"the record", fileSet{"r.json.gz": gz, "r.sha256": sum(r1), "r.sig": sig(r1)}, keyed, OfRecord, OfRecord},
		{"the gzip", fileSet{"r.json.gz": gz, "r.sha256": sum(gz), "r.sig": rawSig(gz)}, keyed, OfFile, OfFile},
		{"the gzip, by --hash", fileSet{"r.json.gz": gz}, Options{Paths: are("r.json.gz"), Hash: hashOf(gz)}, OfFile, ""},
		{"the gzip, by a bare list", fileSet{"a.json.gz": gz, "l.jsonl": log, "S": lines(sum(gz), sum(log))}, Options{Sums: are("S")}, OfFile, ""},
		{"all the lines", fileSet{"l.jsonl": log, "l.sha256": sum(log), "l.sig": sig(log)}, keyed, OfFile, OfFile},
		{"lines since compressed", fileSet{"l.jsonl.gz": zip(log), "l.sha256": sum(log), "l.sig": sig(log)}, keyed, OfContent, OfContent},
		{"content under the gzip's name", fileSet{"r.json.gz": gz, "S": sum(r1) + "  r.json.gz"}, Options{Sums: are("S")}, OfContent, ""},
		{"a log hashed before its rotation", fileSet{"l.jsonl.2.gz": zip(log), "l.jsonl.2.sha256": sum(log) + "  l.jsonl"}, Options{}, OfContent, ""},
		{"a container", fileSet{"q.zip": packed, "q.zip.sha256": sum(packed), "q.zip.sig": sig(packed)}, keyed, OfContainer, OfContainer},
		{"a signed list", fileSet{"r.json": r1, "S": list, "S.sig": sig(list)}, Options{Sums: are("S"), Keys: are("key")}, OfRecord, OfList},
		{"a list and --signature", fileSet{"r.json": r1, "S": list, "s": sig(list)}, Options{Sums: are("S"), Signature: "s", Keys: are("key")}, OfRecord, OfList},
		{"a signed bare list", fileSet{"l.jsonl": log, "S": lines(sum(r1), sum(r2)), "S.sig": sig(lines(sum(r1), sum(r2)))}, Options{Sums: are("S"), Keys: are("key")}, OfRecord, OfList},
		{"a signed list in the archive", fileSet{"r.json": r1, "all.sha256": list, "all.sha256.sig": sig(list)}, keyed, OfRecord, OfList},
		{"a signed sidecar", fileSet{"r.json": r1, "r.json.sha256": list, "r.json.sha256.sig": sig(list)}, keyed, OfRecord, OfList},
	} {
		t.Run(c.why, func(t *testing.T) {
			c.fileSet["key"] = public
			c.enter(t)
			results, _, err := verify(t, c.Options)
			if err != nil || len(results) == 0 {
				t.Fatal(results, err)
			}
			for _, r := range results {
				if !r.OK() || r.Source.Covers != c.hash || r.Signed != c.signature {
					t.Errorf("%s: hash of %q, signature of %q; %s", r.Name(), r.Source.Covers, r.Signed, r.Message)
				}
			}
		})
	}
}

func TestFalsePasses(t *testing.T) {
	list, listedAndKeyed := sum(r1)+"  a.json\n", Options{Sums: are("S"), Keys: are("key")}
	scenarios := []scenario{
		{"signed but not listed", fileSet{"key": public, "a.json": r1, "a.sig": sig(r1), "b.json": r2, "b.sig": sig(r2), "S": list}, listedAndKeyed, are("a.json ok", "b.json no_hash: does not list")},
		{"a list that was changed", fileSet{"key": public, "a.json": r1, "S": list + "\n", "S.sig": sig(list)}, listedAndKeyed, are("S signature: final newline", "a.json signature")},
		{"a changed list beside signed records", fileSet{"key": public, "a.json": r1, "a.sig": sig(r1), "S": list, "S.sig": sig("")}, listedAndKeyed, are("S signature", "a.json ok")},
		{"a signed list excuses no wrong signature", fileSet{"key": public, "a.json": r1, "a.sig": sig(r2), "S": list, "S.sig": sig(list)}, listedAndKeyed, are("a.json signature")},
		{"a signed list vouches for no other record", fileSet{"key": public, "a.json": r1, "b.json": r2, "b.sha256": sum(r2), "all.sha256": list, "all.sha256.sig": sig(list)}, keyed,
			are("a.json ok", "b.json signature")},
		{"a signed file that was changed", fileSet{"key": public, "x.log": r2, "x.log.sig": sig(r1), "README": "b", "README.sig": sig("a")}, keyed, are("README signature", "x.log signature")},
		{"a signed log that lost a line", fileSet{"key": public, "l.jsonl": lines(r1, r3), "l.sig": sig(lines(r1, r2, r3))}, keyed, are("l.jsonl:1 signature: whole file", "l.jsonl:2 signature")},
		{"a hashed log that lost a line", fileSet{"l.jsonl": lines(r1, r3), "l.sha256": sum(lines(r1, r2, r3))}, Options{}, are("l.jsonl:1 hash: as a whole", "l.jsonl:2 hash")},
		{"a listed README that was changed", fileSet{"a.json": r1, "README": "b", "S": list + sum("a") + "  README"}, Options{Sums: are("S")}, are("README hash", "a.json ok")},
		{"a record under a weight sidecar's name", fileSet{"a.sidecar.json": r1, "b.sidecar.json": `{"schema_version":3,"weights":[],"nodes":[]}`}, Options{}, are("a.sidecar.json no_hash", "b.sidecar.json algorithm")},
		{"a rotation that was emptied", fileSet{"r.jsonl.1": ""}, Options{NoHash: true}, are("r.jsonl.1 json: empty")},
		{"a rotation that was zipped", fileSet{"r.jsonl.1.zip": zipOf(member{name: "r.jsonl.1", content: lines(r1)})}, Options{}, are("r.jsonl.1.zip/r.jsonl.1:1 no_hash")},
		{"a rotation of one line", fileSet{"r.log.1": lines(r1)}, Options{}, are("r.log.1:1 no_hash")},
		{"a container under a document's name", fileSet{"README.zip": zipOf(member{name: "r.json"}), "README.zip.sha256": sum(zipOf(member{name: "r.json"}))}, Options{}, are("README.zip/r.json json")},
		{"a rotation in another compression", fileSet{"r.jsonl.1.zst": "x"}, Options{}, are("r.jsonl.1.zst unreadable: unpack")},
	}
	for _, name := range strings.Fields(`r.jsonl.1 r.JSONL.12.gz r.ndjson-20260914 r.jsonl-20260914-1789344000.gz r.jsonl.2026-09-14_13 r.jsonl20260914
		r.jsonl.2026-09-14T00-00-00Z r.jsonl.14-Sep-2026 r.jsonl.gz.1 r.jsonl.~1~ r.json.1 r.jsonl.old r.jsonl.host-a records.log records.log.1.gz records.3`) {
		content := lines(r1, r2)
		if strings.Contains(name, ".gz") {
			content = zip(content)
		}
		scenarios = append(scenarios, scenario{name, fileSet{name: content}, Options{}, are(name+":1 no_hash", name+":2 no_hash")})
	}
	for _, damaged := range []struct{ why, content, want string }{
		{"cut", r1[:9], "json"}, {"zeroed", "\x00\x00\x00", "json"}, {"with a mark", "\ufeff" + r1, "json"},
		{"headless", r1[40:], "unreadable"}, {"in UTF-16", utf16("x" + r1), "unreadable"}, {"far down a log", strings.Repeat("x", 70_000) + r1, "unreadable"},
	} {
		scenarios = append(scenarios, scenario{"listed and " + damaged.why, fileSet{"x.dat": damaged.content, "S": sum(damaged.content) + "  x.dat"},
			Options{Sums: are("S")}, are("x.dat " + damaged.want)})
	}
	check(t, scenarios)
}

func TestWhatIsPlainlyNoRecord(t *testing.T) {
	others := fileSet{
		"README.md": "A record looks like\n\n" + r1, "notes.txt": "Records\n", "report.pdf": "%PDF-1.7\x00\xff", "logo": "\x89PNG", "_SUCCESS": "", "public.pem": "-----BEGIN",
		"manifest.json": `{"files": 1}`, "o.sidecar.json": `{"schema_version":3,"weights":[{"weight":0.5}]}`, "cover.docx": zipOf(member{name: "word/document.xml"}), "r.jsonl.1": "",
	}
	listed, signed := fileSet{"r.json": r1, "S": sum(r1) + "  r.json\n"}, fileSet{"r.json": r1, "r.sig": sig(r1), "key": public}
	for name, content := range others {
		listed[name], listed["S"] = content, listed["S"]+sum(content)+"  "+name+"\n"
		signed[name], signed[name+".sig"] = content, sig(content)
	}
	check(t, []scenario{
		{"listed", listed, Options{Sums: are("S")}, are("r.json ok")},
		{"signed", signed, keyed, are("r.json ok")},
		{"other logs", fileSet{"r.json": r1, "r.json5": "{}", "debug.log.1": "started", "access.jsonl": lines(`{"path":"/"}`, `{}`)}, Options{NoHash: true}, are("r.json ok")},
		{"a shell's *", fileSet{"a/1.json": r1, "a/all.sha256": sum(r1) + "  1.json", "a/keys/k": "", "a/notes.txt": "x", "a/index.csv": "a,b"},
			Options{Paths: are("a/1.json", "a/all.sha256", "a/index.csv", "a/keys", "a/notes.txt")}, are("a/1.json ok")},
		{"junk that was named", fileSet{"1.json": r1, "2.dat": "junk", "3": ""}, Options{Paths: are("1.json", "2.dat"), NoHash: true}, are("1.json ok", "2.dat json")},
	})
	listed.enter(t)
	_, s, _ := verify(t, Options{Sums: are("S")})
	if caveats := strings.Join(s.Caveats(), "\n"); !strings.Contains(caveats, "8 files with no record: README.md, ") {
		t.Errorf("got %q", caveats)
	}
}

func TestForeignFormsAreNoFinding(t *testing.T) {
	const carrier = "\xa3\x00\x1a\xff\xff\x00\x03\x01\x58\x40"
	signature := func(why, content, want string) scenario {
		return scenario{why, fileSet{"key": public, "r.json": r1, "r.sig": content}, keyed, are("r.json unreadable: " + want)}
	}
	listed := func(name, content, want string) scenario {
		return scenario{name, fileSet{name: content, "S": sum(content) + "  " + name}, Options{Sums: are("S")}, are(name + " unreadable: " + want)}
	}
	sidecar := func(why, content, want string) scenario {
		return scenario{why, fileSet{"r.json": r1, "r.sha256": content}, Options{}, are("r.json unreadable: " + want)}
	}
	check(t, []scenario{
		signature("CBOR", carrier+rawSig(r1), "COSE carrier"),
		signature("CBOR in base64", base64.StdEncoding.EncodeToString([]byte(carrier+rawSig(r1))), "COSE carrier"),
		signature("armoured PGP", "-----BEGIN PGP SIGNATURE-----\n\niHUE\n", "PGP"),
		signature("binary PGP", "\x88\x75\x04\x00\x16\x0a"+strings.Repeat("\x01", 0x71), "119 bytes"),
		signature("SSH", "-----BEGIN SSH SIGNATURE-----\nU1NI\n", "OpenSSH"),
		listed("records.csv", "day,record\n1,"+strconv.Quote(r1), "holds one within"),
		listed("records.asc", "-----BEGIN PGP MESSAGE-----\n", "unpack"),
		listed("records.dat", "\xfd7zXZ\x00", "unpack"),
		listed("q.7z", "7z", "unpack"),
		sidecar("SHA-1, as shasum makes by default", sha1Sum(r1)+"  r.json", "sha1"),
		sidecar("SHA-3", "SHA3-256(r.json)= "+sum(r2), "SHA3-256"),
		sidecar("Export-Csv", "#TYPE FileHashInfo\r\n\"Algorithm\",\"Hash\",\"Path\"\r\n", "CSV"),
		sidecar("SHA-3 with no label", fmt.Sprintf("%x", sha3.Sum256([]byte(r1))), "it is sha3-256"),
		signature("within other text", "vault:v1:"+sig(r1), "r.sig"),
		signature("minisign", lines("untrusted comment: x", "RWQ=", "trusted comment: y", sig(r1)), "minisign"),
		{"under an ending that we do not know", fileSet{"r.json": r1, "r.sha256": sum(r1), "r.json.tsr": "\x30\x82"}, Options{}, are("r.json ok", "r.json.tsr unreadable: named after")},
		{"BLAKE3", fileSet{"r.json": r1, "r.sha256": sum(r1), "B3SUMS": sum(r2) + "  r.json"}, Options{}, are("B3SUMS unreadable: digest", "r.json ok")},
		{"a wrong SHA-1", fileSet{"r.json": r2, "r.sha256": sha1Sum(r1)}, Options{}, are("r.json hash")},
		{"a SHA-1 beside a SHA-256", fileSet{"r.json": r1, "S": lines(sha1Sum(r1)+"  r.json", sum(r1)+"  r.json")}, Options{Sums: are("S")}, are("r.json ok")},
		{"a SHA-1 of a log", fileSet{"l.jsonl": lines(r1), "S": sha1Sum(lines(r1)) + "  l.jsonl"}, Options{Sums: are("S")}, are("l.jsonl:1 unreadable: sha1")},
		{"bytes after gzip data", fileSet{"a.json.gz": zip(r1) + "\n", "b.json.gz": zip(r1) + "\x00\x00", "c.json.gz": zip(r1) + "\x00x"}, Options{NoHash: true},
			are("a.json.gz unreadable: bytes after the gzip data", "b.json.gz ok", "c.json.gz unreadable: bytes after")},
	})
	for key, want := range map[string]string{
		"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 a@b\n":   "OpenSSH key",
		`{"keys":[{"crv":"Ed25519","kty":"OKP"}]}`: "JWK key",
		"-----BEGIN PGP PUBLIC KEY BLOCK-----\n":   "PGP",
	} {
		fileSet{"key": key}.enter(t)
		if _, _, err := verify(t, keyed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", key, err, want)
		}
	}
}

func TestTheSendersPaths(t *testing.T) {
	for _, prefix := range []string{"/srv/out/", `C:\My Records\`, "a/", "./out/a/"} {
		list := lines(sum(r1)+"  "+prefix+"1.json", sum(r2)+"  "+prefix+"d/2.json")
		for _, sums := range []string{"a/S", "elsewhere/S"} {
			fileSet{"a/1.json": r1, "a/d/2.json": r2, sums: list}.enter(t)
			_, _, err := verify(t, Options{Paths: are("a"), Sums: are(sums)})
			if err == nil || !strings.HasSuffix(err.Error(), prefix) {
				t.Errorf("%s in %s: got %v", prefix, sums, err)
			}
			results, _, err := verify(t, Options{Paths: are("a"), Sums: are(sums), SumsPrefixes: are(prefix[:len(prefix)-1])})
			if err != nil {
				t.Fatal(err)
			}
			compare(t, results, are("a/1.json ok", "a/d/2.json ok"))
		}
	}
	if _, _, err := verify(t, Options{Sums: are("elsewhere/S"), SumsPrefixes: are("ou")}); err == nil {
		t.Error("a prefix that no name has was taken")
	}
}

func TestOTPIsNamedOnlyForItsOwnFaults(t *testing.T) {
	for text, otp := range map[string]bool{
		"\u0995\u09c7\u09be": true, "\uac00\u09c7\u09be": true, "\u0600\u1100\u1161": true, "\u00e9\u0b95\u0bc6\u0bbe": true,
		"e\u0301": false, "\u1100\u1161": false, "\u0995\u09c7\u09be e\u0301": false, "\u212b": false, "\u0995\u09dc": false,
	} {
		fileSet{"r.json": strings.Replace(r1, `"n":1`, `"n":"`+text+`"`, 1)}.enter(t)
		results, _, err := verify(t, Options{NoHash: true})
		if err != nil || results[0].Rule != "A5" || strings.Contains(results[0].Message, "OTP") != otp {
			t.Errorf("%+q: got %+v, %v", text, results[0].Failure, err)
		}
	}
}

func TestWhatDoesNotFitTheMemoryIsALimit(t *testing.T) {
	defer memory.Set(memory.None)
	memory.Set(memory.Limit{Bytes: 1 << 20, Source: "--max-memory"})
	large := padded(1 << 20)
	check(t, []scenario{
		{"records", fileSet{"a.json.gz": zip(large), "l.jsonl": lines(r1, large)}, Options{NoHash: true}, are("a.json.gz limit: --max-memory", "l.jsonl:1 ok", "l.jsonl limit")},
		{"a signed file", fileSet{"key": public, "a.pdf": "%" + large, "a.pdf.sig": sig("%" + large)}, keyed, are("a.pdf limit")},
		{"a sidecar", fileSet{"r.json": r1, "r.sha256": strings.Repeat(lines(sum(r1)), 10_000)}, Options{}, are("r.json limit")},
	})
}
