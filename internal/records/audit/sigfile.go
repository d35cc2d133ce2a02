package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/ed25519"
	"fmt"
	"io"
	"slices"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

const (
	// maxSignature is room for the longest signature, in spaced hexadecimal and UTF-16.
	maxSignature = 64 << 10

	// Tools wrap at these widths (xxd 60, OpenSSL 64, base64 76), and no signature is as short.
	minWrap, maxWrap = 60, 80
)

// A signature is still as its file spells it.
type signature struct {
	text []byte
	file string
	line int
}

func wellFormed(text []byte) bool {
	_, err := parseRawOrText(text, verifier.ParseSignature)
	return err == nil
}

// A signatureList hands the signatures of a file to records in order.
// ML-DSA-87's are larger than most records, so they are read as they are needed.
type signatureList struct {
	io.Closer
	file  string
	keyed bool       // without a key, signatures are only counted
	ahead *signature // the next one, if it was read already

	lines *bufio.Scanner // nil if the file is one signature
	line  int
	text  []byte // that line, until it is taken
}

// signaturesOf opens the signature files of f. The caller closes them.
func (r *run) signaturesOf(f *archive.File) (lists []*signatureList, fault Failure) {
	if r.Signature != "" {
		return append(lists, r.newSignatureList(files.Name(r.Signature), r.signature, io.NopCloser(nil))), fault
	}
	for _, path := range f.Signatures {
		if s, err := r.opener.Open(path, false); err != nil {
			fault = r.cannotRead(path, "signature", err)
		} else {
			lists = append(lists, r.newSignatureList(path, s, s))
		}
	}
	return lists, fault
}

func (a *Audit) newSignatureList(file string, s *archive.Stored, closer io.Closer) *signatureList {
	l := &signatureList{Closer: closer, file: file, keyed: len(a.Signers) > 0}
	if s.Size() <= maxSignature {
		if whole, err := s.Bytes(); err == nil && isOneSignature(whole) {
			l.ahead = &signature{whole, file, 0}
			return l
		}
	}
	l.lines = files.ScanLines(s.Input)
	return l
}

// isOneSignature tells a raw or wrapped signature, sound or not, from a list.
func isOneSignature(file []byte) bool {
	if wellFormed(file) {
		return true
	}
	if text, _, err := files.Text(file); err != nil || bytes.ContainsFunc(text, func(c rune) bool { return c > '~' }) {
		return true
	}
	_, isList := (&signatureList{lines: files.ScanLines(files.InputOf(file))}).next()
	return !isList
}

// peekLine returns the next line that is not blank, or nothing at the end.
func (l *signatureList) peekLine() []byte {
	for len(l.text) == 0 && l.lines != nil && l.lines.Err() == nil && l.lines.Scan() {
		l.line++
		l.text = bytes.TrimSpace(l.lines.Bytes())
	}
	return l.text
}

// read takes a line or, of a wrapped signature, all the lines up to the short or padded one.
func (l *signatureList) read() *signature {
	s := &signature{slices.Clone(l.peekLine()), l.file, l.line}
	l.text = nil
	width := len(s.text)
	for full := minWrap <= width && width <= maxWrap; full && !endsHere(s.text); {
		more := l.peekLine()
		if len(more) > width {
			break
		}
		s.text, l.text, full = append(s.text, more...), nil, len(more) == width
	}
	return s
}

// endsHere reports whether a wrapped signature is over although its last line is full.
func endsHere(text []byte) bool {
	return bytes.HasSuffix(text, []byte("=")) || len(text) > maxSignature || len(text) == 2*ed25519.SignatureSize && wellFormed(text)
}

// peek returns the next signature. Without a key, a line that is none does not
// count, since the file may be some other tool's.
func (l *signatureList) peek() (signature, bool) {
	for l.ahead == nil && len(l.peekLine()) > 0 {
		if s := l.read(); l.keyed || wellFormed(s.text) {
			l.ahead = s
		}
	}
	if l.ahead == nil {
		return signature{}, false
	}
	return *l.ahead, true
}

func (l *signatureList) next() (signature, bool) {
	s, ok := l.peek()
	l.ahead = nil
	return s, ok
}

// assign gives rec the next signature.
func (l *signatureList) assign(rec *record) {
	if s, ok := l.next(); ok {
		rec.signatures = append(rec.signatures, s)
	} else if l.keyed && rec.fault.OK() {
		rec.fault = *cmp.Or(l.broken(), &Failure{Code: Signature, Message: "it has no signature: it comes after the last one in " + l.file})
	}
}

func (l *signatureList) broken() *Failure {
	switch {
	case l.lines == nil || l.lines.Err() == nil:
		return nil
	case l.lines.Err() != bufio.ErrTooLong:
		return &Failure{Code: Unreadable, Message: fmt.Sprintf("its signature %s: %s", l.file, files.Cause(l.lines.Err()))}
	case l.keyed:
		return &Failure{Code: Signature, Message: fmt.Sprintf("line %d of %s is too long to be a signature", l.line+1, l.file)}
	}
	return nil
}

// surplus yields a failure for each signature that no record took.
func (l *signatureList) surplus(yield func(*Result) bool) {
	for s, ok := l.next(); ok; s, ok = l.next() {
		r := &Result{Path: s.file, Line: s.line, Failure: Failure{Code: Missing, Message: "a surplus signature: there is no record for it, so a record was lost"}}
		if !l.keyed {
			r.Unchecked = 1
		}
		if !yield(r) {
			return
		}
	}
	if f := l.broken(); f != nil {
		yield(&Result{Path: l.file, Failure: *f})
	}
}
