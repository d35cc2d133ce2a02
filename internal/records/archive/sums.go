package archive

import (
	"bufio"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/files"
)

// This file reads checksum files as tools write them and people save them.
//
// Each line is blank, a comment that starts with #, or one of
//
//	HASH                   bare
//	HASH  NAME             GNU; also with one space, a tab, or " *"
//	SHA256 (NAME) = HASH   BSD; also OpenSSL's SHA2-256(NAME)= HASH
//
// A line that starts with a backslash has GNU's escapes in its name. Any other
// line is an error, since to skip it would leave a file unchecked.

// A SumsEntry is one hash of a checksum file.
type SumsEntry struct {
	Hash Hash
	Name string // as written; "" for a bare hash, and "-" for one taken of stdin
	Line int
}

// Bare reports whether e names no file.
func (e SumsEntry) Bare() bool { return e.Name == "" || e.Name == "-" }

// ReadSums returns the entries of a checksum file, of which there is at least one.
func ReadSums(in files.Input) (entries []SumsEntry, err error) {
	lines := files.ScanLines(in)
	number := 1
	for ; lines.Scan() && lines.Err() == nil; number++ {
		line := strings.TrimLeft(lines.Text(), " \t")
		if strings.TrimSpace(line) == "" || line[0] == '#' && !strings.ContainsAny(line, "\r\n") {
			continue
		}
		entry, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		entry.Line = number
		if len(entries) == cap(entries) { // append alone would copy a long list five times over
			entries = slices.Grow(entries, len(entries))
		}
		entries = append(entries, entry)
	}
	switch err := lines.Err(); {
	case err == bufio.ErrTooLong:
		return nil, fmt.Errorf("line %d is too long to be a hash and a name", number)
	case err != nil:
		return nil, fmt.Errorf("line %d: %w", number, err)
	case len(entries) == 0:
		return nil, errors.New("it holds no hash")
	}
	return entries, nil
}

var (
	bsdLine    = regexp.MustCompile(`^([\w/-]*) ?\((.+)\) ?= ?(\S+)\s*$`)
	gnuEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
)

func parseLine(line string) (SumsEntry, error) {
	if strings.IndexByte(line, '\r') >= 0 || strings.IndexByte(line, '\n') >= 0 || strings.IndexByte(line, 0) >= 0 {
		return SumsEntry{}, errors.New("it holds a carriage return or a NUL; end every line in the same way, with LF or CRLF")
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

func parseGNU(line string) (SumsEntry, error) {
	digits, _, _ := strings.Cut(line, " ")
	digits, _, _ = strings.Cut(digits, "\t")
	name := strings.TrimLeft(line[len(digits):], " \t")
	if strings.TrimSpace(name) == "-" {
		name = "-"
	}
	hash, err := ParseHash(digits)
	return SumsEntry{Hash: hash, Name: strings.TrimPrefix(name, "*")}, err
}

func parseBSD(tag, name, digits string) (e SumsEntry, err error) {
	e.Name = name
	if name == "stdin" { // OpenSSL's word for it
		e.Name = "-"
	}
	if tag == "" {
		e.Hash, err = untagged(digits)
	} else {
		e.Hash, err = tagged(tag, digits)
	}
	return e, err
}
