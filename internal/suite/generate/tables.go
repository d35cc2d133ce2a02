package generate

// A Group holds texts that no rule takes for equal, not even after NFC, although
// some library or habit does. The first is the one that the others would become.
type Group struct {
	Name  string
	Texts []string
}

// Groups are the tables that are put to every test of equality.
type Groups []Group

// LookAlikes differ only in what some code tidies away. No text is in two groups.
var LookAlikes = Groups{
	{"letter case", []string{"srv/tool/list", "srv/tool/List", "SRV/TOOL/LIST"}},
	{"letter case beyond ASCII", []string{"stra\u00dfe", "strasse", "stra\u1e9ee", "\u017ftra\u00dfe"}},
	{"accents", []string{"resume", "r\u00e9sum\u00e9", "r\u00c9sum\u00c9"}},
	{"percent-encoding", []string{"r/a/b", "r/a%2Fb", "r/a%2fb", "r/a%252Fb", "r/%61/b"}},
	{"encoded spaces", []string{"my tool", "my%20tool", "my+tool", "my\u00a0tool", "my  tool"}},
	{"encoded UTF-8", []string{"caf\u00e9", "caf%C3%A9", "caf%c3%a9", "caf\u00c3\u00a9", `caf\u00e9`, "caf?", "caf\ufffd"}},
	{"entities", []string{"a<b", "a&lt;b", "a&#60;b"}},
	{"URIs", []string{"https://example.com/x", "HTTPS://example.com/x", "https://Example.COM/x",
		"https://example.com:443/x", "https://example.com/x/", "https://example.com/x#", "https://example.com/x?"}},
	{"queries", []string{"/q?k=1;j=2", "/q?j=2;k=1"}},
	{"UUIDs", []string{"0f8fad5b-d9cb-469f-a165-70867728950e", "0F8FAD5B-D9CB-469F-A165-70867728950E",
		"0f8fad5bd9cb469fa16570867728950e", "urn:uuid:0f8fad5b-d9cb-469f-a165-70867728950e"}},
	{"hexadecimal", []string{"deadbeef00112233", "DEADBEEF00112233", "0xdeadbeef00112233"}},
	{"timestamps", []string{"2026-01-02T03:04:05Z", "2026-01-02T03:04:05+00:00", "2026-01-02T03:04:05.000Z",
		"2026-01-02T04:04:05+01:00", "2026-01-02t03:04:05z", "2026-01-02 03:04:05Z"}},
	{"dates", []string{"2026-01-02", "2026-1-2", "2026-01-02T00:00:00Z"}},
	{"paths", []string{"srv/a/b", "srv//a/b", "srv/a/b/", "/srv/a/b", "srv/./a/b", "srv/x/../a/b", `srv\a\b`}},
	{"numbers as text", []string{"1", "01", "1.0", "1e0", "+1", "0x1", "\u0661"}},
	{"zero as text", []string{"0", "-0", "00", "0e1"}},
	{"long numbers as text", []string{"9007199254740992", "9007199254740993"}},
	{"numbers inside names", []string{"tool-7", "tool-07", "tool-007"}},
	{"versions and addresses", []string{"10.0.0.1", "10.0.0.01", "10.1", "10.10"}},
	{"words of JSON", []string{"true", "True", "null", "None", "undefined"}},
	{"whitespace at the ends", []string{"trim", "trim ", " trim", "trim\n", "trim\t", "\ufefftrim"}},
	{"line ends", []string{"one\ntwo", "one\r\ntwo", "one\u2028two", `one\ntwo`}},
	{"text after U+0000", []string{"nul", "nul\x00", "nul\x00a", "nul\x00b"}},
	{"invisible characters", []string{"joined", "joi\u200dned", "joi\u200bned", "joi\u00adned", "joined\ufe0f"}},
	{"compatibility forms", []string{"file2", "\ufb01le2", "file\u00b2", "\uff46ile2"}},
	{"other scripts", []string{"scope", "sc\u043epe", "sc\u03bfpe"}},
	{"word separators", []string{"read_file", "read-file", "readFile", "readfile", ":read_file"}},
	{"characters with the same low bits", []string{"low-A", "low-\u0141", "low-\U00010041", "low-\U00020041"}},
	{"emoji with the same first half", []string{"mood\U0001f600", "mood\U0001f601"}},
	{"base64", []string{"aGk/Pw==", "aGk_Pw=="}},
	{"anagrams", []string{"listen", "silent", "netsil"}},
	{"texts of the same length and ends", []string{"edge-" + middle + "a" + middle, "edge-" + middle + "b" + middle}},
	{"names that hosts reserve", []string{"proto", "__proto__", "constructor", "toString"}},
}

