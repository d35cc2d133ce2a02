package suite

import (
	"testing"

	"github.com/conform/conform/internal/suite/protocol"
)

func TestJudge(t *testing.T) {
	type answer = protocol.Answer
	refusal := func(code string, subject ...string) answer {
		return answer{Refusal: &protocol.Refusal{Code: code, Subject: subject}}
	}
	for _, c := range []struct {
		reason        string
		want, got     answer
		codes, anyOne Fault // with and without refusal_codes
	}{
		{"the same bytes pass", answer{Bytes: "{}"}, answer{Bytes: "{}"}, NoFault, NoFault},
		{"bytes are judged before the hash", answer{Bytes: "{}", Hash: "a"}, answer{Bytes: "[]", Hash: "b"}, WrongBytes, WrongBytes},
		{"the hash is judged too", answer{Hash: "a"}, answer{Hash: "b"}, WrongHash, WrongHash},
		{"a missing member is not an empty one", answer{}, answer{Flaw: "bytes"}, Flawed, Flawed},
		{"verify must read the version", answer{SchemaVersion: 2}, answer{SchemaVersion: 3}, WrongReading, WrongReading},
		{"paths are sets", answer{Differences: []string{"a", "b"}}, answer{Differences: []string{"b", "a", "a"}}, NoFault, NoFault},
		{"an absorbed path is no difference", answer{Absorbed: []string{"a"}}, answer{Differences: []string{"a"}}, WrongPaths, WrongPaths},
		{"a result is no refusal", refusal("x"), answer{}, Accepted, Accepted},
		{"a refusal is no result", answer{}, refusal("x"), Refused, Refused},
		{"the code counts only if claimed", refusal("x"), refusal("y"), WrongCode, NoFault},
		{"so does the subject", refusal("x", "a"), refusal("x", "b"), WrongSubject, NoFault},
		{"a subject that is not expected is not judged", refusal("x"), refusal("x", "b"), NoFault, NoFault},
	} {
		if got := Judge(c.want, c.got, protocol.Everything); got != c.codes {
			t.Errorf("%s: with refusal_codes, got %q", c.reason, got)
		}
		if got := Judge(c.want, c.got, protocol.Abilities{}); got != c.anyOne {
			t.Errorf("%s: without refusal_codes, got %q", c.reason, got)
		}
	}
}
