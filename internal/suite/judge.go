package suite

import (
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
)

// A Fault is the way in which an answer is wrong, as a phrase for reports.
type Fault string

// The faults.
const (
	NoFault      Fault = ""
	Accepted     Fault = "accepted, but should have been refused"
	Refused      Fault = "refused, but should have been accepted"
	WrongCode    Fault = "rightly refused, but with the wrong code"
	WrongSubject Fault = "rightly refused, but with the wrong subject"
	Flawed       Fault = "the result is incomplete"
	WrongBytes   Fault = "the bytes differ"
	WrongHash    Fault = "the bytes are right, but the hash is wrong"
	WrongReading Fault = "rightly accepted, but with the wrong kind, version or algorithm"
	WrongPaths   Fault = "the paths differ"
)

// Judge compares an answer with the right one. Any refusal will do for another
// unless the target claims refusal_codes.
func Judge(want, got protocol.Answer, claims protocol.Abilities) Fault {
	switch {
	case want.Refusal == nil && got.Refusal == nil:
		return judgeResult(want, got)
	case got.Refusal == nil:
		return Accepted
	case want.Refusal == nil:
		return Refused
	case !claims.Has(protocol.RefusalCodes):
		return NoFault
	case got.Refusal.Code != want.Refusal.Code:
		return WrongCode
	case want.Refusal.Subject != nil && !slices.Equal(got.Refusal.Subject, want.Refusal.Subject):
		return WrongSubject
	}
	return NoFault
}

func judgeResult(want, got protocol.Answer) Fault {
	switch {
	case got.Flaw != "":
		return Flawed
	case got.Bytes != want.Bytes:
		return WrongBytes
	case got.Hash != want.Hash:
		return WrongHash
	case got.Kind != want.Kind || got.SchemaVersion != want.SchemaVersion || got.Algorithm != want.Algorithm:
		return WrongReading
	case !SameSet(got.Differences, want.Differences) || !SameSet(got.Absorbed, want.Absorbed):
		return WrongPaths
	}
	return NoFault
}

// SameSet reports whether two lists of paths are equal as sets.
func SameSet(a, b []string) bool {
	set := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
	return slices.Equal(set(a), set(b))
}
