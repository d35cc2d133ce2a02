package needs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/conform/conform/internal/dev/bodytest"
	"github.com/conform/conform/reference/bodydiff"
)

type vector struct {
	Name    string
	Needs   []string
	Request struct {
		Baseline, Candidate, Arrays string
		Ignore                      []string
	}
	Expect struct{ Differences, Absorbed []string }
}

func readVectors(t *testing.T) (all []vector) {
	files, _ := filepath.Glob("../../../vectors/compare-*.json")
	for _, name := range files {
		var file struct{ Vectors []vector }
		data, err := os.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(data, &file)
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, file.Vectors...)
	}
	if len(all) == 0 {
		t.Fatal("no compare vectors")
	}
	return all
}

// TestVectors holds that a vector needs strict_compare just when needsStrict says
// so, and that no lax engine fails a small one that does not.
func TestVectors(t *testing.T) {
	for _, v := range readVectors(t) {
		opts := bodydiff.Options{Ignore: v.Request.Ignore}
		if v.Request.Arrays == "ordered" {
			opts.Arrays = bodydiff.Ordered
		}
		strict := slices.Contains(v.Needs, "strict_compare")
		if got := needsStrict(v.Request.Baseline, v.Request.Candidate, opts); got != strict {
			t.Errorf("%s: needsStrict = %t, but needs is %q", v.Name, got, v.Needs)
		}
		if strict || len(v.Request.Baseline) > 2000 { // the naive engine is slow
			continue
		}
		want := bodytest.Answer(v.Expect.Differences, v.Expect.Absorbed)
		if h, found := dissenter(v.Request.Baseline, v.Request.Candidate, opts, want); found {
			t.Errorf("%s fails an engine with the habits %08b", v.Name, h)
		}
	}
}
