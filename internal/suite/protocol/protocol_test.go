package protocol

import (
	"fmt"
	"strings"
	"testing"
)

func TestOptionalClaims(t *testing.T) {
	for members, want := range map[string]string{
		`"algorithms":null,"max_request_bytes":null`: "[sha256 sha384 sha512] 0",
		`"algorithms":[]`:                  "[] 0",
		`"algorithms":["sha512","sha256"]`: "[sha256 sha512] 0",
		`"algorithms":["SHA-256"]`:         "none of",
		`"algorithms":"sha256"`:            "an array",
		`"max_request_bytes":1.0e6`:        "] 1000000",
		`"max_request_bytes":1e30`:         "] 2147483647",
		`"max_request_bytes":0`:            "above zero",
		`"max_request_bytes":1.5`:          "whole number",
		`"max_request_bytes":"1048576"`:    "whole number",
	} {
		answer, err := Open([]byte(`{"id":1,"name":"","version":"","ops":[],"schema_versions":[],"features":[],`+members+`}`), 1)
		if err != nil {
			t.Fatal(err)
		}
		claims, err := ReadClaims(answer)
		if got := fmt.Sprint(claims.Digests(), claims.MaxRequestBytes, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", members, got, want)
		}
		if again, _ := ReadClaims(claims.Tree()); err == nil && !again.Equal(claims) {
			t.Errorf("%s: written and read again, it is %+v", members, again)
		}
	}
}

func TestADenseAnswerIsNotParsed(t *testing.T) {
	if _, err := Open([]byte(`{"id":1,"x":[`+strings.Repeat("0,", maxTokens)+`0]}`), 1); err == nil || !strings.Contains(err.Error(), "JSON tokens") {
		t.Errorf("got %v", err)
	}
	if _, err := Open([]byte(`{"id":1,"x":"`+strings.Repeat("0,", maxTokens)+`"}`), 1); err != nil {
		t.Error(err)
	}
}
