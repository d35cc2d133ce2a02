package adapter_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

var badRequests = map[string]string{
	`nonsense`:                                                        `{"id":null,"error":"unreadable request`,
	`{"op":"describe"}`:                                               `{"id":null,"error":"a request is`,
	`{"id":1,"op":"describe","protocol":2}`:                           `{"id":1,"error"`,
	`{"id":2,"op":"sign"}`:                                            `{"id":2,"error":"unknown op`,
	`{"id":3,"op":"diff","schema_version":9}`:                         `{"id":3,"error"`,
	`{"id":4,"op":"verify","bytes":7}`:                                `{"id":4,"error"`,
	`{"id":5,"op":"compare","arrays":"either"}`:                       `{"id":5,"error"`,
	`{"id":6,"op":"encode_value","value":{"a":{"$int":"1.5"}}}`:       `{"id":6,"error":"malformed $int`,
	`{"id":7,"op":"encode_value","value":{"$map":[[[],1],[{},2]]}}`:   `{"id":7,"refusal"`,
	`{"id":11,"op":"encode_value","value":{"$atom":[[[[1]]]]}}`:       `{"id":11,"error":"malformed $atom tag: [[[[1]]]]`,
	`{"id":12,"op":"encode_value","value":{"$map":[[[[[]]],1]]}}`:     `{"id":12,"refusal"`,
	`{"id":8,"op":"encode_value","value":{"$map":[["a",1],["a",2]]}}`: `{"id":8,"error":"malformed $map`,
}

func TestTagsInEverySpelling(t *testing.T) {
	for value, want := range map[string]string{
		`{"a":{"$int":"-0"},"$ref":"{\"$int\":\"1\"}"}`: `{"$ref":"{\"$int\":\"1\"}","a":0}`,
		`{"a":{ "$int" : "7" }}`:                        `{"a":7}`,
		`{"a":{"\u0024int":"7"}}`:                       `{"a":7}`,
		`{"a":{"$a\u0074om":"b"}}`:                      `{"a":"b"}`,
		`{"a":{"$int":"7","b":1}}`:                      `{"a":{"$int":"7","b":1}}`,
	} {
		var answer struct{ Bytes string }
		text := adapter.Answer([]byte(`{"id":1,"op":"encode_value","value":` + value + "}"))
		if err := json.Unmarshal(text, &answer); err != nil || answer.Bytes != want {
			t.Errorf("%s: got %s, want %s", value, text, want)
		}
	}
}

func TestTextBesideATagIsReadAsIfDecoded(t *testing.T) {
	const (
		nodes  = `[{"id":"a","kind":"tool","level":"mfa","labels":{"k":[[{"b":1,"a":2}]]}}]`
		tagged = `[{"id":"a","kind":"tool","level":"mfa","labels":{"k":[[{"b":1,"a":{"$atom":"x"}}]],"l":[{}]}}]`
	)
	for _, graph := range []string{
		`{"schema_version":3,"nodes":` + nodes + `,"edges":[],"more":{"$atom":"x"}}`,
		`{"schema_version":3,"nodes":` + tagged + `,"edges":[]}`,
		`{"$map":[["schema_version",3],["nodes",` + nodes + `],["edges",[]]]}`,
		`{"schema_version":3,"nodes":` + tagged + `,"edges":{}}`,
		`{"schema_version":3,"nodes":` + tagged + `,"edges":[[]]}`,
	} {
		text := []byte(`{"id":1,"op":"encode_graph","schema_version":3,"graph":` + graph + "}")
		request, _ := jsontree.Parse(text)
		answer, err := adapter.Solve(request.(jsontree.Object))
		if got, want := adapter.Answer(text), protocol.Message(json.Number("1"), answer.Tree(protocol.EncodeGraph)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %s, want %s (%v)", graph, got, want, err)
		}
	}
}

