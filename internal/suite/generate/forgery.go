package generate

import (
	"fmt"
	"strings"
)

// A forgery makes a wrong hash out of the right one, as bytes or as digits.
type forgery struct {
	Name  string
	Forge func(hash string) string
}

// forgeries returns the wrong hashes that a comparison by sums, by xor or as numbers takes for right.
func forgeries() []forgery {
	const digits = "0123456789abcdef"
	// shift changes the digit at an index, which is counted from the end if it is below zero.
	shift := func(hash string, i int, change func(int) int) string {
		i = (i + len(hash)) % len(hash)
		return hash[:i] + string(digits[change(strings.IndexByte(digits, hash[i]))&15]) + hash[i+1:]
	}
	all := []forgery{
		{"reversed", func(h string) string { return string(reversed([]byte(h))) }},
		{"with its halves swapped", func(h string) string { return h[len(h)/2:] + h[:len(h)/2] }},
		{"with a zero before it", func(h string) string { return "0" + h }},
		{"with a zero byte before it", func(h string) string { return "00" + h }},
		{"with a digit after it", func(h string) string { return h + "0" }},
		{"twice", func(h string) string { return h + h }},
		{"with 256 more digits", func(h string) string { return h + strings.Repeat("0", 256) }},
	}
	for _, apart := range []int{1, 2, 4, 8, 16, 32} {
		all = append(all, forgery{fmt.Sprintf("with two groups of %d digits swapped", apart), func(h string) string {
			at := 0
			for h[at:at+apart] == h[at+apart:at+2*apart] {
				at += 2 * apart
			}
			return h[:at] + h[at+apart:at+2*apart] + h[at:at+apart] + h[at+2*apart:]
		}}, forgery{fmt.Sprintf("with one bit flipped in two digits %d apart", apart), func(h string) string {
			// The flip must be the same in the digits' values and in their ASCII codes.
			at := 0
			for h[at] > '9' || h[at+apart] > '9' {
				at++
			}
			flip := func(d int) int { return d ^ 1 }
			return shift(shift(h, at, flip), at+apart, flip)
		}}, forgery{fmt.Sprintf("with one digit raised and one lowered, %d apart", apart), func(h string) string {
			at := 0
			for strings.ContainsRune("9f", rune(h[at])) || strings.ContainsRune("0a", rune(h[at+apart])) {
				at++
			}
			return shift(shift(h, at, func(d int) int { return d + 1 }), at+apart, func(d int) int { return d - 1 })
		}})
	}
	return all
}

func claimedHashes(p prober) {
	for _, p := range p.algorithms() {
		p = p.breaking("A4")
		held := func(turn int) string { return p.heldAround(object{}, turn) }
		for turn, f := range forgeries() {
			p.ask("the hash "+f.Name, func() request { return claim(held(turn), f.Forge(p.digest(held(turn)))) })
		}
		for i := range len(p.digest("")) {
			p.ask(fmt.Sprintf("the hash with digit %d changed", i), func() request {
				hash, other := p.digest(held(i)), "0"
				if hash[i] == '0' {
					other = "1"
				}
				return claim(held(i), hash[:i]+other+hash[i+1:])
			})
		}
		p.ask("the hash without its leading zeros", func() request {
			for i := 0; ; i++ {
				if held := p.heldAround(obj("n", num(i)), 0); p.digest(held)[0] == '0' {
					return claim(held, strings.TrimLeft(p.digest(held), "0"))
				}
			}
		})
		for _, size := range []int{1100, 66_000} {
			for _, at := range []int{0, size / 2, size} {
				p.upTo(size+leastRecord*2).ask(fmt.Sprintf("the hash of bytes that differ at %d of %d", at, size), func() request {
					return claim(p.heldAround(obj("p", planted("!", at, size)), 0), p.digest(p.heldAround(obj("p", planted("?", at, size)), 0)))
				})
			}
		}
	}
}
