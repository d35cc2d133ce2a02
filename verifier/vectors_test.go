package verifier_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/conform/conform/verifier"
)

// A vector is a verify vector of the suite.
type vector struct {
	Name    string
	Request struct {
		Bytes heldBytes
		Hash  string
	}
	Expect answer
}

type answer struct {
	Kind      verifier.Kind
	Version   int `json:"schema_version"`
	Algorithm string
	Refusal   struct{ Code string }
}

type heldBytes []byte

func (b *heldBytes) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = []byte(text)
		return nil
	}
	var tagged map[string]string
	if err = json.Unmarshal(data, &tagged); err == nil {
		*b, err = hex.DecodeString(tagged["$bytes"])
	}
	return err
}

func loadVectors(t testing.TB) (all []vector) {
	t.Helper()
	paths, _ := filepath.Glob("../vectors/verify-*.json")
	for _, path := range paths {
		var file struct{ Vectors []vector }
		if err := json.Unmarshal(readFile(t, path), &file); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		all = append(all, file.Vectors...)
	}
	if len(all) == 0 {
		t.Fatal("found no vectors")
	}
	return all
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// code names an outcome: "" for none, a refusal's code, or "limit".
func code(err error) string {
	if refusal, ok := errors.AsType[*verifier.Error](err); ok {
		return refusal.Code
	}
	if errors.Is(err, verifier.ErrTooDeep) {
		return "limit"
	}
	if err != nil {
		return "unexpected error: " + err.Error()
	}
	return ""
}

func TestVectors(t *testing.T) {
	for _, v := range loadVectors(t) {
		info, err := verifier.Verify(v.Request.Bytes, v.Request.Hash)
		var got answer
		if got.Refusal.Code = code(err); err == nil {
			got = answer{Kind: info.Kind, Version: info.Version, Algorithm: info.Algorithm}
		}
		if got != v.Expect {
			t.Errorf("%s: got %+v (%v), want %+v", v.Name, got, err, v.Expect)
		}
	}
}
