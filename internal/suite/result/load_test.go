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
		{`"1 of 3 judged cases went wrong"`, `"all is well"`, "its conclusion is"},
		{`"verdict": "failed"`, `"verdict": "incomplete"`, "its results give"},
		{`"features": []`, `"features": ["atom"]`, "disagree on atom"},
		{`"results"`, `"other"`, "not a run report"},
	} {
		if _, err := Load([]byte(strings.Replace(saved(t), tt.old, tt.new, 1))); err == nil || !strings.Contains(err.Error(), tt.phrase) {
			t.Errorf("with %s: got %v, want %q", tt.new, err, tt.phrase)
		}
	}
}

func FuzzLoad(f *testing.F) {
	text, _ := os.ReadFile("testdata/format1.json")
	f.Add(text)
	f.Add([]byte(`{"format":1,"verdict":"conformant","requested_profiles":["encoder"],"profiles":["encoder"],"profile_results":[{"name":"encoder","status":"earned"}],"results":[]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		r, err := Load(text)
		if err != nil {
			return
		}
		if r.Verdict.Green() && (r.Summary.Judged() == 0 || r.Summary.Failed+r.Summary.Errored+len(r.Problems) > 0) {
			t.Errorf("%s with %s and %q", r.Verdict, r.Summary, r.Problems)
		}
	})
}
