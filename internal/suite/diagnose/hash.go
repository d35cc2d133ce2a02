package diagnose

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf16"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// examineHash looks at a hash that is neither of the right bytes nor of those that were written.
func (f *failure) examineHash() {
	want, got := f.exchange.Want, f.exchange.Got
	algorithm := algorithmOf(f.exchange.Request)
	right := digest(algorithm, got.Bytes)
	if want.Hash == "" || got.Hash == want.Hash || got.Hash == right || right == "" {
		return
	}
	k := clue{topic: "hash", rule: "H3", layer: layerHash, says: "the hash is not the digest of the bytes",
		advice: "Hash exactly the bytes that are returned, and write the digest in lowercase hexadecimal", follows: []string{"encoding"}}
	raw, _ := hex.DecodeString(right)
	for _, habit := range []struct {
		guess
		hash string
	}{
		{guess{says: "it is in uppercase", fix: "hex"}, strings.ToUpper(right)},
		{guess{says: "it is in base64", fix: "hex"}, base64.StdEncoding.EncodeToString(raw)},
		{guess{says: "its leading zeros are lost", fix: "hex"}, strings.TrimLeft(right, "0")},
		{guess{says: "each byte loses its leading zero", fix: "hex"}, unpadded(right)},
		{guess{says: "it has the algorithm as a prefix"}, algorithm + ":" + right},
		{guess{says: "it is cut short"}, right[:min(len(right), len(got.Hash))]},
		{guess{says: "it covers a final newline too", fix: "newline"}, digest(algorithm, got.Bytes+"\n")},
		{guess{says: "it covers the text in Latin-1 or ASCII, not in UTF-8"}, digest(algorithm, recode(got.Bytes, 1))},
		{guess{says: "it covers the text in UTF-16, not in UTF-8"}, digest(algorithm, recode(got.Bytes, 2))},
		{guess{says: "it leaves out the algorithm member"}, digest(algorithm, strings.Replace(got.Bytes, `"algorithm":"`+algorithm+`",`, "", 1))},
		{guess{says: "it is a hash of the hash"}, digest(algorithm, string(raw))},
	} {
		if habit.hash == got.Hash {
			k.guesses, k.follows = append(k.guesses, habit.guess), nil
		}
	}
	for _, other := range versions.Algorithms {
		if whole := digest(other, got.Bytes); other != algorithm && len(got.Hash) >= 64 && strings.HasPrefix(whole, got.Hash) {
			k = clue{topic: "digest", rule: "H3", layer: layerHash, follows: []string{"algorithm"}, says: "the hash is of the wrong algorithm", example: other + " for " + algorithm,
				advice: "Use the digest that the bytes name (H2)"}
		}
	}
	if k.guesses == nil && k.topic == "hash" && algorithm != versions.DefaultAlgorithm {
		k.topic, k.says, k.follows = "digest", "the "+algorithm+" hash is wrong", []string{"hash", "encoding", "algorithm"}
	}
	f.note(k)
}

func algorithmOf(r protocol.Request) string {
	return cmp.Or(r.Text("algorithm"), versions.DefaultAlgorithm)
}

func digest(algorithm, data string) string {
	h := versions.NewHash(algorithm)
	if h == nil {
		return ""
	}
	h.Write([]byte(data))
	return hex.EncodeToString(h.Sum(nil))
}

func unpadded(digits string) string {
	var b strings.Builder
	for i := 0; i < len(digits); i += 2 {
		b.WriteString(strings.TrimPrefix(digits[i:i+2], "0"))
	}
	return b.String()
}

// recode returns the low bytes of each UTF-16 code unit, least significant first.
func recode(s string, width int) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = append(b, []byte{byte(unit), byte(unit >> 8)}[:width]...)
	}
	return string(b)
}
