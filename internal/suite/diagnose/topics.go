package diagnose

// A topic is one way in which an answer can be wrong. To add one, add a row
// below, and note it in the observe*.go file that reads that part of an answer.
type topic struct {
	layer layer
	// rule is the one that such an answer breaks. It is ofPlace if that depends
	// on where the clue is, and empty if the answer does not show it (vote.go).
	rule   string
	says   string // what is wrong; %s stands for the name of the clue's place
	advice string // what is right
	hints  hints

	follows []*topic // the topics whose bugs bring this one with them
	kindOf  *topic   // a topic from which only a small request tells it apart
	unless  unless
}

const ofPlace = "the rule of its place"

// hints holds the usual remedy in each language where the mistake is common.
type hints map[string]string

// unless holds a topic's rule in some circumstances. Input that is handled rightly when
// it is small, or comes first, is not misread: the code that it passes through is at fault.
type unless map[circumstance]string

// A layer says how low a topic is. A bug in one layer can show in those after it.
type layer int

const (
	spelling layer = iota // the right content, spelled otherwise: nothing else can cause that
	text                  // the characters of a string, the digits of a number
	values                // members, elements and their order
	content               // which labels, in which class
	summary               // counts, the order of entries
	hashing
	verdicts // refusals and paths, which show little but that they are wrong
)

const (
	literally   = "Write it literally"
	onlyNFC     = "Change nothing in a string but its normal form"
	keepOrder   = "Keep every element, in its order"
	everyMember = "Write every member"
	hashExactly = "Hash exactly the bytes that are returned, and write the digest in lowercase hexadecimal"
)

