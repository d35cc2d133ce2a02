package protocol

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// An Answer is a refusal, or the result of one operation.
type Answer struct {
	Refusal *Refusal

	Bytes, Hash           string   // encode_value, encode_graph and diff
	Kind, Algorithm       string   // verify
	SchemaVersion         int      // verify
	Differences, Absorbed []string // compare

	// Flaw names a member of the result that is missing or of the wrong type.
	Flaw string
}

// Code returns the code of the answer's refusal, or "" if it is a result.
func (a Answer) Code() string {
	if a.Refusal == nil {
		return ""
	}
	return a.Refusal.Code
}

// A Refusal is an implementation's "no".
type Refusal struct {
	Code    string
	Subject []string
	Text    string // the whole refusal as JSON, cut short, if it has no code to show
}

const maxRefusalText = 2000

// ErrorPrefix starts the message of an answer that is an "error".
const ErrorPrefix = "the adapter reports an error: "

// ReadError returns the adapter's own failure, if the answer reports one.
func ReadError(answer jsontree.Object) error {
	switch failure := answer.Get("error").(type) {
	case nil:
		return nil
	case string:
		return errors.New(ErrorPrefix + failure)
	default:
		return errors.New(ErrorPrefix + string(jsontree.Compact(failure)))
	}
}

// ReadAnswer reads the answer to an operation. It fails unless the answer is
// exactly one of a result and a refusal.
func ReadAnswer(op string, answer jsontree.Object) (Answer, error) {
	if err := ReadError(answer); err != nil {
		return Answer{}, err
	}
	members := OpNamed(op).Result
	hasResult := slices.ContainsFunc(members, func(name string) bool { return answer.Get(name) != nil })
	refusal, isObject := answer.Get("refusal").(jsontree.Object)
	switch {
	case !isObject && answer.Get("refusal") != nil:
		return Answer{}, errors.New(`the answer's "refusal" is not an object such as {"code":"..."}`)
	case isObject && hasResult:
		return Answer{}, errors.New("the answer holds both a result and a refusal")
	case isObject:
		return Answer{Refusal: readRefusal(refusal)}, nil
	case !hasResult:
		return Answer{}, fmt.Errorf("the answer holds neither a result (%s) nor a refusal", strings.Join(members, ", "))
	}
	var a Answer
	for _, name := range slices.Backward(members) {
		if want, ok := a.readMember(name, answer); !ok {
			a.Flaw = fmt.Sprintf("%q is missing or not %s", name, want)
		}
	}
	return a, nil
}

func readRefusal(members jsontree.Object) *Refusal {
	r := &Refusal{Code: members.Text("code")}
	r.Subject, _ = ReadStrings(members.Get("subject"))
	if r.Code == "" {
		r.Text = display.Clip(string(jsontree.Compact(members)), maxRefusalText)
	}
	return r
}

func (a *Answer) readMember(name string, answer jsontree.Object) (want string, ok bool) {
	switch v := answer.Get(name); name {
	case "bytes":
		a.Bytes, ok = ReadBytes(v)
	case "hash":
		a.Hash, ok = v.(string)
	case "kind":
		a.Kind, ok = v.(string)
	case "algorithm":
		a.Algorithm, ok = v.(string)
	case "schema_version":
		a.SchemaVersion, ok = answer.Int(name)
		return "an integer", ok
	case "differences":
		a.Differences, ok = ReadStrings(v)
		return "an array of strings", ok
	case "absorbed":
		a.Absorbed, ok = ReadStrings(v)
		return "an array of strings", ok
	}
	return "a string", ok
}

// ReadStrings reads an array of strings.
func ReadStrings(v any) ([]string, bool) {
	array, ok := v.([]any)
	var list []string
	for _, element := range array {
		s, isString := element.(string)
		if !isString {
			return nil, false
		}
		list = append(list, s)
	}
	return list, ok
}

// ReadBytes reads a "bytes" member: a string, or a $bytes tag.
func ReadBytes(v any) (string, bool) {
	if tag, content := Tag(v); tag == "$bytes" {
		digits, isString := content.(string)
		b, err := hex.DecodeString(digits)
		return string(b), isString && err == nil
	}
	s, ok := v.(string)
	return s, ok
}

// Text returns s as it travels: as itself, or as a $bytes tag if it is ill-formed.
func Text(s string) any {
	if utf8.ValidString(s) {
		return s
	}
	return jsontree.Obj("$bytes", hex.EncodeToString([]byte(s)))
}

// Tree returns the members of the answer to an operation.
func (a Answer) Tree(op string) jsontree.Object {
	if r := a.Refusal; r != nil {
		refusal := jsontree.Obj("code", r.Code)
		if r.Subject != nil {
			refusal = refusal.With("subject", jsontree.Strings(r.Subject))
		}
		return jsontree.Obj("refusal", refusal)
	}
	all := jsontree.Obj("bytes", Text(a.Bytes), "hash", a.Hash,
		"kind", a.Kind, "schema_version", jsontree.Int(a.SchemaVersion), "algorithm", a.Algorithm,
		"differences", jsontree.Strings(a.Differences), "absorbed", jsontree.Strings(a.Absorbed))
	return slices.DeleteFunc(all, func(m jsontree.Member) bool { return !OpNamed(op).Gives(m.Name) })
}

// Map returns a copy of the answer with f applied to each of its strings.
func (a Answer) Map(f func(string) string) Answer {
	all := func(list []string) []string {
		list = slices.Clone(list)
		for i, s := range list {
			list[i] = f(s)
		}
		return list
	}
	if a.Refusal != nil {
		a.Refusal = &Refusal{f(a.Refusal.Code), all(a.Refusal.Subject), f(a.Refusal.Text)}
	}
	a.Bytes, a.Hash, a.Kind, a.Algorithm = f(a.Bytes), f(a.Hash), f(a.Kind), f(a.Algorithm)
	a.Differences, a.Absorbed = all(a.Differences), all(a.Absorbed)
	return a
}
