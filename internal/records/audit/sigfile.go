package audit

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/verifier"
)

const (
	// maxSignature is room for the longest signature, in spaced hexadecimal and UTF-16.
	maxSignature = 64 << 10

	// Tools wrap at these widths (xxd 60, OpenSSL 64, base64 76), and no signature is as short.
	minWrap, maxWrap = 60, 80
)

func wellFormed(text []byte) bool {
	_, err := parseRawOrText(text, verifier.ParseSignature)
	return err == nil
}

// A signatureList is the orderedList of a signature file. ML-DSA-87's signatures
// are larger than most records, so they are read as they are needed.
type signatureList struct {
	io.Closer
	cursor
	run    *run
	file   string
	keyed  bool // without a key, signatures are only counted
	blamed bool // a record has failed for the file's being broken

	window []signature // those that were read, and may still be given
	first  int         // the index of window[0]
	passed []indexed   // the last few that no record took

	lines *bufio.Scanner // nil if the file is one signature
	line  int
	text  []byte // that line, until it is taken
}

type indexed struct {
	index int
	signature
}

// openSignatures opens the file's signature files.
func (e *evidence) openSignatures() {
	refs := e.file.Signatures
	if e.file.Path == e.signedPath {
		refs = append(slices.Clip(refs), e.signature)
	}
	e.cover.unchecked = len(refs) > 0 && len(e.Signers) == 0
	for _, ref := range refs {
		s, err := ref.Open()
		var in files.Input
		if err == nil {
			in, err = s.Plain()
		}
		if err != nil {
			e.fault = e.fault.or(e.cannotRead(ref.Path, "signature", err))
			continue
		}
		l := &signatureList{Closer: in, run: e.run, file: files.Name(ref.Path), keyed: len(e.Signers) > 0}
		if head := in.Head(int(min(in.Size(), maxSignature))); isSignatureList(head) {
			l.lines = files.ScanLines(in)
		} else {
			l.window = []signature{{head, l.file, 0}}
		}
		e.signatures = append(e.signatures, l)
	}
}

// isSignatureList reports whether a file that starts with head has a signature
// on most of its lines. Otherwise it is one signature, sound or not.
func isSignatureList(head []byte) bool {
	if wellFormed(head) {
		return false
	}
	const sample = 8
	l := &signatureList{lines: files.ScanLines(files.InputOf(head))}
	sound, all := 0, 0
	for ; all < sample && l.has(all); all++ {
		if wellFormed(l.at(all).text) {
			sound++
		}
	}
	return sound > 0 && 2*sound >= all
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
func (l *signatureList) read() signature {
	s := signature{slices.Clone(l.peekLine()), l.file, l.line}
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
	return bytes.HasSuffix(text, []byte("=")) || len(text) > maxSignature || len(text) <= 3*maxWrap && wellFormed(text)
}

// has reads as far as signature i, and forgets those that are past.
func (l *signatureList) has(i int) bool {
	for {
		done := min(max(l.next, l.expected()-searchBehind)-l.first, len(l.window))
		if done > 0 {
			clear(l.window[:done])
			l.window, l.first = l.window[done:], l.first+done
		}
		if i < l.first+len(l.window) || len(l.peekLine()) == 0 {
			break
		}
		l.window = append(l.window, l.read())
	}
	return l.first <= i && i < l.first+len(l.window)
}

// at returns signature i, which has must have found.
func (l *signatureList) at(i int) signature { return l.window[i-l.first] }

func (l *signatureList) isSingle() bool { return l.has(0) && !l.has(1) }

func (l *signatureList) fits(i int, rec *record) bool {
	return l.has(i) && l.signs(l.at(i), rec)
}

func (l *signatureList) signs(s signature, rec *record) bool {
	return rec.scopeOf(func(data []byte) bool { return l.run.signerOf(s, data) != nil }) != ""
}

// A signature cannot be looked up, only tried. So that a wrong key does not cost
// a try for each pair of lines, a search has bounds, and a run has a budget for
// those that find nothing.
const (
	searchAhead  = 2000
	searchBehind = 64
	searchFree   = 3 // the nearest are tried whatever the budget says
	searchBudget = 20_000
)

func (l *signatureList) search(rec *record) int {
	spent := 0
	mayTry := func() bool {
		spent++
		return spent <= searchFree+searchBudget-l.run.vainTries
	}
	for i := max(l.next, l.expected()-searchBehind); i <= l.expected()+searchAhead && l.has(i) && mayTry(); i++ {
		if i != l.expected() && l.fits(i, rec) {
			return i
		}
	}
	for _, passed := range l.passed {
		if mayTry() && l.signs(passed.signature, rec) {
			return passed.index
		}
	}
	l.run.vainTries = min(l.run.vainTries+spent, searchBudget)
	return -1
}

func (l *signatureList) give(i int, rec *record) {
	if l.has(i) {
		rec.signatures = append(rec.signatures, l.at(i))
	} else if l.keyed {
		l.blamed = true
		rec.fail(l.broken().or(Failure{Code: Signature, Message: "it has no signature: it comes after the last one in " + l.file}))
	}
}

func (l *signatureList) lost(i int) *Result {
	s := l.at(i)
	l.passed = append(l.passed[max(len(l.passed)-searchBehind, 0):], indexed{i, s})
	return &Result{Path: s.file, Line: s.line, Failure: Failure{Code: Missing, Message: "a surplus signature: there is no record for it, so a record was lost"}}
}

// broken says why the rest of the file cannot be read, if that is so.
func (l *signatureList) broken() Failure {
	if l.lines == nil || l.lines.Err() == nil {
		return Failure{}
	}
	return l.run.cannotRead(place(l.file, l.line+1), "signature", l.lines.Err())
}
