package archive

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/verifier"
)

// This file tells what a file is by what it holds.

// headSize is how much of a file shows its form.
const headSize = 64 << 10

// ErrWrapped is for records that lie within something else.
var ErrWrapped = errors.New("it is no record itself, but holds one within other text, where it cannot be checked as it is")

// sniff sets the kind of a file whose name says nothing.
func (inv *Inventory) sniff(at site) {
	if at.kind = kindOther; at.isGiven && !at.isMeant {
		return
	}
	s, err := at.ref().Open()
	if err == nil {
		defer s.Close()
		at.kind, err = inv.kindOfContent(at, s)
	}
	if errors.Is(err, ErrOutput) && !at.isRoot {
		at.kind = kindOutput
	} else if err != nil {
		at.fail(err)
	}
}

func (inv *Inventory) kindOfContent(at site, s *Stored) (kind, error) {
	head := s.ContentHead(headSize)
	text, _, _ := files.Text(head)
	text = bytes.TrimSpace(text)
	if !StartsRecord(text) {
		if isContainer(s, head, at.name) {
			return kindContainer, nil
		}
		if err := packedForm(at.name, head); err != nil {
			return kindUnreadable, err
		}
		if listName.MatchString(at.name) || looksLikeList(at, text) {
			return kindList, inv.readList(at, s)
		}
	}
	startsAsJSON := jsonStart.Match(text)
	holdsRecords := func(t traces) bool { return t.ofRecord() && (startsAsJSON || t.ofLine && !isDocument(at.name)) }
	found := findTraces(s.limited(), holdsRecords)
	if holdsRecords(found) {
		return kindRecords, nil
	}
	if bytes.Contains(text, []byte("BEGIN PUBLIC KEY")) || keyName.MatchString(at.name) {
		inv.Keys = append(inv.Keys, at.ref())
	}
	switch _, err := s.Measure(); {
	case err != nil:
		return kindUnreadable, err
	case isDocument(at.name):
	case found.ofRecord():
		return kindUnreadable, ErrWrapped
	case startsAsJSON && !isJSON(s.limited()) || len(text) > 0 && len(bytes.Trim(text, "\x00")) == 0:
		return kindBrokenJSON, nil
	case len(text) > 0 && at.followsEvidence():
		return kindUnreadable, errFollows
	case !keyName.MatchString(at.name) && isLooseEvidence(at, head, text):
		return kindUnreadable, errors.New("it holds a hash or a signature, but its name does not say of which file")
	}
	return kindOther, nil
}

var jsonStart = regexp.MustCompile(`^\[?\s*\{`)

var errFollows = errors.New("it is named after another file, as a hash or a signature is, but is in no form that conform reads")

// followsEvidence reports whether a file's name is that of a record, a container or a list, and an ending.
func (s site) followsEvidence() bool {
	stem := withoutExt(s.name)
	return stem != s.name && s.dir.exactly(stem) != nil && (isRecord(stem) || hasContainerName(stem) || listName.MatchString(stem))
}

// isLooseEvidence reports whether a file is a signature, or a hash under a name that hints at one.
func isLooseEvidence(at site, content, text []byte) bool {
	raw, err := verifier.ParseSignature(content)
	if err == nil && !utf8.Valid(raw) { // any text of 64 bytes would do as a raw one
		return true
	}
	hash, err := ParseHash(string(text))
	return err == nil && !hash.Weak() && (hashName.MatchString(at.name) || at.dir.exactly(withoutExt(at.name)+".json") != nil)
}

// The first member of each kind and version of record.
var recordStarts = []string{`{"algorithm":`, `{"classes":`, `{"schema_version":`}

// StartsRecord reports whether text starts as a record does.
func StartsRecord(text []byte) bool {
	return slices.ContainsFunc(recordStarts, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) })
}

// traces are the signs of a record, as it is written or as other text quotes it.
// They hold for one that was reformatted, cut short, or is of a later version.
type traces struct {
	ofClass, ofVersion, ofBody bool
	ofLine                     bool // a line starts as a record does
}

func (t traces) ofRecord() bool { return t.ofClass || t.ofVersion && t.ofBody }

var (
	classTrace   = regexp.MustCompile(`changed_sign[\\"]+\s*:\s*\[`)
	lastTrace    = regexp.MustCompile(`observed_but_undeclared[\\"]+\s*:\s*\[`)
	versionTrace = regexp.MustCompile(`schema_version[\\"]+\s*:\s*\d`)
	nodesTrace   = regexp.MustCompile(`nodes[\\"]+\s*:\s*\[\s*[{\]]`)
	classesTrace = regexp.MustCompile(`classes[\\"]+\s*:\s*\{`)
)

// findTraces reads r until it has found enough, or can read no more.
func findTraces(r io.Reader, enough func(traces) bool) (t traces) {
	const overlap = 256 // more than any trace, so that none is cut in two
	content := bufio.NewReaderSize(files.TextReader(r), headSize)
	for err := error(nil); err == nil && !enough(t); {
		var window []byte
		window, err = content.Peek(headSize)
		t.ofClass = t.ofClass || classTrace.Match(window) || lastTrace.Match(window)
		t.ofVersion = t.ofVersion || versionTrace.Match(window)
		t.ofBody = t.ofBody || nodesTrace.Match(window) || classesTrace.Match(window)
		t.ofLine = t.ofLine || slices.ContainsFunc(recordStarts, func(start string) bool { return bytes.Contains(window, []byte("\n"+start)) })
		content.Discard(max(len(window)-overlap, 0))
	}
	return t
}

// HasRecord reports whether there is a trace of a record in text.
func HasRecord(text []byte) bool {
	return findTraces(bytes.NewReader(text), traces.ofRecord).ofRecord()
}

// IsOtherJSON reports whether the content is well-formed JSON, or JSON Lines,
// with no trace of a record: a manifest, say, or the window that a record was made with.
func (s *Stored) IsOtherJSON() bool {
	head := s.ContentHead(64)
	if StartsRecord(head) && (bytes.Contains(head, []byte(`"changed_sign":[`)) || bytes.Contains(head, []byte(`"nodes":[`))) {
		return false // as nearly all are
	}
	isOurs := bytes.HasPrefix(head, []byte(`{"format":1,"path":`)) // what `conform show` says of a record
	return (isOurs || !findTraces(s.limited(), traces.ofRecord).ofRecord()) && isJSON(s.limited())
}

// isJSON reports whether r holds JSON values, and nothing else.
func isJSON(r io.Reader) bool {
	d := jsontext.NewDecoder(files.TextReader(r), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	err := d.SkipValue()
	for empty := err == io.EOF; !empty; err = d.SkipValue() {
		if err != nil {
			return err == io.EOF
		}
	}
	return false
}

// isAppleDouble reports whether a file is macOS's notes (RFC 1740). No name can
// say whether ._r.sha256 is the notes on r.sha256 or the sidecar of ._r.
func isAppleDouble(r Ref) bool {
	s, err := r.Open()
	if err != nil {
		return false
	}
	defer s.Close()
	return string(s.Head(4)) == "\x00\x05\x16\x07"
}
