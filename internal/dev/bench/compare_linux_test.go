package bench

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

// payment returns a payment object. Its members are in another order if they are reversed.
func payment(i int, reversed bool) string {
	members := []any{
		fmt.Sprintf(`"id":"pay_%012d"`, i), fmt.Sprintf(`"amount":%d`, i*7919%100000), `"currency":"USD"`, `"status":"succeeded"`,
		fmt.Sprintf(`"tags":["card","t%d"]`, i%7), fmt.Sprintf(`"meta":{"n":%d,"ok":true}`, i),
	}
	if reversed {
		return fmt.Sprintf("{%[6]s,%[5]s,%[4]s,%[3]s,%[2]s,%[1]s}", members...)
	}
	return fmt.Sprintf("{%s,%s,%s,%s,%s,%s}", members...)
}

func array(n int, element func(i int) string) []byte {
	text := []byte("[")
	for i := range n {
		text = append(append(text, element(i)...), ',')
	}
	return append(text[:len(text)-1], ']')
}

// BenchmarkCompareBesideJD compares two shuffled arrays of 100,000 payments, in
// turn with jd -mset. To get jd:
//
//	go install github.com/josephburnett/jd/v2/jd@v2.5.0
func BenchmarkCompareBesideJD(b *testing.B) {
	if _, err := exec.LookPath("jd"); err != nil {
		b.Skip("jd is not on PATH")
	}
	const n = 100_000
	w, order := newWorkplace(b), rand.New(rand.NewPCG(1, 2)).Perm(n)
	w.write(b, "baseline", array(n, func(i int) string { return payment(i, false) }))
	for _, shuffled := range []string{"elements", "members too"} {
		b.Run(shuffled, func(b *testing.B) {
			w.write(b, "candidate", array(n, func(i int) string { return payment(order[i], shuffled != "elements") }))
			var ours, theirs usage
			for b.Loop() {
				ours.add(w.meter(b, 0, "exec ./conform compare baseline candidate"))
				theirs.add(w.meter(b, 0, "exec jd -mset baseline candidate"))
			}
			ours.report(b)
			b.ReportMetric(float64(ours.time)/float64(theirs.time), "time/jd")
			b.ReportMetric(ours.peak/theirs.peak, "memory/jd")
		})
	}
}

// BenchmarkCompareDense compares arrays of 10 MB whose every element differs.
func BenchmarkCompareDense(b *testing.B) {
	w := newWorkplace(b)
	for _, dense := range [][2]string{
		{"digits", "#"}, {"objects", `{"":#}`}, {"forms", `"a=&#="`}, {"documents", `"[\n#]"`},
		{"nested", strings.Repeat("[", 20) + "#" + strings.Repeat("]", 20)},
	} {
		b.Run(dense[0], func(b *testing.B) {
			const size = 10_000_000
			for _, digit := range []string{"0", "1"} {
				element := strings.Replace(dense[1], "#", digit, 1)
				w.write(b, digit, array(size/(len(element)+1), func(int) string { return element }))
			}
			var total usage
			for b.Loop() {
				total.add(w.meter(b, 1, "exec ./conform compare 0 1"))
			}
			total.report(b)
			b.ReportMetric(total.peak/(2*size), "peak/size")
		})
	}
}

// BenchmarkCompareControl compares 100,000 noisy pairs, in turn with a control and
// without. Its peak is the same for both sizes of body if memory is flat.
func BenchmarkCompareControl(b *testing.B) {
	const n = 100_000
	w, random := newWorkplace(b), rand.New(rand.NewPCG(1, 2))
	for _, padding := range []int{0, 2000} {
		b.Run(fmt.Sprint("padding=", padding), func(b *testing.B) {
			body := func(i int) string {
				return fmt.Sprintf(`{"payment":%s,"server":%d,"attempts":[{"at":%d,"ok":false},{"at":%d,"ok":true}],"note":"%*s"}`,
					payment(i, false), random.IntN(3), random.Int(), random.Int(), padding, "")
			}
			var lines []byte
			for i := range n {
				lines = fmt.Appendf(lines, `{"baseline":%s,"candidate":%s,"control":%s}`+"\n", body(i), body(i), body(i))
			}
			w.write(b, "pairs", lines)
			var with, without, masked usage
			for b.Loop() {
				with.add(w.meter(b, 0, "exec ./conform compare --pairs pairs --control control"))
				without.add(w.meter(b, 1, "exec ./conform compare --pairs pairs"))
				masked.add(w.meter(b, 0, "exec ./conform compare --pairs pairs --mask '$.server' --mask '$.attempts[*].at'"))
			}
			with.report(b)
			b.ReportMetric(float64(with.time)/float64(without.time), "time/without")
			b.ReportMetric(float64(with.time)/float64(masked.time), "time/masked")
		})
	}
}

// BenchmarkCompareReplay has the same peak at both sizes if memory is flat.
func BenchmarkCompareReplay(b *testing.B) {
	w := newWorkplace(b)
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var lines []byte
			for i := range n {
				lines = fmt.Appendf(lines, `{"baseline":%s,"candidate":%s}`+"\n", payment(i, false), payment(i+7, true))
			}
			w.write(b, "pairs", lines)
			var total usage
			for b.Loop() {
				total.add(w.meter(b, 1, "exec ./conform compare --pairs pairs --mask '$..id' --format json"))
			}
			total.report(b)
			b.ReportMetric(float64(n*b.N)/total.time.Seconds(), "pairs/s")
		})
	}
}
