package diagnose

import "github.com/conform/conform/internal/suite/result"

// in pairs languages with their remedies.
func in(pairs ...string) []result.Fix {
	var list []result.Fix
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, result.Fix{Language: pairs[i], Text: pairs[i+1]})
	}
	return list
}

// fixes holds the usual remedy in each language where the habit is common.
var fixes = map[string][]result.Fix{
	"mark": in("Python", `encode with "utf-8", not "utf-8-sig"`),
	"newline": in(
		"Python", "take the bytes before print() or a file adds a line end",
		"Go", "json.Encoder.Encode appends a newline; trim it"),
	"whitespace": in(
		"Python", `json.dumps(..., separators=(",", ":")), without indent`,
		"JavaScript", "JSON.stringify without its third argument",
		"Rust", "serde_json::to_string, not to_string_pretty"),
	"hex case": in(
		"Python", `f"\\u{ord(c):04x}", with a lowercase x`,
		"Java", "with Jackson 2.14 or later, disable JsonWriteFeature.WRITE_HEX_UPPER_CASE"),
	"slash": in(
		"Python", "ujson.dumps(..., escape_forward_slashes=False)",
		"Java", "org.json and json-simple escape it; quote strings yourself",
		"Elixir", "leave out Jason's escape: :html_safe"),
	"html": in(
		"Go", "json.Encoder.SetEscapeHTML(false); json.Marshal always escapes <, > and &",
		"Java", "new GsonBuilder().disableHtmlEscaping()"),
	"separators": in(
		"Go", "encoding/json escapes them even with SetEscapeHTML(false); quote strings yourself",
		"Java", "Gson always escapes them; quote strings yourself",
		"Elixir", "leave out Jason's escape: :javascript_safe"),
	"non-ascii": in(
		"Python", "json.dumps(..., ensure_ascii=False)",
		"Java", "with Jackson, leave ESCAPE_NON_ASCII off, and write to a String before encoding as UTF-8",
		"Elixir", "leave out Jason's escape: :unicode_safe"),
	"empty": in("Go", "a nil slice or map is written as null; make an empty one"),
	"nulls": in(
		"Go", "leave out omitempty",
		"Java", "new GsonBuilder().serializeNulls()",
		"Rust", "leave out skip_serializing_if"),
	"proto": in("JavaScript", "keep members in a Map, or in Object.create(null)"),
	"integers": in(
		"Python", "keep an int, and write str(n)",
		"JavaScript", "keep a BigInt, and write n.toString()",
		"Go", "keep a json.Number (Decoder.UseNumber) or a big.Int",
		"Java", "keep a BigInteger",
		"Rust", "keep the digits, as with serde_json's arbitrary_precision feature"),
	"nfc": in(
		"Python", `unicodedata.normalize("NFC", s), on keys and ids too`,
		"JavaScript", `s.normalize("NFC"), on keys and ids too`,
		"Go", "canonical.Append of this kit; x/text's norm.NFC alone is not exact",
		"Java", "Normalizer.normalize(s, Normalizer.Form.NFC)",
		"Rust", "s.nfc() of the unicode-normalization crate",
		"Elixir", ":unicode.characters_to_nfc_binary is not exact on Hangul and Bengali; see docs/implementing.md"),
	"stream-safe": in("Go", "x/text's norm.NFC inserts U+034F after 30 marks; use canonical.Append of this kit"),
	"utf16": in(
		"Python", `sorted(..., key=lambda s: s.encode("utf-16-be"))`,
		"JavaScript", "compare with < and >, which go by code units",
		"Go", "slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))",
		"Java", "String.compareTo",
		"Rust", "a.encode_utf16().cmp(b.encode_utf16())",
		"Elixir", "Enum.sort_by(&:unicode.characters_to_binary(&1, :utf8, :utf16))"),
	"utf8": in(
		"Python", "compare the strings themselves, which go by code points",
		"JavaScript", "Buffer.compare(Buffer.from(a), Buffer.from(b))",
		"Java", "Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8))"),
	"integer keys": in("JavaScript", "write the members from a sorted array; an object puts integer-like keys first"),
	"locale": in(
		"JavaScript", "compare with < and >, not localeCompare",
		"Java", "String.compareTo, not a Collator"),
	"hex": in(
		"Python", "hexdigest()",
		"JavaScript", `digest("hex")`,
		"Java", "HexFormat.of().formatHex(digest)",
		"Elixir", "Base.encode16(digest, case: :lower)"),
}
