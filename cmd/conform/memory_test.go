package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{
		"4096": 4096, "2GiB": 2 << 30, "2G": 2 << 30, "2gb": 2e9, "1.5 MiB": 3 << 19,
		"0": 0, "-1": 0, "": 0, "2 GiBs": 0, "99999999T": 0,
	} {
		if got, err := parseSize(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q gives %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestInputThatWouldNotFitIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, `"%x":0,`, i)
	}
	dense, sparse := "{"+keys.String()+`"":0}`, "{"+strings.Repeat(" ", keys.Len())+"}"
	graph := func(labels string) string {
		return `{"schema_version":3,"nodes":[{"id":"a","kind":"tool","level":"server","labels":` + labels + `}],"edges":[]}`
	}
	for name, text := range map[string]string{"dense": dense, "sparse": sparse, "dense.graph": graph(dense), "sparse.graph": graph(sparse)} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range []string{"encode X", "encode --graph X.graph", "diff sparse.graph sparse.graph --window X", "diff X.graph sparse.graph --window sparse"} {
		with := func(input, limit string) ending {
			return call(t, strings.Fields(strings.ReplaceAll(command, "X", input)+" --max-memory "+limit)...)
		}
		with("dense", "8MiB").expect(t, 2, "the limit is 8 MiB", "--max-memory")
		with("sparse", "8MiB").expect(t, 0) // as large, but it needs less
		with("dense", "64MiB").expect(t, 0)
	}

	serve := exec.Command("conform", "serve", "--max-memory", "8MiB")
	serve.Stdin = strings.NewReader(`{"id":1,"op":"encode_value","value":` + dense + "}\n" + `{"id":2,"op":"encode_value","value":{}}`)
	out, err := serve.Output()
	if err != nil || !strings.HasPrefix(string(out), `{"id":1,"error":"the request: too large`) || !strings.HasSuffix(string(out), `{"id":2,"bytes":"{}"}`+"\n") {
		t.Errorf("serve answered %.300s, %v", out, err)
	}
}
