package bench

import (
	"os/exec"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/target"
)

// BenchmarkAsOverhead measures what --as adds to a case: the time to ask a program
// that does nothing for a diff, which takes three files, less the time to just run it.
func BenchmarkAsOverhead(b *testing.B) {
	const limit = 3 * time.Millisecond
	idle := testenv.Program(b, "true")
	program, err := target.AsIs(target.Program{Op: "diff", Command: []string{idle, "{declared}", "{observed}", "{window}"}, RefusalExit: 1})
	if err != nil {
		b.Fatal(err)
	}
	client, err := target.Dial(b.Context(), program, time.Minute)
	if err != nil {
		b.Fatal(err)
	}
	var nodes []any
	for _, id := range []string{"srv/server", "srv/tool/a", "srv/tool/b", "srv/tool/c"} {
		nodes = append(nodes, jsontree.Obj("id", id, "kind", "tool", "level", "server", "labels", jsontree.Obj()))
	}
	graph := jsontree.Obj("schema_version", jsontree.Int(3), "nodes", nodes, "edges", []any{})
	request := jsontree.Obj("op", "diff", "schema_version", jsontree.Int(3), "declared", graph, "observed", graph, "options", jsontree.Obj("window", jsontree.Obj()))

	var asked, bare time.Duration
	for b.Loop() {
		start := time.Now()
		if _, err := client.Ask(b.Context(), request); err != nil {
			b.Fatal(err)
		}
		between := time.Now()
		if err := exec.Command(idle).Run(); err != nil {
			b.Fatal(err)
		}
		asked, bare = asked+between.Sub(start), bare+time.Since(between)
	}
	added := (asked - bare) / time.Duration(b.N)
	b.ReportMetric(float64(asked)/float64(b.N), "ns/op")
	b.ReportMetric(added.Seconds()*1000, "added-ms")
	if added > limit {
		b.Errorf("--as adds %v a case, and the limit is %v", added, limit)
	}
}
