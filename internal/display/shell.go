package display

import (
	"fmt"
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[-\w@%+=:,./]+$`)

// ShellWord returns word as one shell word, which is safe to print too.
func ShellWord(word string) string {
	if plain.MatchString(word) {
		return word
	}
	if Text(word) == word {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(word) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

// ShellCommand returns the words as a command line.
func ShellCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
