// Package shell spells commands so that they can be pasted into a POSIX shell.
package shell

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/conform/conform/internal/display"
)

var plain = regexp.MustCompile(`^[-\w@%+=:,./]+$`)

// Quote returns word as one shell word, which is safe to print too.
func Quote(word string) string {
	if plain.MatchString(word) {
		return word
	}
	if display.Text(word) == word {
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

// Join returns the words as a command line.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
