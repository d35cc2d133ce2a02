package result

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
)

// A saved report must open whole for ever, so testdata/format1.json is never rewritten.
func saved(t *testing.T) string {
	text, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFormat1OpensWhole(t *testing.T) {
	r, err := Load([]byte(saved(t)))
	if err != nil {
		t.Fatal(err)
	}
	again, _ := json.Marshal(r)
	var want, got any
	json.Unmarshal([]byte(saved(t)), &want)
	json.Unmarshal(again, &got)
	if diff := cmp.Diff(want, got); diff != "" || want == nil {
		t.Error("lost in loading:", diff)
	}
}

func TestContradictionsAreRefused(t *testing.T) {
	for _, tt := range []struct{ old, new, phrase string }{
		{`"format": 1`, `"format": 2`, "newer"},
		{`"verdict": "failed"`, `"verdict": "conformant"`, "its results give"},
		{`"status": "failed"`, `"status": "passed"`, "does not count"},
		{`"complete": false`, `"complete": true`, "whole embedded suite"},
		{`"results"`, `"other"`, "not a run report"},
	} {
		if _, err := Load([]byte(strings.Replace(saved(t), tt.old, tt.new, 1))); err == nil || !strings.Contains(err.Error(), tt.phrase) {
			t.Errorf("with %s: got %v, want %q", tt.new, err, tt.phrase)
		}
	}
}
