package schemas_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/target"
	"github.com/conform/conform/schemas"
)

func definition(t *testing.T, name string) *jsonschema.Schema {
	return compile(t, schemas.FS, "protocol.schema.json#/$defs/"+name)
}

func TestEveryExchangeIsValid(t *testing.T) {
	var exchanges [][2][]byte
	runSuite(t, runner.Config{Timeout: time.Minute, Target: target.Func("recorder", func(request []byte) []byte {
		answer := adapter.Answer(request)
		exchanges = append(exchanges, [2][]byte{request, answer})
		return answer
	})})

	message, requests := compile(t, schemas.FS, "protocol.schema.json"), definition(t, "request")
	answers := map[string]*jsonschema.Schema{}
	for _, x := range exchanges {
		request, answer := parse(t, x[0]), parse(t, x[1])
		op := request.(map[string]any)["op"].(string)
		if answers[op] == nil {
			answers[op] = definition(t, op+"_answer")
		}
		for _, err := range []error{requests.Validate(request), answers[op].Validate(answer), message.Validate(answer)} {
			if err != nil {
				t.Fatalf("%.300s\n%.300s\n%v", x[0], x[1], err)
			}
		}
	}
	if len(answers) != len(protocol.Everything.Ops)+1 {
		t.Errorf("only %v were asked", slices.Collect(maps.Keys(answers)))
	}
}

func TestWrongRequests(t *testing.T) {
	schema := definition(t, "request")
	wantRejected(t, schema, `{"id":1,"op":"describe","protocol":1,"unknown":0.5}`,
		edit{`"id":1,`, ``}, edit{`"id":1`, `"id":"1"`}, edit{`describe`, `explain`}, edit{`"op"`, `"po"`}, edit{`"protocol":1`, `"protocol":2`})
	wantRejected(t, schema, `{"id":1,"op":"encode_value","value":{"a":[7,{"$int":1,"b":2}]}}`,
		edit{`"value"`, `"v"`}, edit{`7`, `0.5`}, edit{`7`, `9007199254740992`}, edit{`,"b":2`, ``},
		edit{`7`, `{"$int":"07"}`}, edit{`7`, `{"$float":"NaN"}`}, edit{`7`, `{"$bytes":"f"}`}, edit{`7`, `{"$atom":"nil"}`},
		edit{`7`, `{"$map":[[1]]}`}, edit{`7`, `{"$map":[[1,0.5]]}`}, edit{`7`, `{"$opaque":"pid"}`})
	wantRejected(t, schema, `{"id":1,"op":"encode_graph","schema_version":3,"graph":null,"algorithm":"md5"}`,
		edit{`:3`, `:5`}, edit{`"graph":null,`, ``}, edit{`"md5"`, `null`})
	wantRejected(t, schema, `{"id":1,"op":"diff","schema_version":3,"declared":{},"observed":[],"options":{}}`,
		edit{`,"options":{}`, ``}, edit{`[]`, `[0.5]`})
	wantRejected(t, schema, `{"id":1,"op":"verify","bytes":{"$bytes":"ff"},"hash":""}`,
		edit{`,"hash":""`, ``}, edit{`"ff"`, `"fg"`}, edit{`"$bytes"`, `"hex"`})
	wantRejected(t, schema, `{"id":1,"op":"compare","baseline":"{}","candidate":"","arrays":"ordered","ignore":[]}`,
		edit{`"{}"`, `{}`}, edit{`"ordered"`, `"sorted"`}, edit{`[]`, `"$"`})
}

func TestWrongAnswers(t *testing.T) {
	const hash = `"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a"`
	wantRejected(t, definition(t, "describe_answer"), `{"id":1,"name":"n","version":"1","ops":["diff"],"schema_versions":[3],"features":["map"]}`,
		edit{`"version":"1"`, `"version":1`}, edit{`"diff"`, `"dif"`}, edit{`[3]`, `[5]`}, edit{`"map"`, `"maps"`}, edit{`,"features":["map"]`, ``})
	wantRejected(t, definition(t, "diff_answer"), `{"id":1,"bytes":"{}","hash":`+hash+`,"refusal":null,"unknown":1}`,
		edit{`"{}"`, `{}`}, edit{`"hash"`, `"digest"`}, edit{`fa355b`, `FA355B`}, edit{`null`, `{"code":"c"}`}, edit{`"unknown":1`, `"error":"e"`})
	wantRejected(t, definition(t, "verify_answer"), `{"id":1,"kind":"diff","schema_version":1,"algorithm":"sha256"}`,
		edit{`"diff"`, `"record"`}, edit{`"sha256"`, `null`})
	wantRejected(t, definition(t, "compare_answer"), `{"id":1,"differences":["$"],"absorbed":[]}`,
		edit{`[]`, `null`}, edit{`"$"`, `0`})

	message := compile(t, schemas.FS, "protocol.schema.json")
	wantRejected(t, message, `{"id":1,"refusal":{"code":"c","subject":["s"]},"bytes":null}`,
		edit{`"id":1,`, ``}, edit{`"c"`, `1`}, edit{`["s"]`, `"s"`}, edit{`null`, `"{}"`}, edit{`"bytes":null`, `"error":"e"`}, edit{`"refusal"`, `"refused"`})
	wantRejected(t, message, `{"id":1,"error":"e"}`, edit{`"e"`, `null`}, edit{`"error":"e"`, `"refusal":true`})
	wantRejected(t, message, `{"id":1,"op":"describe","protocol":1}`, edit{`,"protocol":1`, ``})
}
