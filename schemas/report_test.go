package schemas_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/target"
	"github.com/conform/conform/schemas"
)

// runSuite returns a run's JSON report, without whitespace.
func runSuite(t *testing.T, config runner.Config) string {
	t.Helper()
	var err error
	if config.Corpus, err = corpus.Suite(1); err != nil {
		t.Fatal(err)
	}
	r, err := runner.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	var text, compact bytes.Buffer
	if err := report.JSON(&text, r); err != nil {
		t.Fatal(err)
	}
	if err := json.Compact(&compact, text.Bytes()); err != nil {
		t.Fatal(err)
	}
	return compact.String()
}

// spoiled is a run of some cases against the reference, with its answers edited.
func spoiled(glob string, e edit) runner.Config {
	return runner.Config{Timeout: time.Minute, Filter: suite.Filter{Run: []string{glob}}, Target: target.Func("spoiled", func(request []byte) []byte {
		return bytes.Replace(adapter.Answer(request), []byte(e.old), []byte(e.new), 1)
	})}
}

func TestReports(t *testing.T) {
	schema := compile(t, schemas.FS, "report.schema.json")
	spaced := edit{`"bytes":"{`, `"bytes":"{ `}
	excused := spoiled("diff/example/*", spaced)
	excused.Known, _ = runner.ParseKnown("known.txt", []byte("diff/*"))
	encoder := runner.Config{Timeout: time.Minute, Target: target.Func("reference", adapter.Answer), Profiles: profile.All[:1]}
	givenUp := runner.Config{Timeout: time.Second, Target: target.Func("hanging", func(request []byte) []byte {
		if !bytes.Contains(request, []byte(`"op":"describe"`)) {
			<-t.Context().Done()
		}
		return adapter.Answer(request)
	})}

	// Each edit must match, so the edits also show that the run is of its kind.
	tests := map[string]struct {
		config runner.Config
		edits  []edit
	}{
		"passing": {runner.Config{Timeout: time.Minute, Target: target.Func("reference", adapter.Answer)}, []edit{
			{`"verdict":"conformant"`, `"verdict":"ok"`}, {`"format":1`, `"format":2`}, {`"results"`, `"cases"`},
			{`"complete":true`, `"complete":false`}, {`"status":"passed"`, `"status":"failed"`}, {`"skipped":0`, `"skipped":1`},
			{`"digest":"`, `"digest":"x`}, {`"problems":[]`, `"problems":["p"]`}, {`"causes":[]`, `"causes":null`},
		}},
		"profile": {encoder, []edit{
			{`"requested_profiles":`, `"was":`}, {`"status":"earned"`, `"status":"failed"`}, {`"profiles":["encoder"]`, `"profiles":[]`}, {`"date":"`, `"date":"x`},
		}},
		"mismatch": {spoiled("diff/example/*", spaced), []edit{
			{`"verdict":"failed"`, `"verdict":"partial"`}, {`"offset":1`, `"offset":-1`}, {`"hex":`, `"xeh":`}, {`"smallest"`, `"least"`},
		}},
		"wrong refusal": {spoiled("graph/refusal/*", edit{`"code":"`, `"code":"x`}), []edit{{`"got":`, `"got":1,"x":`}}},
		"errored":       {spoiled("diff/example/*", edit{`"bytes":`, `"error":`}), []edit{{`"status":"errored"`, `"status":"error"`}}},
		"known failures": {excused, []edit{
			{`"status":"known_failure"`, `"status":"known"`}, {`"verdict":"partial"`, `"verdict":"conformant"`},
		}},
		"nothing claimed": {spoiled("diff/example/*", edit{`"ops":`, `"ops":[],"was":`}), []edit{{`"verdict":"incomplete"`, `"verdict":"partial"`}}},
		"given up":        {givenUp, []edit{{`"problems":["given up`, `"problems":[0,"`}, {`"status":"skipped"`, `"status":null`}}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := runSuite(t, test.config)
			wantRejected(t, schema, text, test.edits...)
			if err := schema.Validate(parse(t, []byte(strings.ReplaceAll(text, `{"name":`, `{"later":1,"name":`)))); err != nil {
				t.Errorf("an unknown member is rejected: %v", err)
			}
		})
	}
}

func TestEveryMemberIsDescribed(t *testing.T) {
	wantDescribed(t, reflect.TypeFor[result.Report](), compile(t, schemas.FS, "report.schema.json"))
}

func wantDescribed(t *testing.T, typ reflect.Type, schema *jsonschema.Schema) {
	switch {
	case schema.Ref != nil:
		wantDescribed(t, typ, schema.Ref)
	case typ.Kind() == reflect.Pointer:
		wantDescribed(t, typ.Elem(), schema)
	case typ.Kind() == reflect.Slice:
		wantDescribed(t, typ.Elem(), schema.Items2020)
	case typ.Kind() == reflect.Struct:
		if len(schema.Properties) != typ.NumField() || schema.AdditionalProperties != nil {
			t.Errorf("%v has %d members; its schema must have as many, and allow others", typ, typ.NumField())
		}
		for field := range typ.Fields() {
			name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			member := schema.Properties[name]
			if member == nil || member.Description == "" {
				t.Errorf("%v: %q is not described", typ, name)
				continue
			}
			if always := option == ""; slices.Contains(schema.Required, name) != always {
				t.Errorf("%v: %q must be required exactly if it is always written", typ, name)
			}
			wantDescribed(t, field.Type, member)
		}
	}
}
