package generate

import (
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// This file is all that suite 2 generates. It is frozen, and so is what the
// functions that it names ask: the lock's test fails if one request changes.

var suite2Subjects = []subject{
	{op: protocol.EncodeValue}, {op: protocol.Verify},
	{op: protocol.Compare, engine: protocol.Ordered}, {op: protocol.Compare, engine: protocol.Unordered},
	{op: protocol.EncodeGraph, version: 1}, {op: protocol.Diff, version: 1},
	{op: protocol.EncodeGraph, version: 2}, {op: protocol.Diff, version: 2},
	{op: protocol.EncodeGraph, version: 3}, {op: protocol.Diff, version: 3},
	{op: protocol.EncodeGraph, version: 4}, {op: protocol.Diff, version: 4},
}

// The ops that write what verify may be asked to accept.
var (
	records   = []string{protocol.Diff}
	envelopes = []string{protocol.EncodeGraph}
	bothKinds = []string{protocol.Diff, protocol.EncodeGraph}
)

// stateKind is the kind whose probes must go to one process, in their order.
const stateKind = "state"

// suite2Topics needs the stored cases, of which it makes twins.
func suite2Topics(stored []suite.Case) []topic {
	const why = "Some input is handed to the stock JSON writer, which goes unseen while that input is already in order."
	return append([]topic{
		{kind: "twin", name: "of-suite-1", why: why, writers: twinsOf(stored, 1), unsampled: true},
		{kind: "twin", name: "of-suite-2", why: why, writers: twinsOf(stored, 2), unsampled: true},
	}, suite2...)
}

var suite2 = []topic{
	// Something is large, and takes a path of its own.
	{kind: "inflation", name: "strings", why: "A long string takes a fast path, or is scanned a word at a time, and one kind of character is missed.",
		writers: longStrings, accepts: records, compare: longStringsCompared},
	{kind: "inflation", name: "prefixes", why: "Keys or ids are sorted, hashed or told apart by only a part of their text.",
		writers: sharedPrefixes, accepts: bothKinds, compare: sharedPrefixesCompared},
	{kind: "inflation", name: "members", why: "An object with many members is sorted or matched in another way than a small one.",
		writers: manyMembers, accepts: records, compare: manyMembersCompared},
	{kind: "inflation", name: "arrays", why: "A long array, or one whose elements look alike, takes a path of its own.",
		writers: longArrays, accepts: envelopes, compare: longArraysCompared},
	{kind: "inflation", name: "depth", why: "Past some depth a value is handed to other code, which keeps fewer rules.",
		writers: deepValues, accepts: bothKinds, compare: deepValuesCompared},
	{kind: "inflation", name: "numbers", why: "A number is handled in words or in groups of digits, and goes wrong where two meet.",
		writers: longIntegers, accepts: records, compare: longNumbersCompared},
	{kind: "inflation", name: "graphs", why: "A large graph is indexed, merged or sorted in another way than a small one.",
		graphs: largeGraphs, accepts: records},
	{kind: "inflation", name: "shape", why: "A sort key, an index or a scan assumes something of ids and keys that the format does not promise.",
		writers: oddShapes, graphs: oddGraphs, accepts: bothKinds, compare: oddShapesCompared},
	{kind: "inflation", name: "extremes", why: "A weight, a version or a sum of counts is read into a type too narrow for it.",
		graphs: extremeWeights, verify: extremeNumbersHeld},
	{kind: "inflation", name: "version", why: "The code for large graphs knows the signs and the counts of only one version.",
		graphs: largeGraphOfVersion, verify: largeGraphsOfVersionsHeld, unsampled: true},
	{kind: "inflation", name: "embedded", why: "A long string is no longer looked into, or is judged by how it starts.",
		compare: longEmbedded},
	{kind: "inflation", name: "repeats", why: "Long arrays first cancel what they share at the same place or at their end, which leaves other copies of a repeated element.",
		compare: repeatsCompared},
	{kind: "inflation", name: "counts", why: "A count or an index is kept in 8 or 16 bits, or a list stops at some length.",
		value: highCounts, graph: highCountsOfGraph, diff: highCountsOfDiff, verify: highCountsHeld, compare: highCountsCompared},

	// Something ends just where a buffer does. The kind "allocation" sorts first,
	// so that it runs before other cases have made every buffer large.
	{kind: "allocation", name: "growth", why: "A buffer that is kept between requests grows by a guess of the bytes that each character takes.",
		writers: growingOutputs, accepts: records},
	{kind: "boundary", name: "total", why: "Bytes that just fill a buffer or a digest's block, or just overflow it, are lost or taken twice.",
		writers: exactOutputs, accepts: records, verify: exactHeld, compare: exactBodies},
	{kind: "boundary", name: "string", why: "A string that just fills a buffer, or a length field, is cut or misread.",
		writers: exactStrings, accepts: records, compare: exactStringsCompared},
	{kind: "boundary", name: "request", why: "A request that just fills the adapter's buffer is cut, or waits for more.",
		writers: exactRequests, verify: exactRequests, compare: exactRequests},
	{kind: "boundary", name: "seam", why: "Text is decoded, normalized, escaped or hashed in pieces, and a character or a sequence lies across two.",
		writers: seams, graphs: seamsOfDigests, accepts: records, verify: seamsHeld, compare: seamsCompared},
	{kind: "boundary", name: "start", why: "Each piece of a long text is treated as a text of its own, and loses a byte-order mark or spaces at its start.",
		writers: pieceStarts, accepts: records, verify: pieceStartsHeld, compare: pieceStartsCompared},
	{kind: "boundary", name: "digest", why: "A digest is handled as a number, and loses its leading zeros.",
		graphs: zeroDigests, accepts: records},

	// One fault hides in much that is valid.
	{kind: "needle", name: "value", why: "A check is skipped in a large value, or for one place in it.",
		writers: valueNeedles, verify: heldValueNeedles, compare: changeNeedles},
	{kind: "needle", name: "text", why: "A long string is checked only in part, or a word at a time.",
		writers: textNeedles, verify: heldTextNeedles, compare: characterNeedles},
	{kind: "needle", name: "element", why: "A check of each node, edge or entry is skipped in a large input, or for one place in it.",
		graphs: elementNeedles, verify: heldElementNeedles, compare: syntaxNeedles},
	{kind: "needle", name: "pair", why: "Two things are set against each other only if they are near, or in the same block.",
		writers: pairNeedles, verify: heldPairNeedles, compare: swapNeedles},
	{kind: "needle", name: "precedence", why: "A large input is checked in pieces, so that an early fault hides a later one that outranks it.",
		graphs: rankedNeedles, verify: heldRankedNeedles},
	{kind: "needle", name: "count", why: "The counts of a large record are checked loosely, or not at all.",
		verify: heldCountNeedles},

	// Things that differ are taken for equal.
	{kind: "look-alike", name: "texts", why: "Texts that only look alike are taken for equal, because they are decoded, folded or tidied first.",
		writers: LookAlikes.written, graphs: LookAlikes.dangling, accepts: records, verify: LookAlikes.held, compare: LookAlikes.compared},
	{kind: "collision", name: "texts", why: "Texts are taken for equal because their hashes are.",
		writers: Colliding.written, graphs: Colliding.dangling, accepts: records, verify: Colliding.held, compare: Colliding.compared},
	{kind: "look-alike", name: "joins", why: "Fields are joined into one key, so that text can move from one field to the next unseen.",
		writers: joins, accepts: records, compare: joinsCompared},
	{kind: "look-alike", name: "words", why: "A word is trimmed, folded, matched in part or looked up in the wrong list.",
		graphs: almostWords, verify: almostWordsHeld},
	{kind: "look-alike", name: "names", why: "A member is tidied or left out because its name suggests what it means.",
		writers: tellingMembers, accepts: records, compare: tellingMembersCompared},
	{kind: "look-alike", name: "extras", why: "A member too many goes unseen, because of its name or its value.",
		verify: extraMembersHeld},
	{kind: "collision", name: "values", why: "Values are taken for equal because the host's equality, or a digest of their parts, says so.",
		writers: confusableValues, accepts: records, compare: confusableValuesCompared},
	{kind: "collision", name: "siblings", why: "A value is given the bytes, or spared the checks, of one beside it that the host takes for equal.",
		writers: alikeSiblings, unsampled: true},
	{kind: "collision", name: "claimed-hash", why: "A claimed hash is compared in part, as a number, or by a sum or an xor of its parts.",
		verify: claimedHashes},

	// Many shortcuts are right for each awkward thing alone, and wrong where two meet.
	// Nobody can list those meetings, so these topics try them all, at a small size.
	{kind: "combination", name: "characters", why: "Each awkward character is handled well alone, but not beside a certain other one.",
		writers: adjacentCharacters, accepts: records, compare: adjacentCharactersCompared},
	{kind: "combination", name: "order", why: "A sort is skipped, or its method chosen, by a look at only some of the keys or ids.",
		writers: fewKeys, graphs: fewIDs, accepts: records, verify: orderedPairsHeld},
	{kind: "combination", name: "graphs", why: "A shortcut holds for most small graphs, but not with a loop, an unused node, or an id that NFC moves.",
		graphs: smallGraphs, accepts: bothKinds, verify: leastCountsHeld},
	{kind: "combination", name: "faults", why: "A fault is missed for some ids, or the wrong one of two faults is named.",
		writers: combinedKeyFaults, graphs: combinedGraphFaults, verify: combinedFaultsHeld},
	{kind: "combination", name: "syntax", why: "A reader of JSON or of forms takes a little more, or a little less, than the grammar.",
		verify: syntaxHeld, compare: syntaxCompared},
	{kind: "combination", name: "values", why: "Two small values are compared by a shortcut that is wrong for some pairs, or beside an ignored path.",
		compare: smallValuesCompared},
	{kind: "combination", name: "edits", why: "Two sides that are nearly equal are judged by their exceptions, or by a sum that a moved value leaves the same.",
		diff: nearlyEqualGraphs, accepts: records, compare: editedBodies},

	// A value is of the wrong type.
	{kind: "type", name: "member", why: "A derived deserializer, or a loose test, takes a value of another JSON type for the right one.",
		graphs: confusedGraphs, verify: confusedHeld},

	// NFC is not exact.
	{kind: "nfc", name: "edges", why: "NFC composes what it must not: just outside a Hangul range, past a mark that blocks, or a second final consonant.",
		writers: edgesOfNFC, accepts: bothKinds, verify: edgesOfNFCHeld, compare: edgesOfNFCCompared},
	{kind: "nfc", name: "sweep", why: "A table or a quick test of NFC is wrong for a few of the characters of Unicode 13.0.",
		writers: sweep, accepts: records, verify: sweepHeld, compare: sweepCompared},

	// One request spoils a later one.
	{kind: stateKind, name: "after-refusal", why: "A refusal leaves something behind, such as half-written bytes or ids already seen, and the next request meets it.",
		writers: afterRefusal, verify: afterRefusal, compare: afterRefusal, unsampled: true},
	{kind: stateKind, name: "many-refusals", why: "Each refusal leaks a little, such as a level of depth or a pooled buffer, until valid input fails.",
		writers: manyRefusals, verify: manyRefusals, compare: manyRefusals},
	{kind: stateKind, name: "stale", why: "A table is emptied by raising a stamp, and old ids count again when the stamp comes round.",
		graphs: staleIDs, verify: staleIDs},
	{kind: stateKind, name: "neighbours", why: "A cache leaves one thing out of its key, or is spoilt by its first use.",
		value: valueNeighbours, graph: graphNeighbours, diff: diffNeighbours, verify: neighboursHeld, compare: neighboursCompared},
	{kind: stateKind, name: "large-neighbours", why: "Only large input is cached, under its length, its ends or its claimed hash.",
		writers: largeNeighbours, verify: largeNeighboursHeld, compare: largeNeighboursCompared},
	{kind: stateKind, name: "sizes", why: "A buffer or a table that has grown, or filled, is not cleared for the next request.",
		writers: afterGrowth, graphs: afterLargerGraphs, accepts: records, compare: afterGrowthCompared},
	{kind: stateKind, name: "settings", why: "What was worked out for one version, digest, engine or operation is used for another.",
		value: acrossOperations, graphs: acrossSettings, verify: acrossSettingsHeld, compare: acrossEngines, unsampled: true},
}
