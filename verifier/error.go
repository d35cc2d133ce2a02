package verifier

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxDepth is how deep objects and arrays may nest. The record itself is depth 1.
const MaxDepth = 1000

// ErrTooDeep reports nesting past [MaxDepth]. It is a limit of this package
// and no verdict on the record, so it is never an [*Error].
var ErrTooDeep = fmt.Errorf("the record nests deeper than the limit of %d levels", MaxDepth)

// An Error is a refusal: the first rule that the record breaks, and where.
type Error struct {
	Code string // the refusal code, such as "uncanonical"
	Rule string // the rule's id, such as "A5"

	// Offset counts the bytes before the fault, and Pointer is the JSON pointer
	// (RFC 6901) of the value there. A missing member is placed at the object
	// that lacks it. A fault of the whole record has 0 and "".
	// Pointer holds the record's own text: escape it before showing it.
	Offset  int
	Pointer string

	// Message is one line of English. Text from the record is quoted, with
	// control characters escaped, and cut short. The wording may change.
	Message string

	// For the code "counts", the two numbers that disagree, in decimal: what
	// the record holds, and the value or bound that it had to meet.
	Stored, Required string
}

func (e *Error) Error() string {
	place := ""
	if e.Pointer != "" {
		place = fmt.Sprintf(" at byte %d, %s", e.Offset, quoteShort(e.Pointer))
	} else if e.Offset > 0 {
		place = fmt.Sprintf(" at byte %d", e.Offset)
	}
	return fmt.Sprintf("%s (%s)%s: %s", e.Code, e.Rule, place, e.Message)
}

// A rule is n for rule An. The lower one wins.
type rule int

const (
	ruleJSON rule = iota + 1
	ruleVersion
	ruleAlgorithm
	ruleHash
	ruleCanonical
	ruleShape
	ruleVocabulary
	ruleOrder
	ruleMembership
	ruleCounts
)

// The refusal codes of A1 to A10, as [Error.Code] holds them.
const (
	CodeJSON        = "json"
	CodeVersion     = "version"
	CodeAlgorithm   = "algorithm"
	CodeHash        = "hash"
	CodeUncanonical = "uncanonical"
	CodeShape       = "shape"
	CodeVocabulary  = "vocabulary"
	CodeOrder       = "order"
	CodeMembership  = "membership"
	CodeCounts      = "counts"
)

var codes = [...]string{
	ruleJSON: CodeJSON, ruleVersion: CodeVersion, ruleAlgorithm: CodeAlgorithm, ruleHash: CodeHash,
	ruleCanonical: CodeUncanonical, ruleShape: CodeShape, ruleVocabulary: CodeVocabulary,
	ruleOrder: CodeOrder, ruleMembership: CodeMembership, ruleCounts: CodeCounts,
}

// A fault is a breach of a rule. The zero fault is none.
type fault struct {
	rule             rule
	offset           int
	message          string
	stored, required string
}

// note keeps the fault of the lowest rule, and of those the earliest. Reading
// goes on, as a lower rule may yet fail further on.
func (s *scanner) note(r rule, offset int, message string) {
	if !s.failed(r) || r == s.fault.rule && offset < s.fault.offset {
		s.fault = fault{rule: r, offset: offset, message: message}
	}
}

// failed reports whether r or a rule before it has failed. If so, further
// faults of r need be neither looked for nor worded.
func (s *scanner) failed(r rule) bool {
	return s.fault.rule != 0 && s.fault.rule <= r
}

// refusal returns the fault that was kept, or nil.
func (s *scanner) refusal() error {
	f := s.fault
	if f.rule == 0 {
		return nil
	}
	return &Error{
		Code: codes[f.rule], Rule: "A" + strconv.Itoa(int(f.rule)),
		Offset: f.offset, Pointer: pointerAt(s.data, f.offset),
		Message: f.message, Stored: f.stored, Required: f.required,
	}
}

// excerptSize is about how many bytes of one string or number a message shows.
const excerptSize = 120

// excerpt cuts long text short, between characters.
func excerpt[T string | []byte](text T) string {
	if len(text) <= excerptSize {
		return string(text)
	}
	end := excerptSize
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return string(text[:end]) + "..."
}

func quoteShort(text string) string { return strconv.Quote(excerpt(text)) }

// either lists words as "a, b or c".
func either(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
