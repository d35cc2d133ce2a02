package suite

// A Rule is one rule of docs/format.md, as reports sum it up.
type Rule struct {
	Topic   string // a few words, for a table
	Summary string // what it asks, in one sentence without its full stop
}

// Rules holds every rule by its id.
var Rules = map[string]Rule{
	"V1": {"Which values have bytes", "Only null, booleans, integers, strings, symbols, arrays and objects with text keys have bytes; a float has none, not even 1.0"},
	"V2": {"UTF-8 without whitespace", "The bytes are UTF-8 JSON without whitespace, byte-order mark or final newline"},
	"V3": {"Strings in NFC", "Every string and key is put in exact NFC, and ill-formed text is refused, never copied or repaired"},
	"V4": {"Order of members", "Members are sorted by UTF-16 code units, and two keys that are equal in NFC are refused"},
	"V5": {"Escapes", `Only ", \ and the characters below U+0020 are escaped`},
	"V6": {"Integers", "Integers are plain decimal of any length"},
	"V7": {"Arrays and empty containers", "Arrays keep their order, and empty containers are [] and {}"},
	"V8": {"Strings are opaque", "A string is opaque, whatever it carries"},
	"V9": {"Refusing a value", "encode_value takes only an object, and refuses every fault as uncanonical.label_value"},

	"G1": {"Vocabulary of graphs", "Kinds, levels and provenances come from fixed lists, labels is an object, and a weight is null or a number not below zero"},
	"G2": {"Admitting a graph", "A graph is admitted in nine steps, each with its own code and subject; steps 1 to 7 read ids before NFC"},
	"G3": {"The envelope", "An envelope is schema_version, algorithm (from version 3), nodes and edges, in that order"},
	"G4": {"Order of nodes and edges", "Nodes and edges are sorted by UTF-8 bytes"},
	"G5": {"Refusing a graph", "encode_graph puts uncanonical.invalid_graph. before the codes of steps 1 to 7, and nothing before those of 8 and 9"},
	"G6": {"Form of ids", "An id is its escaped parts joined by /, and is never parsed back"},

	"D1": {"Labels of edges", "Two edges are the same if from, to and kind are equal after NFC"},
	"D2": {"The four classes", "Each label of either graph is in exactly one class"},
	"D3": {"The abstaining sign", "Only unset (unknown at version 1) abstains"},
	"D4": {"Coverage counts", "Coverage counts each graph's edges and node list"},
	"D5": {"The window", "The window is any object that has bytes, {} included, and is never inferred"},
	"D6": {"Refusing a diff", "Options come first, then the declared graph and its provenances, then the observed one, then the window"},
	"D7": {"The record's bytes", "Entries ascend by from, to and kind, by UTF-16 code units"},
	"D8": {"Nothing else enters", "No weight, node label, provenance or input order enters a record, though labels must have bytes"},

	"H1": {"Versions", "Each version has its own signs and members, and graphs of version 4 give a record of version 3"},
	"H2": {"Algorithms", "The algorithm is sha256, sha384 or sha512 in that spelling, and only sha256 before version 3"},
	"H3": {"The hash", "The hash is the named digest over exactly the bytes"},

	"A1":  {"Verifying JSON", "A record is one JSON object in well-formed UTF-8, without a byte-order mark"},
	"A2":  {"Verifying the version", "schema_version is an integer: 1 to 3 for a diff record, 1 to 4 for an envelope"},
	"A3":  {"Verifying the algorithm", "Versions 3 and 4 name a known algorithm, and versions 1 and 2 have no such member"},
	"A4":  {"Verifying the hash", "The claimed hash is the whole digest of the bytes as they are held"},
	"A5":  {"Verifying canonical form", "The bytes must be exactly what group V writes for their content"},
	"A6":  {"Verifying shape", "Every member of the version is there, of its type, and no other"},
	"A7":  {"Verifying vocabulary", "Kinds, levels, provenances and signs are those of the record's version"},
	"A8":  {"Verifying order", "Entries ascend strictly by UTF-16 code units, and an envelope's nodes and edges by UTF-8 bytes"},
	"A9":  {"Verifying membership", "No label is in two classes, changed signs are supplied and differ, and an envelope's edges name its nodes"},
	"A10": {"Verifying counts", "The edge counts equal what the classes hold, and the others stay within their bounds"},

	"B1":  {"Reading a body", "A body is strict JSON or else one string; member order, whitespace and escapes never matter, and nothing is normalized"},
	"B2":  {"Paths of differences", "Values of different types, unequal scalars, and a member or element on one side only are one difference at their path"},
	"B3":  {"What a string carries", "A string is a document if it is a JSON object or array, else a form if it has two or more key=value segments, else opaque"},
	"B4":  {"Embedded documents", "Two documents are compared as values, by the same engine, down to the inner path"},
	"B5":  {"Forms", "Two forms are compared key by key, still percent-encoded, and a repeated key's values in order"},
	"B6":  {"Ordered arrays", "The ordered engine compares arrays index by index, to the end of the longer, and absorbs nothing"},
	"B7":  {"Unordered arrays", "The unordered engine takes arrays as multisets at every depth, and absorbs those that agree only so"},
	"B8":  {"Ignored paths", "An ignored path is matched exactly and passed over with all under it, inside documents and forms too"},
	"B9":  {"Equal numbers", "Numbers are equal if their values are and both or neither are written as integers"},
	"B10": {"One policy for both engines", "Both engines share one policy for what strings carry"},
	"B11": {"Absent is not null", "Absent is not null"},
	"B12": {"Exact numbers", "Numbers are compared exactly, never through a float, and -0 equals 0"},
	"B13": {"Repeated names, lone surrogates", "Text that repeats a member name or holds a lone surrogate is not JSON"},
	"B14": {"Quoted keys in paths", `A key that is empty or holds . [ ] or " is the step ["key"]`},
	"B15": {"Leftover elements", "Leftovers are paired in order, at the baseline's index; documents and forms cancel by content; ignore holds in both engines"},
}
