package audit

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func wrapped(text string, width int) (folded string) {
	for line := range slices.Chunk([]byte(text), width) {
		folded += string(line) + "\n"
	}
	return folded
}

func TestSignaturesOfLines(t *testing.T) {
	log := func(why, held, signatures string, o Options, want ...string) scenario {
		return scenario{why, fileSet{"key": public, "l.jsonl": held, "l.sig": signatures}, o, want}
	}
	hex := func(s string) string { return fmt.Sprintf("%x", rawSig(s)) }
	unkeyed, two, both := Options{NoHash: true, NoSignature: true}, lines(r1, r2), are("l.jsonl:1 ok", "l.jsonl:2 ok")
	long := strings.Repeat("x", 6168) + "xw==" // as long as ML-DSA-87's
	check(t, []scenario{
		log("surplus without a key", lines(r1), lines(sig(r1), sig(r2)), unkeyed, "l.jsonl:1 ok", "l.sig:2 missing"),
		log("wrapped surplus without a key", lines(r1), wrapped(long, 76)+wrapped(long, 76), unkeyed, "l.jsonl:1 ok", "l.sig:83 missing"),
		log("too few without a key", two, sig(r1), unkeyed, both...),
		log("another tool's without a key", lines(r1), lines("untrusted comment: x", "RWQ=", "trusted comment: y", sig(r1)), unkeyed, "l.jsonl:1 ok"),
		log("a stray blank line", lines(r1, "", r2), lines(sig(r1), sig(r2)), keyed, "l.jsonl:1 ok", "l.jsonl:3 ok"),
		log("a blanked line", lines(r1, "", r3), lines(sig(r1), sig(r2), sig(r3)), keyed, "l.jsonl:1 ok", "l.jsonl:2 json: blank", "l.jsonl:3 ok"),
		log("wrapped by base64", two, crlf(wrapped(sig(r1), 76)+wrapped(sig(r2), 76)), keyed, both...),
		log("wrapped by OpenSSL", two, wrapped(sig(r1), 64)+sig(r2), keyed, both...),
		log("wrapped hexadecimal", two, wrapped(hex(r1), 64)+wrapped(hex(r2), 60), keyed, both...),
		log("wrapped and damaged", two, wrapped(sig(r1)[4:], 76)+wrapped(sig(r2), 76), keyed, "l.jsonl:1 unreadable", "l.jsonl:2 ok"),
		log("cut where a line would wrap", two, lines(sig(r1)[:76], sig(r2)), keyed, "l.jsonl:1 unreadable", "l.jsonl:2 ok"),
	})
}

func TestOnlyLitterIsPassedOver(t *testing.T) {
	check(t, []scenario{
		{"in __MACOSX", fileSet{"__MACOSX/r.json": r2, "__MACOSX/r.sha256": sum(r1)}, Options{}, are("__MACOSX/r.json hash")},
		{"with a sidecar", fileSet{"r.json": r1, "r.sha256": sum(r1), "._r.json": r2, "._r.sha256": sum(r1)}, Options{}, are("._r.json hash", "r.json ok")},
		{"with an emptied sidecar", fileSet{"._r.json": r1, "._r.sha256": ""}, Options{}, are("._r.json hash")},
		{"with a signature", fileSet{"key": public, "._r.json": r2, "._r.sig": sig(r1)}, keyed, are("._r.json signature")},
		{"gone from its sidecar", fileSet{"r.json": r1, "r.json.sha256": sum(r1), "._r.json.sha256": sum(r1)}, Options{}, are("._r.json.sha256 missing", "r.json ok")},
		{"listed", fileSet{"._a.json": r1, "._b.json": notes, "._c.json": notes, "S": lines(sum(r1)+"  ._a.json", sum(notes)+"  ._b.json", sum(r1)+"  ._c.json")},
			Options{Sums: are("S")}, are("._a.json ok", "._c.json hash")},
	})
}

func TestSidecarsThatListSeveralPaths(t *testing.T) {
	listing := func(why, first, second string, want ...string) scenario {
		return scenario{why, fileSet{"d/r.json": r1, "d/r.sha256": lines(sum(r1)+"  "+first, sum(r1)+"  "+second)}, Options{}, append(are("d/r.json ok"), want...)}
	}
	check(t, []scenario{
		listing("a namesake is gone", "r.json", "e/r.json", "d/e/r.json missing: line 2"),
		listing("a neighbour is gone", "old/s.json", "old/r.json", "d/s.json missing: line 1"),
		listing("one path twice", "old/r.json", `.\old\r.json`),
		listing("one file from two places", "r.json", "d/r.json"),
	})
}

func TestLinesWhereNoNameSays(t *testing.T) {
	held := func(why, content string, want ...string) scenario {
		return scenario{why, fileSet{"l": content}, Options{Paths: are("l"), NoHash: true}, want}
	}
	check(t, []scenario{
		held("first line cut", lines(r1[:100], r2, r512), "l:1 json", "l:2 ok", "l:3 ok"),
		held("first lines junk", lines("\x00\x00", "x", envelope), "l:1 json", "l:2 json", "l:3 ok"),
		held("first line blank", lines("", r1, r2), "l:1 json", "l:2 ok", "l:3 ok"),
		held("second line junk", lines(r1, "x", r2), "l:1 ok", "l:2 json", "l:3 ok"),
		held("indented", indented(r1), "l uncanonical"),
		held("an edge on its own line", strings.NewReplacer(`[{`, "[\n{", `}]`, "}\n]").Replace(r1), "l uncanonical"),
		held("one record after a blank line", lines("", r1), "l uncanonical"),
		held("in doubt", lines(r1[:100], r2[5:]), "l json: --lines"),
	})
}

func TestALostLineIsNamedAcrossAlgorithms(t *testing.T) {
	check(t, []scenario{{"sha512 first", fileSet{"l.jsonl": lines(r2), "l.sha256": lines(sum512(r512), sum(r2))}, Options{},
		are("l.jsonl:1 ok", "l.sha256:1 missing")}})
}

func TestHugeJunkIsNotHeld(t *testing.T) {
	const size = 64 << 20
	for _, c := range []struct {
		junk, want string
		Options
	}{
		{"r.sha256", "too long", Options{}},
		{"all.sha256", "too long", Options{}},
		{"junk", "too long", Options{Sums: are("junk")}},
		{"junk", "not a public key", Options{Keys: are("junk")}},
		{"junk", "not a signature", Options{Paths: are("r.json"), Keys: are("key"), Signature: "junk"}},
	} {
		fileSet{"r.json": r1, "key": public, c.junk: strings.Repeat(lines(sum(r1)+"  r.json"), 2)}.enter(t)
		if err := os.Truncate(c.junk, size); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		results, _, err := verify(t, c.Options)
		runtime.ReadMemStats(&after)
		said := fmt.Sprint(err)
		for _, r := range results {
			said += r.Message
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/8 || !strings.Contains(said, c.want) {
			t.Errorf("%+v: allocated %d bytes, and said %s", c, allocated, said)
		}
	}
}
