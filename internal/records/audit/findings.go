package audit

import (
	"bytes"

	"github.com/conform/conform/internal/display"
)

// Findings are the sizes of a diff record's classes (D2), and its window.
type Findings struct {
	ChangedSign           int    `json:"changed_sign"`
	DeclaredAndObserved   int    `json:"declared_and_observed"`
	DeclaredNeverObserved int    `json:"declared_never_observed"`
	ObservedButUndeclared int    `json:"observed_but_undeclared"`
	Window                string `json:"-"` // as JSON, and cut short
}

// Drift counts the edges that were undeclared or changed their sign.
func (f *Findings) Drift() int { return f.ObservedButUndeclared + f.ChangedSign }

// The functions below take the bytes of an accepted diff record, which they
// search instead of decoding. That is exact: the members have one spelling and
// one order, the window comes last, and no string holds an unescaped quote.

func findingsOf(data []byte) *Findings {
	derived, window := cutWindow(data)
	changed, rest, _ := bytes.Cut(derived, []byte(`],"declared_and_observed":[`))
	both, rest, _ := bytes.Cut(rest, []byte(`],"declared_never_observed":[`))
	dead, undeclared, _ := bytes.Cut(rest, []byte(`],"observed_but_undeclared":[`))
	count := func(class []byte) int { return bytes.Count(class, []byte(`kind":"`)) }
	const shown = 160
	return &Findings{
		ChangedSign:           count(changed),
		DeclaredAndObserved:   count(both),
		DeclaredNeverObserved: count(dead),
		ObservedButUndeclared: count(undeclared),
		Window:                display.Clip(string(window[:min(len(window), shown+8)]), shown),
	}
}

// cutWindow returns the members that the graphs decide, and the window.
func cutWindow(data []byte) (derived, window []byte) {
	_, data, _ = bytes.Cut(data, []byte(`"classes":`))
	derived, window, _ = bytes.Cut(data, []byte(`window":`))
	return derived, window[:len(window)-1]
}
