// Package sums reads checksum files as tools write them and people save them.
//
// Each line is blank, a comment that starts with #, or one of
//
//	HASH                   bare
//	HASH  NAME             GNU; also with one space, a tab, or " *"
//	SHA256 (NAME) = HASH   BSD; also OpenSSL's SHA2-256(NAME)= HASH
//
// A line that starts with a backslash has GNU's escapes in its name. Any other
// line is an error, since to skip it would leave a file unchecked.
package sums

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/conform/conform/internal/input"
)

// An Entry is one hash of a checksum file.
type Entry struct {
	Hash Hash
	Name string // as written; "" for a bare hash, and "-" for one taken of stdin
	Line int
}

// Bare reports whether e names no file.
func (e Entry) Bare() bool { return e.Name == "" || e.Name == "-" }

// Parse returns the entries of a checksum file, of which there is at least one.
func Parse(data []byte) ([]Entry, error) {
	decoded, _, err := input.Text(data)
	if err != nil {
		return nil, err
	}
	text, end := string(decoded), "\n"
	if !strings.Contains(text, end) {
		end = "\r"
	}
	const shortestUsualLine = 64
	entries := make([]Entry, 0, min(strings.Count(text, end), len(text)/shortestUsualLine)+1)
	number := 0
	for line := range strings.SplitSeq(text, end) {
		number++
		// Files that were joined keep their byte-order marks.
		line = strings.TrimRight(strings.TrimLeft(line, " \t\ufeff"), "\r")
		if strings.TrimSpace(line) == "" || line[0] == '#' && !strings.Contains(line, "\r") {
			continue
		}
		entry, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		entry.Line = number
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, errors.New("it holds no hash")
	}
	return entries, nil
}

var (
	bsdLine    = regexp.MustCompile(`^([\w/-]*) ?\((.+)\) ?= ?(\S+)\s*$`)
	gnuEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
)

func parseLine(line string) (Entry, error) {
	if strings.IndexByte(line, '\r') >= 0 || strings.IndexByte(line, 0) >= 0 {
		return Entry{}, errors.New("it holds a carriage return or a NUL; end every line in the same way, with LF or CRLF")
	}
	line, escaped := strings.CutPrefix(line, `\`)
	entry, err := parseGNU(line)
	if err != nil {
		if m := bsdLine.FindStringSubmatch(line); m != nil {
			entry, err = parseBSD(m[1], m[2], m[3])
		}
	}
	if escaped {
		entry.Name = gnuEscapes.Replace(entry.Name)
	}
	return entry, err
}

func parseGNU(line string) (Entry, error) {
	digits, _, _ := strings.Cut(line, " ")
	digits, _, _ = strings.Cut(digits, "\t")
	name := strings.TrimLeft(line[len(digits):], " \t")
	if strings.TrimSpace(name) == "-" {
		name = "-"
	}
	hash, err := ParseHash(digits)
	return Entry{Hash: hash, Name: strings.TrimPrefix(name, "*")}, err
}

func parseBSD(tag, name, digits string) (e Entry, err error) {
	if e.Name = name; name == "stdin" { // OpenSSL's word for it
		e.Name = "-"
	}
	if tag == "" {
		e.Hash, err = untagged(digits)
	} else {
		e.Hash, err = tagged(tag, digits)
	}
	return e, err
}
