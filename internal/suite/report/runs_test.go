package report

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/target"
)

// runOf returns a run whose cases, named a, b, c and so on, have these statuses.
func runOf(name string, statuses ...result.Status) *result.Report {
	r := &result.Report{
		Format: result.Format, Tool: "0.1.0", Complete: true, Results: []result.Result{},
		Suite:  result.Suite{Version: "1.7", Digest: "d1635d", Cases: len(statuses), Embedded: true},
		Target: result.Target{Transport: "process", Address: "./adapter", Name: name, Version: "2.5", Ops: []string{"encode_graph"}},
	}
	for i, status := range statuses {
		if status != absent {
			r.Results = append(r.Results, result.Result{Name: string(rune('a' + i)), Status: status, Rules: []string{"V4"}})
			r.Summary.Add(status)
		}
	}
	return concluded(r)
}

func concluded(r *result.Report) *result.Report {
	r.Verdict, r.Conclusion = r.Conclude()
	return r
}

func rendered(t *testing.T, format string, reports ...*result.Report) string {
	t.Helper()
	var runs []Saved
	for _, r := range reports {
		runs = append(runs, Saved{r.Target.Name + ".json", r})
	}
	var b strings.Builder
	f, _ := Formats.Lookup(format)
	if err := f.Write(&b, runs); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// editedRun is a failing run in which someone has set every free text to text.
func editedRun(text string) *result.Report {
	r := new(result.Report)
	fillStrings(reflect.ValueOf(r).Elem(), text)
	r.Verdict, r.Results[0].Status, r.Summary.Failed = result.Failing, result.Failed, 1
	r.Results[0].Mismatch.Caret = 1 << 30
	return r
}

func fillStrings(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillStrings(v.Elem(), text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillStrings(v.Index(0), text)
	case reflect.Struct:
		for i := range v.NumField() {
			fillStrings(v.Field(i), text)
		}
	}
}

// hostileRun runs some of the suite against a server that answers markup and control
// characters: as its name, within its bytes, and as its errors.
func hostileRun(t *testing.T) *result.Report {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		var answer map[string]any
		json.Unmarshal(adapter.Answer(request), &answer)
		switch text, _ := answer["bytes"].(string); {
		case answer["ops"] != nil:
			answer["name"], answer["version"] = browsertest.Hostile, browsertest.Hostile
		case bytes.Contains(request, []byte("$opaque")):
			answer = map[string]any{"id": answer["id"], "error": browsertest.Hostile}
		case strings.Contains(text, "é"):
			answer["bytes"] = strings.Replace(text, "é", browsertest.Hostile, 1)
		}
		json.NewEncoder(w).Encode(answer)
	}))
	defer server.Close()
	endpoint, err := target.HTTP(server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	r, err := runner.Run(t.Context(), runner.Config{
		Corpus: cases.Stored(), Target: endpoint, Timeout: 6 * target.DefaultTimeout, Jobs: 1,
		Filter: suite.Filter{Rules: []string{"V5", "V9", "A1", "A10"}},
		Rerun:  func(name string) string { return "conform run --run " + name },
	})
	if err != nil {
		t.Fatal(err)
	}
	if r.Summary.Failed == 0 || r.Summary.Errored == 0 || r.Summary.Passed == 0 {
		t.Fatalf("the run lacks an outcome: %s", r.Summary)
	}
	return r
}
