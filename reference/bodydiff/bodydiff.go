// Package bodydiff compares a recorded response body with a replayed one, by
// the rules of group B in docs/format.md, the strict ones included.
//
// Services echo requests as strings whose inner order changes from process to
// process, so the comparison looks through two encodings: a string that holds
// a JSON object or array is a document, and one that holds key=value pairs is
// a form. What a string carries is decided once, as a body is read, and both
// engines work on the result. They differ only in how they compare arrays.
//
// Nothing is normalised or repaired. A body that is not well-formed UTF-8 is
// not JSON, and its bytes are compared as they are.
package bodydiff

import (
	"fmt"
	"slices"
)

// An Engine is a way to compare arrays.
type Engine int

const (
	Unordered Engine = iota // as multisets (B7)
	Ordered                 // index by index (B6)
)

// Options are the choices of a comparison. The zero value is the unordered
// engine with nothing ignored.
type Options struct {
	Arrays Engine
	// Ignore lists paths to pass over, with all under them. Each must be
	// spelled exactly as a Difference would spell it (B8).
	Ignore []string
}

// A Result is the outcome of a comparison. The bodies agree if it has no
// Differences. Both lists go depth first, through members by the bytes of their
// names and through elements by index, unpartnered candidate elements last.
type Result struct {
	Differences []Difference
	// Absorbed holds the paths of the arrays that agree only because order
	// was set aside.
	Absorbed []string
}

// Paths returns the paths of the differences, each once. (Under B15 a baseline
// element and an unpartnered candidate element can have the same index.)
func (r Result) Paths() []string {
	paths := make([]string, 0, len(r.Differences))
	seen := make(map[string]bool, len(r.Differences))
	for _, d := range r.Differences {
		if !seen[d.Path] {
			seen[d.Path] = true
			paths = append(paths, d.Path)
		}
	}
	return paths
}

// A Difference is one place where the bodies disagree (B2).
type Difference struct {
	Path string
	// Baseline and Candidate are the two values, in JSON as it was written,
	// or "" where there is none. A body that is not JSON is given as a string,
	// with any ill-formed bytes left in it. So is the value of a form's key;
	// those of a repeated key are given as an array.
	Baseline, Candidate string
	// Entered lists the strings that Path leads into, outermost first.
	// Differences may share it.
	Entered []Entry
}

// An Entry is a string that was looked into.
type Entry struct {
	Path string
	Form bool // it carries a form (B5), not a document (B4)
}

// Compare compares the candidate body with the baseline. It fails only with a
// *[LimitError].
func Compare(baseline, candidate []byte, opts Options) (Result, error) {
	r := newReader() // one for both, so that their identities can be compared
	b, limit := r.body(baseline)
	if limit != 0 {
		return Result{}, &LimitError{limit, "baseline"}
	}
	c, limit := r.body(candidate)
	if limit != 0 {
		return Result{}, &LimitError{limit, "candidate"}
	}
	w := walker{engine: opts.Arrays, outOfOrder: map[[2]*node]bool{}}
	w.compare(root(slices.Sorted(slices.Values(opts.Ignore))), &b, &c)
	if w.full() {
		return Result{}, &LimitError{Limit: PathBytes}
	}
	return w.result, nil
}

// A Limit is a bound of this package's. It is no rule of the format.
type Limit int

const (
	// Nesting allows 1,000 arrays and objects in one another, counted through
	// documents.
	Nesting Limit = iota + 1
	// Embedding allows 32 documents in one another.
	Embedding
	// PathBytes allows a result 256 MiB of paths. Every path repeats the way
	// to it, so small bodies could otherwise fill any memory.
	PathBytes
)

const (
	maxNesting   = 1000
	maxEmbedding = 32
	maxPathBytes = 256 << 20
)

// A LimitError says that there is no verdict, because a limit was passed.
type LimitError struct {
	Limit Limit
	Body  string // "baseline" or "candidate"; "" for PathBytes
}

func (e *LimitError) Error() string {
	switch e.Limit {
	case Nesting:
		return fmt.Sprintf("the %s nests deeper than the limit of %d, counted through embedded documents", e.Body, maxNesting)
	case Embedding:
		return fmt.Sprintf("the %s embeds more documents in one another than the limit of %d", e.Body, maxEmbedding)
	}
	return fmt.Sprintf("the paths to report are longer in all than the limit of %d MiB", maxPathBytes>>20)
}
