package canonical

import (
	"fmt"
	"slices"
	"strings"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 1000

// ErrTooDeep reports nesting past [MaxDepth], which a cyclic value reaches too.
// It is a limit of this implementation, not a refusal of the format's.
var ErrTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)

// CodeLabelValue is the code of every refusal of this package (V9).
const CodeLabelValue = "uncanonical.label_value"

// A Refusal says why input has no bytes.
type Refusal struct {
	Code    string   // the format's refusal code, such as "uncanonical.label_value"
	Subject []string // what the code is about, for the codes that have a subject
	Pointer string   // where the fault is in the input, as a JSON pointer
	Reason  string   // the fault in words; its wording may change
}

func (r *Refusal) Error() string {
	if r.Pointer == "" {
		return r.Code + ": " + r.Reason
	}
	return fmt.Sprintf("%s at %s: %s", r.Code, r.Pointer, r.Reason)
}

// A fault is an error on its way out of nested values, gathering its path.
type fault struct {
	reason  string
	tooDeep bool
	steps   []string // innermost first
}

func refuse(reason string) *fault { return &fault{reason: reason} }

func (f *fault) under(step string) *fault {
	f.steps = append(f.steps, step)
	return f
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (f *fault) err() error {
	if f.tooDeep {
		return ErrTooDeep
	}
	var pointer strings.Builder
	for _, step := range slices.Backward(f.steps) {
		pointer.WriteString("/" + pointerEscapes.Replace(step))
	}
	return &Refusal{Code: CodeLabelValue, Pointer: pointer.String(), Reason: f.reason}
}
