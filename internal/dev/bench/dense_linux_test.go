package bench

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// denseObjects returns objects of about size bytes that hold as much as JSON can.
func denseObjects(size int) [][2]string {
	array := func(element string) string {
		return `{"a":[` + strings.Repeat(element+",", size/(len(element)+1)) + "0]}"
	}
	var keys strings.Builder
	for i := int64(0); keys.Len() < size; i++ {
		keys.WriteString(`"` + strconv.FormatInt(i, 36) + `":0,`)
	}
	return [][2]string{{"numbers", array("0")}, {"objects", array(`{"":0}`)}, {"keys", "{" + keys.String() + `"":0}`}}
}

// BenchmarkDenseInput reports the peak memory for each byte of 10 MB of dense input.
func BenchmarkDenseInput(b *testing.B) {
	const (
		empty = `{"schema_version":3,"nodes":[],"edges":[]}`
		graph = `{"schema_version":3,"nodes":[{"id":"a","kind":"tool","level":"server","labels":%s}],"edges":[]}`
	)
	w := newWorkplace(b)
	w.write(b, "empty", []byte(empty))
	for _, job := range []struct{ name, input, command string }{
		{"encode", "%s", "encode input"},
		{"window", "%s", "diff empty empty --window input"},
		{"labels", graph, "encode --graph input"},
		{"serve-value", `{"id":1,"op":"encode_value","value":%s}`, "serve <input"},
		{"serve-labels", `{"id":1,"op":"encode_graph","schema_version":3,"graph":` + graph + "}", "serve <input"},
		{"serve-tagged", `{"id":1,"op":"encode_value","value":{"t":{"$atom":"a"},"v":%s}}`, "serve <input"},
		{"serve-tag-among", `{"id":1,"op":"encode_value","value":%s}`, "serve <input"},
	} {
		for _, object := range denseObjects(10e6) {
			b.Run(job.name+"/"+object[0], func(b *testing.B) {
				input := fmt.Sprintf(job.input, object[1])
				if last := strings.LastIndex(input, "0"); job.name == "serve-tag-among" {
					input = input[:last] + `{"$atom":"a"}` + input[last+1:]
				}
				w.write(b, "input", []byte(input))
				var total usage
				for b.Loop() {
					total.add(w.meter(b, 0, "exec ./conform "+job.command))
				}
				total.report(b)
				b.ReportMetric(total.peak/float64(len(input)), "bytes/byte")
			})
		}
	}
}
