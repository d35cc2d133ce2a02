package diagnose

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

// examineBytes looks first at how the bytes are spelled, and then at what they say.
func (f *failure) examineBytes(want, got string) {
	// Escapes make text six times as long at most, and the rest leaves room for whitespace.
	if len(got) > min(6*len(want), len(want)+4<<20)+1<<20 {
		f.note(clue{topic: "long", says: "the bytes are far too long", example: fmt.Sprintf("%s instead of %s", thousands(len(got)), thousands(len(want)))})
		return
	}
	if rest, marked := strings.CutPrefix(got, "\ufeff"); marked {
		got = rest
		f.note(clue{topic: "mark", rule: "V2", layer: layerValue, says: "the bytes start with a byte-order mark", advice: "Write UTF-8 without one", fix: "mark"})
	}
	if !utf8.ValidString(got) {
		rest := got[display.RuneStart(want, display.FirstDifference(want, got)):]
		f.note(clue{topic: "encoding", rule: "V2", layer: layerText, says: "the bytes are not UTF-8",
			example: fmt.Sprintf("% x", rest[:min(len(rest), 4)]),
			advice:  "Encode text as UTF-8, with four bytes for a character above U+FFFF, and never cut it inside a character"})
		return
	}
	wanted, _ := jsontree.ParseLoose([]byte(want))
	written, err := jsontree.ParseLoose([]byte(got))
	if err != nil {
		f.examineSyntax(want, got, err)
		return
	}
	f.examineTokens([]byte(got))
	switch request := f.exchange.Request; f.op() {
	case protocol.Diff:
		f.examineRecord(wanted, written)
	case protocol.EncodeGraph:
		f.examineEnvelope(wanted, written)
	default:
		f.examineValue(wanted, written, site{"the value", request.Get("value")})
	}
}

// examineSyntax explains bytes that are not JSON, by where they first go wrong.
func (f *failure) examineSyntax(want, got string, err error) {
	offset := display.FirstDifference(want, got)
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok && syntax.Offset > offset {
		// An earlier difference that is still JSON may be another bug's.
		f.examineTokens([]byte(got[:syntax.Offset]))
		if len(f.clues) > 0 {
			offset = -1
			if strings.Contains(err.Error(), "in string") {
				f.note(brokenString(fmt.Sprintf("%+q stands in a string", display.Clip(got[syntax.Offset:], 6))))
			}
		}
	}
	switch {
	case offset < 0:
	case offset == len(got):
		f.note(clue{topic: "cut", rule: "V2", layer: layerValue, says: "the bytes are cut short", example: thousands(len(got)) + " of " + thousands(len(want)) + " bytes",
			advice: "Look for a length counted in characters, a fixed buffer, a C string that ends at U+0000, or a missing flush"})
	case normalizedOnceEscaped(want, got, offset):
		f.note(clue{topic: "late nfc", rule: "V3", layer: layerText, says: "text is put in NFC after it is escaped, so a mark joins the last letter of an escape",
			example: around(want, got), advice: "Normalize each string first, and escape it then"})
	case inString(want, offset) && (strings.Contains(want[max(offset-1, 0):min(offset+1, len(want))], `\`) || got[offset] == '\\'):
		f.note(brokenString(around(want, got)))
	default:
		f.note(clue{topic: "syntax", rule: "V2", layer: layerValue, says: "the bytes are not JSON", example: around(want, got)})
	}
}

// normalizedOnceEscaped reports whether the bytes go wrong where NFC of the right ones would, and as it would.
func normalizedOnceEscaped(want, got string, offset int) bool {
	if !inString(want, offset) {
		return false
	}
	end := offset + strings.IndexByte(want[offset:], '"')
	normal := nfc.String(want[offset:end])
	return normal != want[offset:end] && strings.HasPrefix(got[offset:], normal)
}

func brokenString(example string) clue {
	return clue{topic: "broken string", rule: "V5", layer: layerText, says: "strings are not escaped as JSON requires", example: example,
		advice: `Escape " and \ with a backslash, and every character below U+0020 as \b \t \n \f \r or \u00xx`}
}

// inString reports whether a byte of valid JSON is inside a string: an odd number of real quotes comes before it.
func inString(text string, offset int) bool {
	return strings.Count(strings.NewReplacer(`\\`, "", `\"`, "").Replace(text[:offset]), `"`)%2 == 1
}

// examineTokens needs no expectation: V2 and V5 allow each content one spelling.
func (f *failure) examineTokens(text []byte) {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		start := d.InputOffset()
		_, err := d.ReadToken()
		if err == io.EOF && int(start) < len(text) {
			f.note(clue{topic: "newline", rule: "V2", layer: layerValue, says: "a newline or a space follows the JSON", advice: "End the bytes at the closing brace. A program that is run with --as may end its output with one line end if --trim-newline is given", fix: "newline"})
		}
		if err != nil {
			return
		}
		span := text[start:d.InputOffset()]
		token := bytes.TrimLeft(span, " \t\r\n,:")
		if gap := span[:len(span)-len(token)]; bytes.ContainsAny(gap, " \t\r\n") {
			f.note(clue{topic: "whitespace", rule: "V2", layer: layerValue, says: "there is whitespace between tokens",
				example: fmt.Sprintf("%q", display.Clip(string(gap), 8)), advice: "Write none", fix: "whitespace"})
		}
		if token[0] == '"' {
			f.examineEscapes(token[1 : len(token)-1])
		}
	}
}

func (f *failure) examineEscapes(content []byte) {
	for {
		at := bytes.IndexByte(content, '\\')
		if at < 0 {
			return
		}
		char, size := jsontree.AppendChar(nil, content[at:])
		written := string(content[at : at+size])
		content = content[at+size:]
		if right := jsontree.Compact(string(char)); `"`+written+`"` != string(right) {
			f.note(escapeClue(string(char), written, string(right[1:len(right)-1])))
		}
	}
}

func escapeClue(char, written, right string) clue {
	k := clue{rule: "V5", layer: layerValue, example: fmt.Sprintf("`%s` is written as `%s`", char, written), advice: "Write it literally"}
	switch r, _ := utf8.DecodeRuneInString(char); {
	case !utf8.ValidString(char):
		k.topic, k.says, k.example, k.follows = "surrogate", "half of a surrogate pair is written as an escape", written, []string{"non-ascii"}
	case len(right) == len(`\n`) && right[0] == '\\':
		k.topic, k.says, k.advice = "long escape", "a character that has a short escape gets a long one", `Write \" \\ \b \t \n \f \r`
	case r < ' ':
		k.topic, k.says, k.advice, k.fix = "hex case", "escapes use uppercase hexadecimal", "Write lowercase, as in "+right, "hex case"
	case r == '/':
		k.topic, k.says, k.fix = "slash", "the slash is escaped", "slash"
	case r < 0x7F:
		k.topic, k.says, k.fix = "html", "ASCII punctuation is escaped, as for HTML", "html"
	case r == '\u2028' || r == '\u2029':
		k.topic, k.says, k.fix, k.follows = "separators", "the line and paragraph separators are escaped, as for JavaScript", "separators", []string{"non-ascii"}
	case r <= 0x9F:
		k.topic, k.says, k.follows = "c1", "U+007F or the C1 controls are escaped", []string{"non-ascii"}
	case r > 0xFFFF:
		k.topic, k.says, k.fix, k.follows = "astral", "characters above U+FFFF are escaped", "non-ascii", []string{"non-ascii"}
	default:
		k.topic, k.says, k.fix, k.layer = "non-ascii", "characters outside ASCII are escaped", "non-ascii", layerText
	}
	return k
}
