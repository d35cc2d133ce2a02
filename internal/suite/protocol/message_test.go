package protocol

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/jsontree"
)

func read(op, text string) (Answer, error) {
	members, err := Open([]byte(text), 1)
	if err != nil {
		return Answer{}, err
	}
	return ReadAnswer(op, members)
}

var answers = []struct {
	reason, text string
	want         *Answer // nil if there is nothing to judge
}{
	{"typed serializers write null for what is absent", `{"id":1.0,"bytes":"x","hash":"y","refusal":null,"error":null,"extra":1}`, &Answer{Bytes: "x", Hash: "y"}},
	{"bytes may be a tag", `{"id":1,"bytes":{"$bytes":"61ff"},"hash":""}`, &Answer{Bytes: "a\xff"}},
	{"a lone surrogate must not pass for U+FFFD", `{"id":1,"bytes":"\ud800","hash":""}`, &Answer{Bytes: "\xed\xa0\x80"}},
	{"half a result is a wrong one", `{"id":1,"bytes":"x"}`, &Answer{Bytes: "x", Flaw: `"hash" is missing or not a string`}},
	{"a refusal needs no code", `{"id":1,"refusal":{}}`, &Answer{Refusal: &Refusal{Text: "{}"}}},
	{"an error outweighs a refusal", `{"id":1,"refusal":{"code":"c"},"error":""}`, nil},
	{"false is no refusal", `{"id":1,"refusal":false}`, nil},
	{"parsers disagree on a repeated member", `{"id":1,"bytes":"x","bytes":"y","hash":""}`, nil},
	{"an id is a number", `{"id":"1","refusal":{}}`, nil},
	{"an answer is UTF-8", "{\"id\":1,\"bytes\":\"\xff\",\"hash\":\"\"}", nil},
	{"an answer is one value", `{"id":1,"refusal":{}}{}`, nil},
}

func TestReadAnswer(t *testing.T) {
	for _, tt := range answers {
		got, err := read(Diff, tt.text)
		if (err != nil) != (tt.want == nil) || err == nil && !cmp.Equal(got, *tt.want) {
			t.Errorf("%s: got %+v, %v", tt.reason, got, err)
		}
	}
}

func FuzzReadAnswer(f *testing.F) {
	for _, tt := range answers {
		f.Add(tt.text)
	}
	f.Add(`{"id":1,"name":"","version":"","ops":["diff"],"features":[],"schema_versions":[3],"differences":["$"],"absorbed":[]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if members, err := Open([]byte(text), 1); err == nil {
			if claims, err := ReadClaims(members); err == nil && len(Everything.Lacks(claims.Abilities)) > 0 {
				t.Errorf("unknown claims were taken: %v", claims)
			}
		}
		for _, op := range Everything.Ops {
			first, err := read(op, text)
			if err != nil {
				continue
			}
			written := Message(jsontree.Int(1), first.Tree(op))
			second, err := read(op, string(written))
			if err != nil || second.Bytes != first.Bytes || !bytes.Equal(Message(jsontree.Int(1), second.Tree(op)), written) {
				t.Errorf("%+v was written as %s and read as %+v, %v", first, written, second, err)
			}
		}
	})
}
