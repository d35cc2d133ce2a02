package generate

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"hash/fnv"
	"math/bits"
	"strings"
	"testing"

	"github.com/conform/conform/internal/nfc"
)

// stepwise returns a hash that takes one byte at a time.
func stepwise(seed uint32, step func(h, c uint32) uint32) func(string) uint32 {
	return func(text string) uint32 {
		h := seed
		for _, c := range []byte(text) {
			h = step(h, uint32(c))
		}
		return h
	}
}

func polynomial(seed, factor uint32) func(string) uint32 {
	return stepwise(seed, func(h, c uint32) uint32 { return h*factor + c })
}

// part returns four bytes of a digest.
func part[H hash.Hash](newHash func() H, from int) func(string) uint32 {
	return func(text string) uint32 {
		h := newHash()
		h.Write([]byte(text))
		return binary.BigEndian.Uint32(h.Sum(nil)[from:])
	}
}

// murmur3 and xxHash32 leave out their last mixing, which keeps equal states equal.
func murmur3(text string) (h uint32) {
	mixed := func(word string) uint32 {
		return bits.RotateLeft32(binary.LittleEndian.Uint32([]byte(word+"\x00\x00\x00\x00"))*0xcc9e2d51, 15) * 0x1b873593
	}
	for ; len(text) >= 4; text = text[4:] {
		h = bits.RotateLeft32(h^mixed(text), 13)*5 + 0xe6546b64
	}
	return h ^ mixed(text)
}

func xxHash32(text string) uint32 { // of fewer than 16 bytes
	h := 374761393 + uint32(len(text))
	for ; len(text) >= 4; text = text[4:] {
		h = bits.RotateLeft32(h+binary.LittleEndian.Uint32([]byte(text))*3266489917, 17) * 668265263
	}
	return stepwise(h, func(h, c uint32) uint32 { return bits.RotateLeft32(h+c*374761393, 11) * 2654435761 })(text)
}

func TestCollisionsCollide(t *testing.T) {
	fnv1a := part(fnv.New32a, 0)
	widened := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }
	hashes := map[string]func(string) uint32{
		"FNV-1": part(fnv.New32, 0), "FNV-1a": fnv1a, "half of FNV-1a 64": part(fnv.New64a, 4),
		"FNV-1a of UTF-16":   func(text string) uint32 { return fnv1a(widened(text) + "\x00") },
		"FNV-1a of UTF-16BE": func(text string) uint32 { return fnv1a("\x00" + widened(text)) },
		"Java's hashCode":    polynomial(0, 31), "djb2": polynomial(5381, 33), "sdbm": polynomial(0, 65599), "BKDR": polynomial(0, 131),
		"djb2 with xor": stepwise(5381, func(h, c uint32) uint32 { return h*33 ^ c }),
		"one-at-a-time": stepwise(0, func(h, c uint32) uint32 { h = (h + c) * 1025; return h ^ h>>6 }),
		"CRC-32":        part(crc32.NewIEEE, 0), "Adler-32": part(adler32.New, 0),
		"CRC-32C":     part(func() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }, 0),
		"MurmurHash3": murmur3, "xxHash32": xxHash32,
		"the start of MD5": part(md5.New, 0), "the start of SHA-1": part(sha1.New, 0), "the start of SHA-256": part(sha256.New, 0),
	}
	for _, c := range collisions {
		if sum := hashes[c.Hash]; c.A == c.B || sum(fmt.Sprintf(c.Format, c.A)) != sum(fmt.Sprintf(c.Format, c.B)) {
			t.Errorf("%v is no collision", c)
		}
	}
}

func TestLookAlikesAreUnequal(t *testing.T) {
	seen := map[string]bool{}
	for _, text := range textsOf(LookAlikes) {
		if seen[nfc.String(text)] {
			t.Errorf("%+q is equal to another", text)
		}
		seen[nfc.String(text)] = true
	}
}

func TestBoundaries(t *testing.T) {
	if got := fmt.Sprint(boundarySizes(100, 1<<10)); got != "[100 127 128 129 255 256 257 511 512 513 1000 1023 1024 1025]" {
		t.Errorf("got %s", got)
	}
}

func TestOutputsAreExact(t *testing.T) {
	for _, s := range []subject{{op: "encode_value"}, {op: "encode_graph", version: 1}, {op: "diff", version: 3}} {
		exactOutputs(prober{subject: s, emit: func(p probe) {
			var size int
			if _, err := fmt.Sscanf(p.label, "exactly %d bytes", &size); err == nil && p.size == small && len(solve(p.build()).Bytes) != size {
				t.Errorf("%s does not write %s", s.name(), p.label)
			}
		}})
	}
}
