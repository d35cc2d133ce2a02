package archive

import (
	"bufio"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/budget"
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
// or starts one of the forms of sums_tools.go. A line that starts with a
// backslash has GNU's escapes in its name. Any other line is an error, since to
// skip it would leave a file unchecked.

// A SumsEntry is one hash of a checksum file.
type SumsEntry struct {
	Hash Hash
	Name string // as written; "" for a bare hash, and "-" for one taken of stdin
	Line int

	// MayHaveMode is set for "HASH Ur.json", where U is either the name's first
	// letter or one of shasum's modes.
	MayHaveMode bool
}

// Bare reports whether e names no file.
func (e SumsEntry) Bare() bool { return e.Name == "" || e.Name == "-" }

// tidyName takes a backslash for Windows', and spaces at either end, or a star after them, for an editor's.
func (e SumsEntry) tidyName() string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.Trim(e.Name, " \t"), "*"), `\`, "/")
}

// CleanName returns the name with slashes, and without needless steps.
func (e SumsEntry) CleanName() string { return path.Clean(e.tidyName()) }

// stripPrefix takes a leading folder off the name, and reports whether it had it.
func (e *SumsEntry) stripPrefix(prefix string) bool {
	prefix = strings.TrimPrefix(strings.TrimRight(strings.ReplaceAll(prefix, `\`, "/"), "/")+"/", "./")
	rest, found := strings.CutPrefix(strings.TrimPrefix(e.tidyName(), "./"), prefix)
	if found && rest != "" {
		e.Name = rest
	}
	return found
}

// A sumsReader gives the lines of a checksum file, and can look at the next.
type sumsReader struct {
	lines   *bufio.Scanner
	number  int    // of the line that was taken last
	next    string // the line after it
	more    bool   // whether there is one
	inTable bool   // Get-FileHash's heading was seen
	unnamed error  // why a hash that should have had a name has none
}

func (r *sumsReader) take() string {
	line := r.next
	r.number++
	r.more = r.lines.Scan() && r.lines.Err() == nil
	r.next = ""
	if r.more {
		r.next = r.lines.Text()
	}
	return line
}

// ErrNoHash is for a checksum file that is empty.
var ErrNoHash = errors.New("it holds no hash")

// ReadSums returns the entries of a checksum file, of which there is at least one.
func ReadSums(in files.Input) ([]SumsEntry, error) {
	r := &sumsReader{lines: files.ScanLines(in), number: -1}
	r.take()
	entries, err := r.readAll()
	if err != nil && err != ErrNoHash && !errors.As(err, new(*budget.Error)) {
		return nil, NotRead(in.Head(512), err)
	}
	return entries, err
}

// ReadSums reads the content as a checksum file.
func (s *Stored) ReadSums() ([]SumsEntry, error) {
	in, err := s.Plain()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return ReadSums(in)
}

// entryCost is about how many bytes an entry takes, with its line and its place in an index.
const entryCost = 350

func (r *sumsReader) readAll() (entries []SumsEntry, err error) {
	for r.more {
		line := strings.TrimLeft(r.take(), " \t")
		if strings.TrimSpace(line) == "" || line[0] == '#' && !strings.ContainsAny(line, "\r\n") {
			continue
		}
		number := r.number
		entry, err := r.readEntry(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if entry.Hash == "" { // a heading
			continue
		}
		entry.Line = number
		if len(entries) == cap(entries) { // append alone would copy a long list five times over
			if err := budget.Check("the list", int64(len(entries))*entryCost); err != nil {
				return nil, err
			}
			entries = slices.Grow(entries, len(entries))
		}
		entries = append(entries, entry)
	}
	switch err := r.lines.Err(); {
	case err == bufio.ErrTooLong:
		return nil, fmt.Errorf("line %d is too long to be a hash and a name", r.number+1)
	case err != nil:
		return nil, fmt.Errorf("line %d: %w", r.number+1, err)
	case len(entries) == 0:
		return nil, ErrNoHash
	case len(entries) > 1 && r.unnamed != nil:
		return nil, r.unnamed
	}
	return entries, nil
}

var (
	bsdLine    = regexp.MustCompile(`^([\w/-]*) ?\((.+)\) ?= ?(\S+)\s*$`)
	gnuEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
)

// readEntry reads the entry that starts with line.
func (r *sumsReader) readEntry(line string) (SumsEntry, error) {
	if strings.IndexByte(line, '\r') >= 0 || strings.IndexByte(line, '\n') >= 0 || strings.IndexByte(line, 0) >= 0 {
		return SumsEntry{}, errors.New("it holds a carriage return or a NUL; end every line in the same way, with LF or CRLF")
	}
	// SHA-512 in base64 is longer than the line at which base64 and OpenSSL wrap.
	if end := strings.TrimSpace(r.next); strings.HasSuffix(end, "==") && len(line)+len(end) == 88 && fromBase64(line+end) != "" {
		r.take()
		return SumsEntry{Hash: fromBase64(line + end)}, nil
	}
	line, escaped := strings.CutPrefix(line, `\`)
	entry, err := parseGNU(line)
	if err != nil {
		if m := bsdLine.FindStringSubmatch(line); m != nil {
			entry, err = parseBSD(m[1], m[2], m[3])
		} else if read := r.windowsForm(line); read != nil {
			return read(strings.TrimSpace(line))
		}
	}
	if escaped {
		entry.Name = gnuEscapes.Replace(entry.Name)
	}
	return entry, err
}

func parseGNU(line string) (e SumsEntry, err error) {
	digits, _, _ := strings.Cut(line, " ")
	digits, _, _ = strings.Cut(digits, "\t")
	if len(digits) == 2 && hexPairs.MatchString(strings.TrimSpace(line)) {
		digits = line
	}
	e.Hash, err = ParseHash(digits)
	rest := line[len(digits):]
	switch trimmed := strings.TrimSpace(rest); {
	case trimmed == "" || trimmed == "-":
		e.Name = trimmed
	case rest[1] == ' ' || rest[1] == '*':
		e.Name = rest[2:]
	default:
		e.Name, e.MayHaveMode = rest[1:], len(trimmed) > 1 && strings.Contains("U?^", rest[1:2])
	}
	if e.Name == "stdin" && rest[1] == '*' { // as openssl dgst -r prints it
		e.Name = "-"
	}
	return e, err
}

func parseBSD(tag, name, digits string) (SumsEntry, error) {
	if name == "stdin" { // OpenSSL's word for it
		name = "-"
	}
	return withHash(SumsEntry{Name: name}, tag, digits)
}

// withHash gives e a hash whose tag may be "".
func withHash(e SumsEntry, tag, digits string) (_ SumsEntry, err error) {
	if tag == "" {
		e.Hash, err = untagged(digits)
	} else {
		e.Hash, err = tagged(tag, digits)
	}
	return e, err
}
