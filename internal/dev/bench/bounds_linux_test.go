package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// memoryCap limits a process's data segment, which holds Go's heap, to 1 GiB.
const memoryCap = "ulimit -d 1048576; "

func joined(order []int, format string) string {
	parts := make([]string, len(order))
	for i, n := range order {
		parts[i] = fmt.Sprintf(format, n)
	}
	return strings.Join(parts, ",")
}

func shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 0)).Perm(n) }

// A hostile input is made at a size n, in two variants for compare.
type hostile struct {
	name string
	n    int
	text func(n int, variant uint64) string
}

var (
	digits   = hostile{"3M-digits", 3e6, func(n int, _ uint64) string { return `{"n":` + strings.Repeat("7", n) + "}" }}
	marks    = hostile{"1M-marks", 1e6, func(n int, _ uint64) string { return `{"s":"a` + strings.Repeat("\u0301\u0316", n/2) + `"}` }}
	keys     = hostile{"1M-keys", 1e6, func(n int, v uint64) string { return "{" + joined(shuffled(n, v), `"k%d":0`) + "}" }}
	permuted = hostile{"100k-permuted", 1e5, func(n int, v uint64) string { return "[" + joined(shuffled(n, v), `{"id":%d,"tags":["a"]}`) + "]" }}
	nested   = hostile{"nested-1000", 1000, func(n int, v uint64) string {
		siblings := joined(shuffled(200, v), "%d")
		return strings.Repeat("["+siblings+",", n) + "0" + strings.Repeat("]", n)
	}}
	embedded = hostile{"embedded-32", 1e7, func(n int, v uint64) string {
		text := fmt.Sprintf(`["%s",%s]`, strings.Repeat("x", n), joined(shuffled(9, v), "%d"))
		for range 32 {
			// Written as \u escapes, the quoting grows by a few bytes a level instead of doubling.
			text = `["` + strings.NewReplacer(`"`, `\u0022`, `\`, `\u005c`).Replace(text) + `"]`
		}
		return text
	}}
	exponent = hostile{"1e999999999", 1e5, func(n int, v uint64) string { return "[" + joined(shuffled(n, v), "%de999999999") + "]" }}
)

// BenchmarkBounds reports how time per byte grows from a tenth of each input to the whole.
func BenchmarkBounds(b *testing.B) {
	w := newWorkplace(b)
	for _, job := range []struct {
		name, command string
		inputs        []hostile
	}{
		{"encode", "encode a", []hostile{digits, marks, keys}},
		{"verify", "verify record.json --no-hash", []hostile{digits, marks, keys}},
		{"compare", "compare a b", []hostile{digits, keys, permuted, nested, embedded, exponent}},
	} {
		for _, input := range job.inputs {
			b.Run(job.name+"/"+input.name, func(b *testing.B) {
				// best is the least of three runs, since a tenth takes only milliseconds.
				best := func(n int) (u usage, perByte float64) {
					text := input.text(n, 1)
					w.write(b, "a", []byte(text))
					w.write(b, "b", []byte(input.text(n, 2)+" "))
					w.write(b, "empty", []byte(`{"schema_version":3,"nodes":[],"edges":[]}`))
					if job.name == "verify" {
						w.meter(b, 0, "./conform diff empty empty --window a --output record.json")
					}
					for i := range 3 {
						if run := w.meter(b, 0, memoryCap+"exec ./conform "+job.command); i == 0 || run.time < u.time {
							u = run
						}
					}
					return u, float64(u.time) / float64(len(text))
				}
				var total usage
				for b.Loop() {
					_, small := best(input.n / 10)
					u, large := best(input.n)
					total.add(u)
					b.ReportMetric(large/small, "growth")
				}
				total.report(b)
			})
		}
	}
}
