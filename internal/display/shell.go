package display

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// A shell is a way of quoting commands that we print for the user to run.
type shell int

const (
	posix shell = iota
	cmdExe
	powerShell
)

// shellOf guesses the user's shell. On Windows, Git Bash sets MSYSTEM and
// cmd.exe sets PROMPT; PowerShell sets nothing that the others lack.
func shellOf(goos string, getenv func(string) string) shell {
	switch {
	case goos != "windows" || getenv("MSYSTEM") != "":
		return posix
	case getenv("PROMPT") != "":
		return cmdExe
	}
	return powerShell
}

var userShell = shellOf(runtime.GOOS, os.Getenv)

// ShellWord returns word as one word of the user's shell, which is safe to print too.
func ShellWord(word string) string { return userShell.word(word) }

// ShellProgram is ShellWord for the first word of a command.
func ShellProgram(word string) string { return userShell.program(word) }

// ShellVariable returns the word that stands for an environment variable.
func ShellVariable(name string) string { return userShell.variable(name) }

// ShellCommand returns the words as they would follow "--" on a command line.
func ShellCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

func (s shell) word(word string) string {
	if s == posix {
		return posixWord(word)
	}
	return s.windowsWord(Text(word)) // control characters are spelled out, since cmd.exe has no escape for them
}

func (s shell) program(word string) string {
	quoted := s.word(word)
	if s == powerShell && quoted != word {
		return "& " + quoted // or it would be a string, not a command
	}
	return quoted
}

func (s shell) variable(name string) string {
	return fmt.Sprintf(map[shell]string{posix: `"$%s"`, cmdExe: `"%%%s%%"`, powerShell: `"$env:%s"`}[s], name)
}

// Braces around a single name, as in {declared}, mean nothing to a POSIX shell.
var posixPlain = regexp.MustCompile(`^(?:[-\w@%+=:,./]|\{\w+\})+$`)

func posixWord(word string) string {
	if posixPlain.MatchString(word) {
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

var (
	// PowerShell splits a word that starts with a hyphen at a dot or a colon.
	windowsPlain = regexp.MustCompile(`^(?:-[-\w]*|[\w./\\][-\w+=:./\\]*)$`)
	// Between double quotes, these mean something to one of the two shells or to the program's own parser.
	windowsSpecial = regexp.MustCompile("[\"“”„$`%!]|\\\\$")

	powerShellQuote = regexp.MustCompile(`['‘’‚‛]`)
	beforeQuote     = regexp.MustCompile(`(\\*)"`)
	lastBackslashes = regexp.MustCompile(`\\+$`)
	cmdSpecial      = regexp.MustCompile(`["%!^&|<>()]`)
)

// windowsWord prefers a spelling that both shells read alike, since the guess between them can be wrong.
func (s shell) windowsWord(word string) string {
	switch {
	case windowsPlain.MatchString(word):
		return word
	case !windowsSpecial.MatchString(word):
		return `"` + word + `"`
	case s == powerShell:
		return "'" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'"
	}
	// First for the program, which splits its own command line, and then for cmd.exe.
	word = lastBackslashes.ReplaceAllString(beforeQuote.ReplaceAllString(word, `$1$1\"`), "$0$0")
	return cmdSpecial.ReplaceAllString(`"`+word+`"`, "^$0")
}
