package archive

import (
	"bufio"
	"bytes"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
)

// This file decides what a file is, where its name does not. Doubt goes one way:
// what may be a record is checked as one, so that damage cannot hide it.

// A standing is how a file came to be looked at.
type standing struct {
	named    bool // the user gave its path
	globbed  bool // together with the rest of its folder, as a shell's * does
	vouched  bool // it has a hash or a signature to check
	enclosed bool // it is in a container that has one
}

// wanted reports whether somebody has said that the file matters.
func (st standing) wanted() bool { return st.named || st.vouched || st.enclosed }

// notRecords is the outcome for a file that is plainly something else.
func (st standing) notRecords() (Role, string) {
	if st.vouched {
		return Attachment, ""
	}
	return PassedOver, notByName
}

// classify returns the role of a file that is no sidecar or signature, and
// for some roles the reason.
func (w *walker) classify(path, name string, st standing) (Role, string) {
	switch {
	case isRecord(name) && !hasWeightsName(name) && !(st.vouched && isDocumentName(name)):
		return Records, ""
	case hasExt(name, otherCompressors...) && isRecord(withoutExt(name)):
		return Foreign, foreignName(name).Error()
	}
	s, err := w.FS.Open(path)
	if err != nil {
		if st.wanted() || isRecord(name) || IsLog(name) && err != ErrOutput {
			return Records, "" // whoever opens it next reports the error
		}
		return PassedOver, notByName
	}
	defer s.Close()
	if isRecord(name) {
		return classifyJSON(s, name, st)
	}
	return w.classifyOther(s, name, st)
}

func hasWeightsName(name string) bool {
	return strings.HasSuffix(strings.ToLower(WithoutGzip(name)), ".sidecar.json")
}

// classifyJSON decides on the few .json files that need be no records: weight
// sidecars, and documents such as manifest.json.
func classifyJSON(s *Stored, name string, st standing) (Role, string) {
	members := objectMembers(s)
	slices.Sort(members)
	switch {
	case hasWeightsName(name) && slices.Equal(members, []string{"schema_version", "weights"}):
		role, _ := st.notRecords()
		return role, weightSidecar
	case hasWeightsName(name) || members == nil || mentionsRecord(s):
		return Records, ""
	}
	return st.notRecords()
}

// classifyOther decides on a file that does not have a record's name.
func (w *walker) classifyOther(s *Stored, name string, st standing) (Role, string) {
	head := s.contentHead(sniffed)
	text := sniffedText(head)
	inWrappers := w.Wrapped && hasMemberName(text)
	holdsRecords := inWrappers || slices.ContainsFunc(bytes.Split(text, []byte("\n")), StartsRecord)
	foreign := foreignName(name)
	if foreign == nil && !StartsRecord(text) && !inWrappers {
		foreign = ForeignForm(head)
	}
	if foreign == nil && s.Gzip && (IsGzip(head) || isZip(head)) {
		foreign = &FormError{"compressed twice", unpackIt}
	}
	chosen := st.named && !st.globbed // the user meant this very file

	switch {
	case isDocumentName(name) && !StartsRecord(text):
		return st.notRecords()
	case isContainer(s, name) && (st.wanted() || isRecord(withoutExt(name))): // some loggers zip each rotation
		return Container, ""
	case isContainer(s, name):
		return PassedOver, "a zip or tar file: name it as a path to check what it holds"
	case foreign != nil && (st.vouched || chosen):
		return Foreign, foreign.Error()
	case foreign != nil:
		return PassedOver, foreign.Error()
	case holdsRecords && (st.wanted() || isLogName(name)):
		return Records, ""
	case holdsRecords:
		return PassedOver, notByName + ", although it starts as one: name it as a path to check it"
	case chosen && (!st.vouched || len(w.paths) == 1):
		return Records, ""
	case (st.named || st.vouched) && mayBeRecord(s, name, text):
		return Records, ""
	}
	return st.notRecords()
}

const (
	notByName     = "not a record by its name"
	weightSidecar = "beam_mcp's weight sidecar, which is no record"
)

// sniffed is how much of a file decides what it is.
const sniffed = 64 << 10

// sniffedText decodes the start of a file, or returns it as it is.
func sniffedText(head []byte) []byte {
	text, _, err := files.Text(head)
	if err != nil {
		return head
	}
	return text
}

// The first member of each kind and version of record.
var recordStarts = []string{`{"algorithm":`, `{"classes":`, `{"schema_version":`}

// StartsRecord reports whether text starts as only a record does.
func StartsRecord(text []byte) bool {
	return slices.ContainsFunc(recordStarts, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) })
}

var objectStart = regexp.MustCompile(`^\s*\{\s*(?:["}]|$)`)

// mayBeRecord reports whether a file could be what is left of a record.
func mayBeRecord(s *Stored, name string, text []byte) bool {
	if _, err := s.Measure(); err != nil {
		return true
	}
	blank := len(bytes.Trim(text, "\x00 \t\r\n")) == 0
	return blank && withoutExt(name) != name && !hasExt(name, ".txt") || objectStart.Match(text) || hasMemberName(text) || mentionsRecord(s)
}

// mentionsRecord reports whether one of a record's member names is anywhere in
// the content, as JSON or quoted inside JSON.
func mentionsRecord(s *Stored) bool {
	content := bufio.NewReaderSize(io.LimitReader(s.Content(), s.limit), sniffed)
	for {
		const overlap = 64 // more than any name, so that none is cut in two
		window, err := content.Peek(sniffed)
		if hasMemberName(window) {
			return true
		}
		if err != nil {
			return err != io.EOF
		}
		content.Discard(sniffed - overlap)
	}
}

func hasMemberName(text []byte) bool {
	return slices.ContainsFunc(memberNames, func(name string) bool {
		return bytes.Contains(text, []byte(name+`"`)) || bytes.Contains(text, []byte(name+`\`))
	})
}

var memberNames = []string{"schema_version", "declared_and_observed", "changed_sign", "observed_but_undeclared"}

// objectMembers returns the first few names of the JSON object that is all of
// the content, or nothing if it is no such thing.
func objectMembers(s *Stored) (names []string) {
	content := io.LimitReader(s.Content(), s.limit)
	if head := s.contentHead(sniffed); len(head) < sniffed { // all of it, which can then be decoded
		content = bytes.NewReader(sniffedText(head))
	}
	d := jsontext.NewDecoder(content)
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for d.PeekKind() == '"' {
		name, err := d.ReadToken()
		if err != nil {
			return nil
		}
		if len(names) < 3 {
			names = append(names, name.String())
		}
		if d.SkipValue() != nil {
			return nil
		}
	}
	if _, err := d.ReadToken(); err != nil {
		return nil
	}
	if _, err := d.ReadToken(); err != io.EOF {
		return nil
	}
	return names
}

// isContainer reports whether path is a zip or tar file.
func (fsys *FS) isContainer(path string) bool {
	if isRecord(path) || IsCompanion(path) || isDocumentName(filepath.Base(path)) {
		return false
	}
	s, err := fsys.Open(path)
	if err != nil {
		return HasContainerName(path) && fsys.IsFile(path)
	}
	defer s.Close()
	return isContainer(s, path)
}

func isContainer(s *Stored, name string) bool {
	return HasContainerName(name) || isZip(s.Head(4)) || isTar(s.contentHead(tarBlock))
}