// The table of topics.
var (
	// How the bytes are spelled.
	byteOrderMark = &topic{layer: spelling, rule: "V2", says: "the bytes start with a byte-order mark", advice: "Write UTF-8 without one",
		hints: hints{"Python": `encode with "utf-8", not "utf-8-sig"`}}
	finalNewline = &topic{layer: spelling, rule: "V2", says: "a newline or a space follows the JSON", hints: newlineHints,
		advice: "End the bytes at the closing brace. A program that is run with --as may end its output with one line end if --trim-newline is given"}
	whitespace = &topic{layer: spelling, rule: "V2", says: "there is whitespace between tokens", advice: "Write none", hints: hints{
		"Python":     `json.dumps(..., separators=(",", ":")), without indent`,
		"JavaScript": "JSON.stringify without its third argument",
		"Rust":       "serde_json::to_string, not to_string_pretty"}}
	longEscape = &topic{layer: spelling, rule: "V5", says: "a character that has a short escape gets a long one",
		advice: `Write \" \\ \b \t \n \f \r`}
	upperEscape = &topic{layer: spelling, rule: "V5", says: "escapes use uppercase hexadecimal", advice: "Write lowercase", hints: hints{
		"Python": `f"\\u{ord(c):04x}", with a lowercase x`,
		"Java":   "with Jackson 2.14 or later, disable JsonWriteFeature.WRITE_HEX_UPPER_CASE"}}
	escapedSlash = &topic{layer: spelling, rule: "V5", says: "the slash is escaped", advice: literally, hints: hints{
		"Python": "ujson.dumps(..., escape_forward_slashes=False)",
		"Java":   "org.json and json-simple escape it; quote strings yourself",
		"Elixir": "leave out Jason's escape: :html_safe"}}
	escapedHTML = &topic{layer: spelling, rule: "V5", says: "ASCII punctuation is escaped, as for HTML", advice: literally, hints: hints{
		"Go":   "json.Encoder.SetEscapeHTML(false); json.Marshal always escapes <, > and &",
		"Java": "new GsonBuilder().disableHtmlEscaping()"}}
	escapedNonASCII = &topic{layer: spelling, rule: "V5", says: "characters outside ASCII are escaped", advice: literally, hints: hints{
		"Python": "json.dumps(..., ensure_ascii=False)",
		"Java":   "with Jackson, leave ESCAPE_NON_ASCII off, and write to a String before encoding as UTF-8",
		"Elixir": "leave out Jason's escape: :unicode_safe"}}
	escapedSeparator = &topic{layer: spelling, rule: "V5", says: "the line and paragraph separators are escaped, as for JavaScript",
		advice: literally, follows: []*topic{escapedNonASCII}, hints: hints{
			"Go":     "encoding/json escapes them even with SetEscapeHTML(false); quote strings yourself",
			"Java":   "Gson always escapes them; quote strings yourself",
			"Elixir": "leave out Jason's escape: :javascript_safe"}}
	escapedControl = &topic{layer: spelling, rule: "V5", says: "U+007F or the C1 controls are escaped", advice: literally,
		follows: []*topic{escapedNonASCII}}
	escapedAstral = &topic{layer: spelling, rule: "V5", says: "characters above U+FFFF are escaped", advice: literally,
		follows: []*topic{escapedNonASCII}, hints: escapedNonASCII.hints}
	escapedSurrogate = &topic{layer: spelling, rule: "V5", says: "half of a surrogate pair is written as an escape",
		advice: "Write the whole character literally", follows: []*topic{escapedNonASCII}}

	// Strings and numbers that come out as others.
	wrongNFC = &topic{layer: text, rule: "V3", says: "text is not put in exact NFC", hints: hints{
		"Python":     `unicodedata.normalize("NFC", s), on keys and ids too`,
		"JavaScript": `s.normalize("NFC"), on keys and ids too`,
		"Go":         "canonical.Append of this kit; x/text's norm.NFC alone is not exact",
		"Java":       "Normalizer.normalize(s, Normalizer.Form.NFC)",
		"Rust":       "s.nfc() of the unicode-normalization crate",
		"Elixir":     ":unicode.characters_to_nfc_binary is not exact on Hangul and Bengali; see docs/implementing.md"}}
	lateNFC = &topic{layer: text, rule: "V3", says: "text is put in NFC after it is escaped, so a mark joins the last letter of an escape",
		advice: "Normalize each string first, and escape it then"}
	changedText = &topic{layer: text, rule: "V3", says: "text outside ASCII is changed", advice: onlyNFC,
		kindOf: wrongNFC, follows: []*topic{wrongNFC}}
	wrongEncoding = &topic{layer: text, rule: "V2", says: "characters outside ASCII are not written in UTF-8",
		advice: "Use UTF-8 throughout, for the adapter's stdin and stdout too, and never cut text inside a character"}
	brokenString = &topic{layer: text, rule: "V5", says: "strings are not escaped as JSON requires",
		advice: `Escape each of ", \ and the characters below U+0020 exactly once, and drop none`}
	alteredString = &topic{layer: text, rule: "V8", says: "strings are altered", advice: onlyNFC,
		follows: []*topic{brokenString}, unless: unless{afterOthers: "V3", withLargeOutput: "V2"}}
	parsedString = &topic{layer: text, rule: "V8", says: "the JSON or the form pairs inside a string are interpreted",
		advice: "Write a string as it is, whatever it carries", kindOf: alteredString, follows: []*topic{alteredString}, unless: alteredString.unless}
	wrongSymbol  = &topic{layer: text, rule: "V1", says: "symbols are not written as their names"}
	wrongInteger = &topic{layer: text, rule: "V6", says: "integers are not written exactly, in plain decimal",
		hints: hints{
			"Python":     "keep an int, and write str(n)",
			"JavaScript": "keep a BigInt, and write n.toString()",
			"Go":         "keep a json.Number (Decoder.UseNumber) or a big.Int",
			"Java":       "keep a BigInteger",
			"Rust":       "keep the digits, as with serde_json's arbitrary_precision feature"}}
	undecodedTag = &topic{layer: text, rule: ofPlace, says: "the adapter leaves the tag %s undecoded, so it is written as an object",
		advice: `Decode tags at every depth before calling the implementation ("Tagged values" in docs/protocol.md)`}
	textTopics = []*topic{wrongNFC, changedText, wrongEncoding, brokenString, alteredString}

	// The structure of values.
	notJSON  = &topic{layer: values, rule: "V2", says: "the bytes are not JSON"}
	cutShort = &topic{layer: values, rule: "V2", says: "the bytes are cut short",
		advice: "Look for a length counted in characters, a fixed buffer, a C string that ends at U+0000, or a missing flush"}
	wrongType  = &topic{layer: values, rule: "V1", says: "values change their type"}
	wrongEmpty = &topic{layer: values, rule: "V7", says: "an empty container is written as something else", advice: "Write [] and {}",
		hints: hints{"Go": "a nil slice or map is written as null; make an empty one"}}
	resizedArray   = &topic{layer: values, rule: "V7", says: "arrays lose or gain elements", advice: keepOrder}
	reorderedArray = &topic{layer: values, rule: "V7", says: "arrays are reordered", advice: keepOrder, kindOf: resizedArray}
	otherKeys      = &topic{layer: values, rule: "V4", says: "objects are written with other keys than were given", advice: onlyNFC, follows: textTopics}
	memberOrder    = &topic{layer: values, rule: "V4", says: "members are in the wrong order",
		advice: "Sort the NFC keys, unescaped, by their UTF-16 code units", hints: hints{
			"Python":     `sorted(..., key=lambda s: s.encode("utf-16-be"))`,
			"JavaScript": "compare with < and >, which go by code units",
			"Go":         "slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))",
			"Java":       "String.compareTo",
			"Rust":       "a.encode_utf16().cmp(b.encode_utf16())",
			"Elixir":     "Enum.sort_by(&:unicode.characters_to_binary(&1, :utf8, :utf16))"}}
	droppedBlank = &topic{layer: values, rule: "V1", says: "members are dropped", advice: everyMember}
	droppedProto = &topic{layer: values, rule: "V4", says: "a member named __proto__ is dropped", advice: everyMember, kindOf: droppedMember,
		hints: hints{"JavaScript": "a plain object takes no such member by assignment; use a Map, or Object.create(null)"}}
	droppedEmpty = &topic{layer: content, rule: "V7", says: "members are dropped", advice: everyMember,
		follows: []*topic{droppedBlank}}
	droppedMember = &topic{layer: content, rule: ofPlace, says: "members of %s are dropped", advice: everyMember, unless: unless{withTwoStrings: "V4"}}
	addedMember   = &topic{layer: content, rule: ofPlace, says: "members are added to %s", advice: "Write what the caller gave, and no more"}

	// What the format fixes in a record or an envelope.
	wrongShape = &topic{layer: content, rule: ofPlace, says: "a part of %s is missing or of the wrong type", hints: wrongEmpty.hints,
		follows: []*topic{droppedBlank, droppedEmpty, wrongEmpty}}
	extraMember  = &topic{layer: content, rule: ofPlace, says: "there are members in %s that it must not have"}
	leakedMember = &topic{layer: content, rule: "D8", says: "there are members in %s that no record may have"}
	fixedOrder   = &topic{layer: content, rule: ofPlace, says: "the members of %s are in the wrong order", follows: []*topic{memberOrder},
		advice: "Sort them by name (V4)"}
	envelopeOrder = &topic{layer: content, rule: "G3", says: "the members of the envelope are in the wrong order",
		advice: "This one object is not sorted: write schema_version, algorithm, nodes, edges"}
	misplacedInVersion = &topic{layer: content, rule: "H1", says: "members are written at the wrong versions",
		advice: "The sign counts start with version 2, and algorithm with version 3", follows: []*topic{wrongShape, droppedBlank}}
	wrongVersion = &topic{layer: content, rule: "H1", says: "the bytes name the wrong version",
		advice: "An envelope has its graph's version; so has a record, except that graphs of version 4 give a record of version 3"}
	wrongAlgorithm = &topic{layer: content, rule: "H2", says: "the bytes name the wrong algorithm",
		advice: "Name the one that the request asks for, in lowercase, and sha256 if it asks for none"}
	rawIDs = &topic{layer: content, rule: "D1", says: "some ids are not put in NFC (V3)", follows: []*topic{wrongNFC}, hints: wrongNFC.hints,
		advice: "Normalize both ends of each edge before comparing, sorting and writing"}
	strangeIDs = &topic{layer: content, rule: ofPlace, says: "ids are written that no node has", follows: textTopics,
		advice: "Write each id as it was given, in NFC"}
	wrongList = &topic{layer: content, rule: "G3", says: "the envelope does not list the nodes and edges that were given",
		advice: "Write every node and every edge once, of both provenances"}
	changedWord = &topic{layer: content, rule: "G3", says: "a kind or a level is not written as it was given"}
	changedSign = &topic{layer: content, rule: "H1", says: "a sign is not written as it was given",
		advice: "Each version has its own signs; never translate one"}

	// Which label is in which class.
	wrongClass = &topic{layer: content, rule: "D2", says: "edges are put in the wrong class", unless: unless{withTwoStrings: "D1"},
		advice: "In one graph only: declared_never_observed or observed_but_undeclared. " +
			"In both: changed_sign if two supplied signs differ, else declared_and_observed"}
	wrongIdentity = &topic{layer: content, rule: "D1", says: "edges are not matched by their labels", kindOf: wrongClass,
		advice: "Two edges are the same if from, to and kind are equal after NFC, field by field, and only then", unless: unless{withManyEdges: "D2"}}
	abstainerChanges = &topic{layer: values, rule: "D2", says: "an abstaining sign is taken for a change", kindOf: wrongClass,
		advice: "changed_sign needs two supplied signs that differ", follows: []*topic{wrongClass}}
	wrongAbstainer = &topic{layer: content, rule: "D3", says: "edges are put in the wrong class where a sign abstains or is ungoverned",
		advice: "Only unset abstains (unknown at version 1), and then nothing has changed; ungoverned is a supplied sign",
		kindOf: wrongClass, follows: []*topic{wrongClass, wrongIdentity, abstainerChanges}, unless: unless{afterOthers: "D2"}}
	entrySigns = &topic{layer: summary, rule: "D7", says: "a changed_sign entry has the wrong signs", unless: unless{afterOthers: "D2"},
		advice: "declared_sign is the declared edge's, and observed_sign the observed edge's"}

	// Order and counts.
	entryOrder = &topic{layer: summary, rule: "D7", says: "entries are in the wrong order", follows: []*topic{reorderedArray},
		advice: "Sort by from, then to, then kind, each by UTF-16 code units after NFC", hints: memberOrder.hints}
	graphOrder = &topic{layer: summary, rule: "G4", says: "nodes or edges are in the wrong order", follows: []*topic{reorderedArray},
		advice: "Sort nodes by NFC id, and edges by from, to, kind and provenance, each by UTF-8 bytes", hints: hints{
			"Python":     "compare the strings themselves, which go by code points",
			"JavaScript": "Buffer.compare(Buffer.from(a), Buffer.from(b))",
			"Java":       "Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8))"}}
	nodeCounts = &topic{layer: summary, rule: "D4", says: "node counts are wrong",
		advice: "Count each graph's node list, touched by an edge or not, and compare ids in NFC"}
	edgeCounts = &topic{layer: summary, rule: "D4", says: "edge counts are wrong",
		advice: "Count all of each graph's edges; declared_and_observed counts that class plus changed_sign"}
	endpointCounts = &topic{layer: summary, rule: "D4", says: "endpoint counts are wrong",
		advice: "Count one graph's edges that have both ends in the other graph's node list"}
	signCounts = &topic{layer: summary, rule: "D4", says: "sign counts are wrong", unless: unless{afterOthers: "D2"},
		follows: []*topic{wrongAbstainer, abstainerChanges},
		advice:  "Count the labels in both graphs that are signed on that side and abstain on the other"}

	// The hash.
	wrongHash = &topic{layer: hashing, rule: "H3", says: "the hash is not the digest of the bytes", advice: hashExactly}
	rareHash  = &topic{layer: hashing, rule: "H3", says: "the %s hash is wrong", advice: hashExactly,
		follows: []*topic{wrongHash, wrongAlgorithm}}
	otherDigest = &topic{layer: hashing, rule: "H3", says: "the hash is of the wrong algorithm", advice: "Use the digest that the bytes name (H2)",
		follows: []*topic{wrongAlgorithm}}

	// Refusals.
	accepted     = &topic{layer: verdicts, says: "input is accepted that must be refused"}
	refused      = &topic{layer: verdicts, says: "valid input is refused"}
	wrongCode    = &topic{layer: verdicts, says: "the wrong refusal is given"}
	wrongPrefix  = &topic{layer: verdicts, says: "the refusal code has the wrong prefix"}
	wrongSubject = &topic{layer: verdicts, says: "the refusal is right, but its subject is not"}
	precedence   = &topic{layer: verdicts, says: "of two faults, the wrong one is named",
		advice: "Check in the order of the rules, each over the whole input before the next"}
	missedCheck = &topic{layer: verdicts, says: "the %s check misses faults"}
	eagerCheck  = &topic{layer: verdicts, says: `records that have no such fault are refused as "%s"`}
	misreported = &topic{layer: verdicts, says: "a record is accepted, but misreported"}

	// Comparisons.
	wrongPaths  = &topic{layer: verdicts, says: "bodies are compared wrongly"}
	cappedPaths = &topic{layer: content, rule: "B2", says: "the list of differences is cut short", advice: "Report every path that differs"}
	pathSteps   = &topic{layer: content, rule: "B2", says: "the right places are reported, but their paths are spelled otherwise",
		advice: `A path is $, then .key or [index] for each step; only a key that is empty or holds . [ ] or " is written ["key"]`}
	pathQuoting = &topic{layer: summary, rule: "B14", says: pathSteps.says, advice: pathSteps.advice,
		kindOf: pathSteps, follows: []*topic{pathSteps}}

	// Answers that cannot be read at all.
	noAnswer        = &topic{layer: verdicts, says: "%s"}
	errorForRefusal = &topic{layer: verdicts, says: `the adapter answers with an "error" where a refusal is due`,
		advice: `An "error" means that the adapter itself failed. For input that the format refuses, answer {"refusal":{"code":...}}`}
	incomplete = &topic{layer: verdicts, says: "answers are incomplete", advice: "docs/protocol.md lists each op's answer"}
	tooLong    = &topic{layer: verdicts, says: "the bytes are far too long"}
	unknown    = &topic{layer: verdicts, says: "answers are wrong"}
)

// The hints that go with a guess, and not with a whole topic.
var (
	newlineHints = hints{"Python": "take the bytes before print() or a file adds a line end", "Go": "json.Encoder.Encode appends a newline; trim it"}
	localeHints  = hints{"JavaScript": "compare with < and >, not localeCompare", "Java": "String.compareTo, not a Collator"}
	blankHints   = hints{"Go": "leave out omitempty", "Java": "new GsonBuilder().serializeNulls()", "Rust": "leave out skip_serializing_if"}
	streamHints  = hints{"Go": "x/text's norm.NFC inserts U+034F after 30 marks; use canonical.Append of this kit"}
	objectHints  = hints{"JavaScript": "write the members from a sorted array; an object puts integer-like keys first"}
	hexHints     = hints{"Python": "hexdigest()", "JavaScript": `digest("hex")`, "Java": "HexFormat.of().formatHex(digest)",
		"Elixir": "Base.encode16(digest, case: :lower)"}
)
