package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/ed25519"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/conform/conform/internal/archive"
	"github.com/conform/conform/internal/input"
	"github.com/conform/conform/verifier"
)

// maxSignature is room for the longest signature, in spaced hexadecimal and UTF-16.
const maxSignature = 64 << 10

// A signature is still as its file spells it.
type signature struct {
	text []byte
	file string
	line int
}

// A signatureList deals out the signatures of a file to records in order.
// ML-DSA-87's are larger than most records, so they are read as they are needed.
type signatureList struct {
	io.Closer
	file  string
	whole []byte // the file, if it is one signature
	lines *bufio.Scanner
	line  int
}

// signaturesOf opens the signature files of f. The caller closes them.
func (r *run) signaturesOf(f *archive.File) (lists []*signatureList, fault Failure) {
	if len(r.Signers) == 0 {
		return nil, fault
	}
	if r.Signature != "" {
		content := io.NewSectionReader(bytes.NewReader(r.signature), 0, int64(len(r.signature)))
		return append(lists, newSignatureList(input.Name(r.Signature), content, io.NopCloser(nil))), fault
	}
	for _, path := range f.Signatures {
		if s, err := r.opener.Open(path, false); err != nil {
			fault = r.cannotRead(path, "signature", err)
		} else {
			lists = append(lists, newSignatureList(path, io.NewSectionReader(s, 0, s.Size()), s))
		}
	}
	return lists, fault
}

func newSignatureList(file string, content *io.SectionReader, closer io.Closer) *signatureList {
	l := &signatureList{Closer: closer, file: file}
	if content.Size() <= maxSignature {
		whole := make([]byte, content.Size())
		if n, _ := content.ReadAt(whole, 0); n == len(whole) && isOneSignature(whole) {
			l.whole = whole
			return l
		}
	}
	l.lines = bufio.NewScanner(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	l.lines.Buffer(nil, maxSignature)
	return l
}

// isOneSignature tells a raw or wrapped signature, sound or not, from a list.
func isOneSignature(file []byte) bool {
	text, _, err := input.Text(file)
	if _, parseErr := verifier.ParseSignature(file); parseErr == nil {
		return true
	} else if err != nil || bytes.ContainsFunc(text, func(c rune) bool { return c > '~' }) {
		return true
	}
	for line := range bytes.Lines(text) {
		if _, err := verifier.ParseSignature(line); err == nil {
			return false
		}
	}
	return true
}

func (l *signatureList) next() (signature, bool) {
	if whole := l.whole; l.lines == nil {
		l.whole = nil
		return signature{whole, l.file, 0}, whole != nil
	}
	for l.lines.Scan() {
		if l.line++; len(bytes.TrimSpace(l.lines.Bytes())) > 0 {
			return signature{slices.Clone(l.lines.Bytes()), l.file, l.line}, true
		}
	}
	return signature{}, false
}

// deal gives rec the next signature.
func (l *signatureList) deal(rec *record) {
	if s, ok := l.next(); ok {
		rec.signatures = append(rec.signatures, s)
	} else if rec.fault.OK() {
		rec.fault = *cmp.Or(l.broken(), &Failure{Code: Signature, Message: "it has no signature: it comes after the last one in " + l.file})
	}
}

func (l *signatureList) broken() *Failure {
	if l.lines == nil || l.lines.Err() == nil {
		return nil
	}
	if l.lines.Err() == bufio.ErrTooLong {
		return &Failure{Code: Signature, Message: fmt.Sprintf("line %d of %s is too long to be a signature", l.line+1, l.file)}
	}
	return &Failure{Code: Unreadable, Message: fmt.Sprintf("its signature %s: %s", l.file, archive.Cause(l.lines.Err()))}
}

// surplus yields a failure for each signature that no record took.
func (l *signatureList) surplus(yield func(*Result) bool) {
	for s, ok := l.next(); ok; s, ok = l.next() {
		if !yield(&Result{Path: s.file, Line: s.line, Failure: Failure{Code: Missing, Message: "a surplus signature: there is no record for it, so a record was lost"}}) {
			return
		}
	}
	if f := l.broken(); f != nil {
		yield(&Result{Path: l.file, Failure: *f})
	}
}

// checkSignatures returns the key that made the first signature, if all hold.
func (a *Audit) checkSignatures(rec *record) (first *Key, f Failure) {
	if len(a.Signers) > 0 && len(rec.signatures) == 0 {
		return nil, Failure{Code: Signature, Message: "it has no signature, and --key asks for one: put it in a .sig file beside the record, or give --signature"}
	}
	for _, s := range rec.signatures {
		name := place(s.file, s.line)
		raw, err := verifier.ParseSignature(s.text)
		if err != nil {
			return nil, Failure{Code: Signature, Message: fmt.Sprintf("%s: %v", name, err)}
		}
		key := a.signer(rec.data, raw)
		if key == nil {
			return nil, Failure{Code: Signature, Message: a.explainSignature(rec.data, raw, name)}
		}
		first = cmp.Or(first, key)
	}
	return first, Failure{}
}

func (a *Audit) signer(data, raw []byte) *Key {
	for _, key := range a.Signers {
		if key.public.Verify(data, raw) {
			return key
		}
	}
	return nil
}

func (a *Audit) explainSignature(data, raw []byte, name string) string {
	algorithm := "ML-DSA-87"
	if len(raw) == ed25519.SignatureSize {
		algorithm = "Ed25519"
	}
	if !slices.ContainsFunc(a.Signers, func(k *Key) bool { return k.Algorithm == algorithm }) {
		return fmt.Sprintf("%s is an %s signature, but no --key is an %[2]s key", name, algorithm)
	}
	if cause := nearMiss(data, "signature", func(b []byte) bool { return a.signer(b, raw) != nil }); cause != "" {
		return cause
	}
	return fmt.Sprintf("%s is not a signature of these bytes by any key that you gave: the record was changed, or another key signed it", name)
}
