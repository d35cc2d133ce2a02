package connectome

import (
	"errors"
	"fmt"
	"strings"

	"github.com/conform/conform/reference/canonical"
)

// A Refusal says why input was not admitted. From [Encode] its Pointer starts
// at the graph; from [Diff], with /declared, /observed or /window.
type Refusal = canonical.Refusal

// A place is a member of a node or an edge. An empty member stands for the
// whole node or edge, and an index of -1 for the whole list.
type place struct {
	list   string
	index  int
	member string
}

func (p place) pointer() string {
	if p.index < 0 {
		return "/" + p.list
	}
	return strings.TrimSuffix(fmt.Sprintf("/%s/%d/%s", p.list, p.index, p.member), "/")
}

func (p place) refuse(code, reason string, subject ...string) *Refusal {
	return &Refusal{Code: code, Subject: subject, Pointer: p.pointer(), Reason: reason}
}

// invalid refuses a member that is not what it must be.
func (p place) invalid(must string) *Refusal {
	return p.refuse("invalid."+p.member, p.member+" must be "+must)
}

// unknownWord refuses a member that is outside its vocabulary.
func (p place) unknownWord(got string, vocabulary []string) *Refusal {
	must := "one of " + strings.Join(vocabulary, ", ")
	if got != "" {
		must += fmt.Sprintf(", not %.80q", got)
	}
	return p.invalid(must)
}

// behind puts a refusal's code and pointer behind prefixes. Any other error stays as it is.
func behind(err error, code, pointer string) error {
	if r, ok := errors.AsType[*Refusal](err); ok {
		r.Code, r.Pointer = code+r.Code, pointer+r.Pointer
	}
	return err
}

// encodeAt returns the bytes of a value that will stand inside depth arrays and
// objects, so that the nesting limit holds for the finished document.
func encodeAt(v any, depth int) ([]byte, error) {
	for range depth {
		v = []any{v}
	}
	wrapped, err := canonical.Append(nil, v)
	if err != nil {
		if r, ok := errors.AsType[*Refusal](err); ok {
			r.Pointer = r.Pointer[depth*len("/0"):]
		}
		return nil, err
	}
	return wrapped[depth : len(wrapped)-depth], nil
}