const middle = "0123456789abcdefghijklmnopqrstuvwxyz"

// separators are what code joins fields with, to make one key of a label or of an object's names.
var separators = []string{"", "\x00", "\x01", "\x1f", "\t", "\n", " ", ",", "/", ":", "::", ";", "|", "-", "->", "#", `","`, "\uffff"}

// A collision is two texts with the same 32-bit hash, when each is put into Format.
type collision struct{ Hash, Format, A, B string }

// collisions were found by a birthday search. Those of Java's hashCode, djb2, sdbm,
// BKDR, the CRCs and Adler-32 hold whatever stands around the texts. The others are
// listed also behind the quotes and the tags that code puts before a string.
var collisions = []collision{
	{"FNV-1a", `%s`, "fveaccej", "ttqmcune"},
	{"FNV-1a", `"%s"`, "ucjvghyc", "yaqtstxm"},
	{"FNV-1a", `'%s'`, "hlzixite", "wwowykju"},
	{"FNV-1a", `["%s"`, "eccwpisa", "phaxxmvc"},
	{"FNV-1a", `s%s`, "qymvidcb", "zabeqoxc"},
	{"FNV-1a", `s:%s`, "bjmxsdbm", "obkoulqt"},
	{"FNV-1a", `$.%s`, "fptzbxql", "fuywifzm"},
	{"FNV-1", `%s`, "lrqttqud", "xheeouvg"},
	{"FNV-1", `"%s"`, "glhyzpbb", "lyvgowgi"},
	{"FNV-1", `'%s'`, "nuohdxuo", "srnkswbl"},
	{"FNV-1a of UTF-16", `%s`, "fqopldig", "tjyzzzsp"},
	{"FNV-1a of UTF-16BE", `%s`, "fnaxxzbv", "uhmwtigj"},
	{"half of FNV-1a 64", `%s`, "adidmnom", "opishseh"},
	{"Java's hashCode", `%s`, "lwhrcetv", "zxynasvj"},
	{"djb2", `%s`, "srngebfg", "ueuegzte"},
	{"sdbm", `%s`, "jbuazipo", "uyqoqsgu"},
	{"BKDR", `%s`, "nlxhkqhg", "qngukrsp"},
	{"djb2 with xor", `%s`, "edcmijwg", "jwexbdmw"},
	{"djb2 with xor", `"%s"`, "prniztiy", "xlhplqys"},
	{"CRC-32", `%s`, "jojtnqft", "tzikonhx"},
	{"CRC-32C", `%s`, "hjkiuovw", "jdyfmybg"},
	{"Adler-32", `%s`, "npopklod", "ygngnqne"},
	{"MurmurHash3", `%s`, "gppcjrak", "xppcsput"},
	{"MurmurHash3", `"%s"`, "aqtpqsyn", "xjcpmost"},
	{"xxHash32", `%s`, "mwrxndzk", "xfrzabse"},
	{"xxHash32", `"%s"`, "ggvonstq", "mqxujaar"},
	{"one-at-a-time", `%s`, "glnaugem", "izfbaalq"},
	{"one-at-a-time", `"%s"`, "nhsedvqm", "uinacrnz"},
	{"the start of MD5", `%s`, "detpjjvy", "uidzychg"},
	{"the start of MD5", `"%s"`, "aykvtjlg", "xktuloiz"},
	{"the start of SHA-1", `%s`, "dzjzkffe", "fkmuamxi"},
	{"the start of SHA-1", `"%s"`, "tvqrfhqb", "ylssajco"},
	{"the start of SHA-256", `%s`, "bnsibviw", "tdzyjlmj"},
	{"the start of SHA-256", `"%s"`, "mlxndrxk", "pzoybtra"},
}

// pythonModulus is 2^61 - 1, whose hash in Python is that of 0.
const pythonModulus = "2305843009213693951"

