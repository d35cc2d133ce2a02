package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/nfc"
)

// This file has the helpers for lists and texts that every topic uses.

// listOf returns n things, each made from its index.
func listOf[T any](n int, element func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = element(i)
	}
	return list
}

func mapped[T, U any](list []T, change func(T) U) []U {
	return listOf(len(list), func(i int) U { return change(list[i]) })
}

func only[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(element T) bool { return !keep(element) })
}

// cycle returns the i'th element of a list that starts again at its end.
func cycle[T any](list []T, i int) T { return list[i%len(list)] }

// scattered returns the elements in an order without runs, which is always the same.
func scattered[S ~[]T, T any](list S) S {
	const stride = 104729 // a prime above every list's length, so that each index comes once
	return listOf(len(list), func(i int) T { return list[int64(i+1)*stride%int64(len(list))] })
}

func reversed[S ~[]T, T any](list S) S {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// inserted returns a copy of a list with more elements at an index.
func inserted[S ~[]T, T any](list S, i int, elements ...T) S {
	return slices.Concat(list[:i], elements, list[i:])
}

// tuples returns every list of so many of the parts, with repeats.
func tuples[T any](parts []T, length int) [][]T {
	if length == 0 {
		return [][]T{nil}
	}
	shorter := tuples(parts, length-1)
	return listOf(len(shorter)*len(parts), func(i int) []T { return append(slices.Clip(shorter[i/len(parts)]), cycle(parts, i)) })
}

// words returns every text of so many of the parts.
func words(parts []string, length int) []string {
	all := tuples(parts, length)
	return listOf(len(all), func(i int) string { return strings.Join(all[i], "") })
}

// withoutRepeats drops the lists that hold a part twice.
func withoutRepeats(lists [][]string) [][]string {
	return slices.DeleteFunc(lists, func(list []string) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(list)))) < len(list)
	})
}

// crossed returns every text that takes one character from each list.
func crossed(lists ...[]rune) []string {
	if len(lists) == 0 {
		return []string{""}
	}
	var texts []string
	rests := crossed(lists[1:]...)
	for _, r := range lists[0] {
		for _, rest := range rests {
			texts = append(texts, string(r)+rest)
		}
	}
	return texts
}

func prefixed(prefix string, texts []string) []string {
	return listOf(len(texts), func(i int) string { return prefix + texts[i] })
}

// Filler returns n ASCII letters and digits. Their period is a prime, so that a
// block that is lost, repeated or moved changes the text.
func Filler(n int) string {
	const period = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ012345678"
	return strings.Repeat(period, n/len(period)+1)[:n]
}

// planted returns length characters of filler, with a text at an index among them.
func planted(text string, index, length int) string {
	f := Filler(length)
	return f[:index] + text + f[index:]
}

// name returns the i'th of a series of ASCII names that ascend.
func name(i int) string { return "n" + strconv.Itoa(100_000 + i)[1:] }

// shortName returns the i'th of 238,328 names of three characters, which ascend.
func shortName(i int) string {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	return string([]byte{digits[i/62/62], digits[i/62%62], digits[i%62]})
}

func isASCII(s string) bool      { return !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7f }) }
func isNFC(s string) bool        { return nfc.String(s) == s }
func changesInNFC(s string) bool { return !isNFC(s) }
