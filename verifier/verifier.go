// Package verifier judges held bytes: a connectome diff record (versions 1 to
// 3) or graph envelope (versions 1 to 4), its hash and its signature.
//
// A record is one canonical JSON object. With a "classes" member it is a diff
// record, and without one a graph envelope. It must pass ten rules, group A of
// docs/format.md, and the first rule that fails gives the refusal, wherever in
// the bytes its fault is:
//
//	A1   json         it is one JSON object in well-formed UTF-8
//	A2   version      its schema_version is known for its kind
//	A3   algorithm    it names a known digest if and only if its version does
//	A4   hash         that digest of the bytes is the one claimed
//	A5   uncanonical  the bytes are the only spelling of their content
//	A6   shape        it has its version's members, of the right types
//	A7   vocabulary   kinds, levels, provenances and signs are its version's
//	A8   order        its lists are strictly ascending
//	A9   membership   every edge is where it can be
//	A10  counts       its coverage counts fit its classes
//
// A record that passes is unchanged since it was hashed and consistent with
// itself. That does not show that it is true of the graphs it was made from.
//
// Everything here is a pure function of its arguments and safe for concurrent
// use. Valid bytes are read once and never re-encoded, in time close to linear
// and with extra memory of at most twice their size.
//
// # Reading the code
//
// The package shares no encoder with the reference, so that each checks the other.
// It walks the bytes once. A check that fails notes a fault and the walk goes on,
// since a lower rule may yet fail further on; the lowest rule's fault is kept.
// Read the files in this order:
//
//	verifier.go        judge, the whole procedure, with A4
//	error.go           how faults are noted, and which one wins
//	root.go            the walk over the record's own members
//	diff.go            the walk over a diff record's classes, and its last checks
//	envelope.go        the walk over an envelope's nodes and edges, and its last checks
//	a1_json.go         A1: the scanner, through which every byte passes
//	a1_string.go       A1: the scanner's reading of a string
//	a2_a3_version.go   A2 and A3
//	a5_canonical.go    A5: whitespace, numbers, NFC, escapes and the order of members
//	a5_root_order.go   A5: the order of the record's own members
//	a6_shape.go        A6
//	a7_vocabulary.go   A7
//	a8_order.go        A8
//	a9_membership.go   A9
//	a10_counts.go      A10
//
// Three files serve those and decide nothing: text.go compares strings as they are
// spelled, ids.go numbers the ids, and pointer.go says where a fault is.
//
// Signatures are apart from all this: key.go reads keys, signature.go reads and
// checks signatures, carrier.go does so for the COSE carrier, scheme.go holds the
// three algorithms, and encoding.go undoes hexadecimal and base64.
package verifier

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/versions"
)

// A Kind tells a diff record from a graph envelope.
type Kind string

// The two kinds of record.
const (
	Diff  Kind = "diff"
	Graph Kind = "graph"
)

// noun is the kind's name in messages.
func (k Kind) noun() string {
	if k == Diff {
		return "diff record"
	}
	return "graph envelope"
}

// Info says what a record is. It is filled as far as it is known, on failure
// too: Kind once A1 holds, Version once A2 does, and the rest once A3 does.
type Info struct {
	Kind      Kind
	Version   int    // the record's schema_version
	Algorithm string // "sha256", "sha384" or "sha512"; "sha256" if the version names none
	Hash      string // that digest of the bytes, in lowercase hexadecimal
}

// Verify checks data against rules A1 to A10. The claimed hash is lowercase
// hexadecimal; anything else, the empty string too, fails A4.
//
// The error is nil, an [*Error] or [ErrTooDeep].
func Verify(data []byte, hash string) (Info, error) {
	return judge(data, &hash)
}

// Check is [Verify] without A4. It shows that data is a valid record, and not
// that it is the record that someone hashed.
func Check(data []byte) (Info, error) {
	return judge(data, nil)
}

func judge(data []byte, claimed *string) (Info, error) {
	r := record{scanner: scanner{data: data}}
	r.readRoot()
	if r.tooDeep {
		return Info{}, ErrTooDeep
	}
	info, row := r.identify()
	if r.failed(ruleAlgorithm) {
		return info, r.refusal()
	}
	digest := versions.NewHash(info.Algorithm)
	digest.Write(data)
	info.Hash = hex.EncodeToString(digest.Sum(nil))
	if claimed != nil && *claimed != info.Hash {
		r.note(ruleHash, 0, hashMismatch(info, *claimed))
		return info, r.refusal()
	}
	if info.Kind == Diff {
		r.finishDiff(row)
	} else {
		r.finishEnvelope(row)
	}
	return info, r.refusal()
}

func hashMismatch(info Info, claimed string) string {
	actual := fmt.Sprintf("the record's %s hash is %s", info.Algorithm, info.Hash)
	switch {
	case claimed == "":
		return actual + ", and no hash was given to compare it with"
	case strings.Trim(claimed, "0123456789abcdef") != "":
		return actual + ", and the claimed hash is not lowercase hexadecimal"
	case len(claimed) != len(info.Hash):
		return fmt.Sprintf("%s, and the claimed hash has %d digits where %s has %d", actual, len(claimed), info.Algorithm, len(info.Hash))
	}
	return actual + ", not the claimed " + claimed
}
