package bodydiff

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

func isInteger(written []byte) bool { return !bytes.ContainsAny(written, ".eE") }

// exact returns a spelling of a JSON number that it shares with exactly the
// numbers that equal it (B9, B12): an integer as it is, and any other with an
// exponent. It works on the digits, since math/big takes more than linear time
// to read them.
func exact(written []byte) []byte {
	if isInteger(written) {
		if string(written) == "-0" {
			return written[1:]
		}
		return written
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(string(written)), "e")
	sign, mantissa := cutSign(mantissa)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return []byte("0e0")
	}
	significant := strings.TrimRight(digits, "0")
	shift := len(digits) - len(significant) - len(fraction)
	return []byte(sign + significant + "e" + add(exponent, int64(shift)))
}

// cutSign splits off a sign, which it returns as "-" or "".
func cutSign(s string) (sign, rest string) {
	if rest, ok := strings.CutPrefix(s, "-"); ok {
		return "-", rest
	}
	return "", strings.TrimPrefix(s, "+")
}

// add returns exponent + shift in plain decimal. The exponent may have any
// length; the shift is at most the length of a text.
func add(exponent string, shift int64) string {
	sign, digits := cutSign(exponent)
	digits = "0" + strings.TrimLeft(digits, "0") // the 0 is room for a carry
	if len(digits) <= 18 {
		n, _ := strconv.ParseInt(sign+digits, 10, 64)
		return strconv.FormatInt(n+shift, 10)
	}
	// The exponent outweighs the shift, so its sign stays.
	carry := shift
	if sign == "-" {
		carry = -shift
	}
	sum := []byte(digits)
	for i, c := range slices.Backward(sum) {
		carry += int64(c - '0')
		digit := (carry%10 + 10) % 10
		sum[i], carry = '0'+byte(digit), (carry-digit)/10
	}
	return sign + strings.TrimLeft(string(sum), "0")
}
