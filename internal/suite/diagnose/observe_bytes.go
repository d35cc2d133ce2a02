package diagnose

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
)

// observeBytes looks first at how the bytes are spelled, and then at what they say.
func (o *observer) observeBytes(want, got string) {
	lengths := display.Thousands(len(got)) + " bytes instead of " + display.Thousands(len(want))
	// Escapes make text six times as long at most, and the rest leaves room for whitespace.
	if len(got) > min(6*len(want), len(want)+4<<20)+1<<20 {
		o.note(tooLong, lengths)
		return
	}
	got, isMarked := strings.CutPrefix(got, "\ufeff")
	if isMarked {
		o.note(byteOrderMark, "")
	}
	offset := display.FirstDifference(want, got)
	if !utf8.ValidString(got) {
		rest := got[display.RuneStart(want, offset):]
		o.note(wrongEncoding, fmt.Sprintf("the bytes % x", rest[:min(len(rest), 4)]))
		return
	}
	o.observeTokens([]byte(got))
	written, err := jsontree.ParseLoose([]byte(got))
	switch wanted := classify.Body(want); {
	case err == nil && protocol.OpOf(o.request).Takes(protocol.GraphInput):
		o.observeDocument(wanted, written)
	case err == nil:
		o.at = theValue
		o.observeValue(wanted, written)
	case len(o.clues) > 0 && strings.Contains(err.Error(), "in string"):
		// The first difference is still JSON, and so another bug's.
		syntax, _ := errors.AsType[*jsontree.SyntaxError](err)
		o.note(brokenString, fmt.Sprintf("%+q stands in a string", got[syntax.Offset:min(syntax.Offset+1, len(got))]))
	case len(o.clues) > 0:
	case offset == len(got):
		o.note(cutShort, lengths)
	case !isInString(want, offset):
		o.note(notJSON, around(want, got))
	case isNormalizedOnceEscaped(want[offset:], got[offset:]):
		o.note(lateNFC, around(want, got))
	case strings.Contains(want[offset-1:offset+1], `\`) || got[offset] == '\\':
		o.note(brokenString, around(want, got))
	default:
		o.note(notJSON, around(want, got))
	}
}

// isNormalizedOnceEscaped reports whether the rest of a string is written as NFC would have its escaped form.
func isNormalizedOnceEscaped(want, got string) bool {
	want, _, _ = strings.Cut(want, `"`)
	return nfc.String(want) != want && strings.HasPrefix(got, nfc.String(want))
}

// isInString reports whether a byte of valid JSON is inside a string: an odd number of real quotes comes before it.
func isInString(text string, offset int) bool {
	return strings.Count(strings.NewReplacer(`\\`, "", `\"`, "").Replace(text[:offset]), `"`)%2 == 1
}

// observeTokens needs no expectation: V2 and V5 allow each content one spelling. It reads as far as the text is JSON.
func (o *observer) observeTokens(text []byte) {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		start := d.InputOffset()
		_, err := d.ReadToken()
		if err == io.EOF && int(start) < len(text) {
			o.note(finalNewline, "")
		}
		if err != nil {
			return
		}
		span := text[start:d.InputOffset()]
		token := bytes.TrimLeft(span, " \t\r\n,:")
		if gap := span[:len(span)-len(token)]; bytes.ContainsAny(gap, " \t\r\n") {
			o.note(whitespace, fmt.Sprintf("%q", clip(string(gap), 8)))
		}
		for at := bytes.IndexByte(token, '\\'); at >= 0; at = bytes.IndexByte(token, '\\') {
			char, size := jsontree.AppendChar(nil, token[at:])
			o.observeEscape(string(char), string(token[at:at+size]))
			token = token[at+size:]
		}
	}
}

func (o *observer) observeEscape(char, written string) {
	right := string(jsontree.Compact(char))
	example := fmt.Sprintf("`%s` is written as `%s`", char, written)
	switch r, _ := utf8.DecodeRuneInString(char); {
	case right == `"`+written+`"`:
	case !utf8.ValidString(char):
		o.note(escapedSurrogate, written)
	case len(right) == len(`"\n"`) && right[1] == '\\':
		o.note(longEscape, example)
	case r < ' ':
		o.note(upperEscape, example)
	case r == '/':
		o.note(escapedSlash, example)
	case r < 0x7F:
		o.note(escapedHTML, example)
	case r <= 0x9F:
		o.note(escapedControl, example)
	case r == '\u2028' || r == '\u2029':
		o.note(escapedSeparator, example)
	case r > 0xFFFF:
		o.note(escapedAstral, example)
	default:
		o.note(escapedNonASCII, example)
	}
}

// observeHash looks at a hash that is neither of the right bytes nor of those that were written.
func (o *observer) observeHash() {
	algorithm := cmp.Or(o.request.Text("algorithm"), versions.DefaultAlgorithm)
	hash, written := o.got.Hash, o.got.Bytes
	right := shrink.Digest(algorithm, written)
	if o.want.Hash == "" || hash == o.want.Hash || hash == right || right == "" {
		return
	}
	for _, other := range versions.Algorithms {
		if other != algorithm && len(hash) >= 64 && strings.HasPrefix(shrink.Digest(other, written), hash) {
			o.note(otherDigest, other+" for "+algorithm)
			return
		}
	}
	raw, _ := hex.DecodeString(right)
	covers := func(text string) bool { return hash == shrink.Digest(algorithm, text) }
	k := o.note(wrongHash, "")
	k.guess(hash == strings.ToUpper(right), guess{says: "it is in uppercase", hints: hexHints})
	k.guess(hash == base64.StdEncoding.EncodeToString(raw), guess{says: "it is in base64", hints: hexHints})
	k.guess(strings.ReplaceAll(hash, "0", "") == strings.ReplaceAll(right, "0", ""), guess{says: "leading zeros are lost", hints: hexHints})
	k.guess(hash == algorithm+":"+right, guess{says: "it has the algorithm as a prefix"})
	k.guess(strings.HasPrefix(right, hash), guess{says: "it is cut short"})
	k.guess(covers(written+"\n"), guess{says: "it covers a final newline too", hints: newlineHints})
	k.guess(covers(recode(written, 1)), guess{says: "it covers the text in Latin-1 or ASCII, not in UTF-8"})
	k.guess(covers(recode(written, 2)), guess{says: "it covers the text in UTF-16, not in UTF-8"})
	k.guess(covers(strings.Replace(written, `"algorithm":"`+algorithm+`",`, "", 1)), guess{says: "it leaves out the algorithm member"})
	k.guess(covers(string(raw)), guess{says: "it is a hash of the hash"})
	if k.guesses == nil && algorithm != versions.DefaultAlgorithm {
		k.topic, k.name = rareHash, algorithm
	}
}

// recode returns the low bytes of each UTF-16 code unit, least significant first.
func recode(s string, width int) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = append(b, []byte{byte(unit), byte(unit >> 8)}[:width]...)
	}
	return string(b)
}