// unequalValues are JSON texts that differ under both engines, although a digest
// that leaves out types, lengths or places, or adds or xors its parts, is the same.
var unequalValues = []struct {
	a, b   string
	strict bool
}{
	{a: `1`, b: `true`}, {a: `0`, b: `false`}, {a: `0`, b: `null`}, {a: `""`, b: `null`}, {a: `1`, b: `"1"`}, {a: `null`, b: `"null"`},
	{a: `true`, b: `"true"`}, {a: `[]`, b: `{}`}, {a: `[]`, b: `"[]"`}, {a: `""`, b: `[]`}, {a: `97`, b: `"a"`},
	{a: `-1`, b: `-2`}, {a: `1`, b: `-1`}, {a: `1`, b: `4294967297`}, {a: `0`, b: `4294967297`}, {a: `16777216`, b: `16777217`},
	{a: `0`, b: pythonModulus},
	{a: `{"a":1,"b":2}`, b: `{"a":2,"b":1}`}, {a: `{"a":"b"}`, b: `{"b":"a"}`}, {a: `{"a":"a"}`, b: `{"b":"b"}`},
	{a: `{"ab":"c"}`, b: `{"a":"bc"}`}, {a: `{"a":{"b":1}}`, b: `{"a":{},"b":1}`}, {a: `{"a":"1,b:2"}`, b: `{"a":"1","b":"2"}`},
	{a: `{"a":1}`, b: `["a",1]`}, {a: `{"a":1}`, b: `[["a",1]]`}, {a: `{"0":1}`, b: `[1]`}, {a: `[1]`, b: `1`}, {a: `[[1]]`, b: `[1]`},
	{a: `[1]`, b: `[true]`}, {a: `{"a":1}`, b: `{"a":true}`},
	{a: `[1,4]`, b: `[2,3]`, strict: true}, {a: `[1,1]`, b: `[2,2]`, strict: true}, {a: `[1,2,3]`, b: `[0,0,0]`, strict: true},
	{a: `[1,1,2]`, b: `[1,2,2]`, strict: true}, {a: `[5,7,7]`, b: `[5]`, strict: true}, {a: `[2,6]`, b: `[3,4]`, strict: true},
	{a: `["ab","c"]`, b: `["a","bc"]`, strict: true}, {a: `["a,b"]`, b: `["a","b"]`, strict: true}, {a: `[1,23]`, b: `[12,3]`, strict: true},
	{a: `[[1,2],[3,4]]`, b: `[[1,3],[2,4]]`, strict: true}, {a: `[[1],2]`, b: `[[1,2]]`, strict: true},
}

// A Hazard is text that a shortcut gets wrong, and the rule that it then breaks.
type Hazard struct{ Name, Text, Rule string }

// Hazards holds one of each sort. Those that are ASCII come first, and those that NFC changes last.
var Hazards = []Hazard{
	{"a quote", `"`, "V5"}, {"a backslash", `\`, "V5"}, {"a line feed", "\n", "V5"}, {"short escapes", "\b\f", "V5"},
	{"a tab and a return", "\t\r", "V5"}, {"U+0000", "\x00", "V5"}, {"U+000B", "\v", "V5"}, {"U+001F", "\x1f", "V5"},
	{"U+007F", "\x7f", "V5"}, {"marks of HTML", "</&'>", "V5"}, {"text like an escape", `\u00e9\n`, "V5"},
	{"text like JSON", ` {"b": 1, "a": [2.0]} `, "V8"},
	{"marks of templates", "$&%s{0}$1{from}{to}{kind}{id}{}", "V8"},
	{"text like a record", `"},{"to":"classes":`, "V8"},
	{"C1 controls", "\u0080\u0085\u009f", "V5"}, {"Latin-1", "\u00e9\u00a0\u00ff", "V5"}, {"line separators", "\u2028\u2029", "V5"},
	{"low bytes like a quote", "\u0122\u015c\u010a", "V5"}, {"U+FEFF", "\ufeff", "V3"}, {"U+FFFD", "\ufffd", "V3"},
	{"noncharacters", "\uffff\U0010ffff", "V3"}, {"an emoji", "\U0001f600", "V5"}, {"compatibility forms", "\ufb01\u00b2", "V3"},
	{"a combining accent", "e\u0301", "V3"}, {"marks out of order", "q\u0307\u0323", "V3"}, {"a singleton", "\u212b", "V3"},
	{"an excluded composite", "\u0958", "V3"}, {"Hangul jamo", "\u1112\u1161\u11ab", "V3"}, {"a two-part vowel", "\u09c7\u09be", "V3"},
	{"kana with a voicing mark", "\u304b\u3099", "V3"}, {"an ideograph that NFC replaces", "\U0002f800", "V3"},
}

// Rivals are endings whose order differs by UTF-8, by UTF-16, before NFC, once
// escaped or quoted, by number, by locale or as signed bytes. The sharpest come first.
var Rivals = []string{
	"\U0001f600", "\uff01", "e\u0301", "f", "", "!", "\n", "Z", "10", "9", `"`, "#", "\x00", " ", "/", `\`, "_",
	"a", "a\x00", "a b", "a/", "a-", "A", "\x7f", "\u00ff", "\u0100", "\ud7fb", "\ue000", "\uffff", "\U00010000", "\u212b",
}

// IllFormed holds each way in which bytes fail to be UTF-8.
var IllFormed = []string{"\x80", "\xff", "\xc0\xaf", "\xe2\x82", "\xed\xa0\x80", "\xed\xb0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xe0\x80\xaf"}
