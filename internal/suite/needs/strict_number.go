package needs

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

func isInteger(number string) bool { return !strings.ContainsAny(number, ".eE") }

// floatsMislead reports whether a float64 could change how any two of the
// numbers compare (B12), or whether a parser could refuse one of them.
func floatsMislead(numbers []string) bool {
	type reading struct {
		value float64
		risky bool
	}
	var readings []reading
	for _, number := range numbers {
		value, _ := strconv.ParseFloat(number, 64)
		mantissa, exponent, _ := strings.Cut(strings.ToLower(number), "e")
		digits := strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "-0")
		size := math.Abs(value)
		if len(strings.TrimLeft(exponent, "+-0")) > 3 || digits != "" && (size < 1e-300 || size > 1e300) {
			return true
		}
		// Within these bounds even a parser that multiplies the digits by a
		// power of ten rounds but once. Some read -0 as a float.
		risky := len(digits) > 15 || digits != "" && (size < 1e-7 || size > 1e22) || digits == "" && number[0] == '-'
		readings = append(readings, reading{value, risky})
	}
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Compare(a.value, b.value) })
	for i := 1; i < len(readings); i++ {
		a, b := readings[i-1], readings[i]
		if (a.risky || b.risky) && b.value-a.value <= 1e-14*math.Abs(b.value) {
			return true
		}
	}
	return false
}