func TestServeLinesOutlivesBadRequests(t *testing.T) {
	deep := func(n int) string {
		return `{"id":9,"op":"encode_value","value":{"a":` + strings.Repeat("[", n) + strings.Repeat("]", n) + "}}"
	}
	requests := []string{deep(1000), deep(20000), `{"id":10,"pad":"` + strings.Repeat("x", protocol.MaxMessage+1<<17) + `"}`}
	want := []string{`{"id":9,"error":"nested deeper`, `{"id":9,"error":"unreadable request: nested deeper`, `{"id":10,"error":"the request is larger`}
	for request, answer := range badRequests {
		requests, want = append(requests, request), append(want, answer)
	}
	var out bytes.Buffer
	if err := adapter.ServeLines(strings.NewReader(strings.Join(requests, "\r\n\n")), &out); err != nil {
		t.Fatal(err)
	}
	got := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	if len(got) != len(want) {
		t.Fatalf("%d answers to %d requests", len(got), len(want))
	}
	for i := range want {
		if !strings.HasPrefix(got[i], want[i]) {
			t.Errorf("%.60s: got %s, want %s...", requests[i], got[i], want[i])
		}
	}
}

func listen(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go adapter.ServeHTTP(t.Context(), l)
	return "http://" + l.Addr().String()
}

func TestHTTPRefusesAnEndlessBody(t *testing.T) {
	r, _ := http.NewRequest(http.MethodPost, listen(t), io.LimitReader(zeros{}, 2*protocol.MaxMessage))
	r.ContentLength = 2 * protocol.MaxMessage
	r.Header.Set("Expect", "100-continue")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("status %d", response.StatusCode)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestHTTPHoldsFiftyClients(t *testing.T) {
	all, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	endpoint, _ := target.HTTP(listen(t), nil)
	all = all.Stored()
	const clients = 50
	// round has the clients share the whole suite, and returns the memory then in use.
	round := func() uint64 {
		var running sync.WaitGroup
		for first := range clients {
			running.Go(func() {
				client, err := target.Dial(context.Background(), endpoint, 6*target.DefaultTimeout)
				if err != nil {
					t.Error(err)
					return
				}
				for i := first; i < len(all.Cases); i += clients {
					if v := all.Cases[i].Run(context.Background(), client); !v.Passed() {
						t.Errorf("%s: %s %v", all.Cases[i].Name, v.Failure, v.Err)
					}
				}
			})
		}
		running.Wait()
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	// A round's requests are over 2 MB, so keeping them would show.
	if first, _, third := round(), round(), round(); third > first+1<<20 {
		t.Errorf("memory in use grew from %d to %d bytes", first, third)
	}
}

func FuzzAnswer(f *testing.F) {
	for request := range badRequests {
		f.Add([]byte(request))
	}
	f.Add([]byte(`{"id":1,"op":"diff","schema_version":3,"options":{"window":{"$map":[[{"$atom":"k"},{"$bytes":"ff"}]]}},` +
		`"declared":{"schema_version":3,"nodes":[{"id":"a","kind":"tool","level":"mfa","labels":{"e\u0301":1,"k":{"$float":"1"}}}],"edges":[]},` +
		`"observed":{"schema_version":3,"nodes":[],"edges":[{"from":"a","to":"a","kind":"read","provenance":"observed","sign":"hold","weight":1}]}}`))
	f.Fuzz(func(t *testing.T, request []byte) {
		text := adapter.Answer(request)
		answer, err := jsontree.Parse(text)
		if o, _ := answer.(jsontree.Object); err != nil || len(o) < 2 || o[0].Name != "id" || bytes.ContainsAny(text, "\r\n") {
			t.Errorf("the answer is %s (%v)", text, err)
		}
	})
}

func TestEveryOpHasASolver(t *testing.T) {
	for _, op := range protocol.Ops {
		if _, err := adapter.Work(protocol.Request{{Name: "op", Value: op.Name}}); err != nil && strings.Contains(err.Error(), "unknown op") {
			t.Error(err)
		}
	}
}
