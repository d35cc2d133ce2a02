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
//
// [Compare] is all that most callers need. It reads each body with a [Reader]
// and then calls [Walk]; do that yourself to hide noise with a [Mask], or to
// take the differences one at a time.
//
// The rules are in these files:
//
//	read.go, form.go  what a body and its strings are read as (B1, B3, B13)
//	agree.go          whether two values agree, and which elements cancel (B2, B4 to B7, B11)
//	number.go         when numbers are equal (B9, B12)
//	compare.go        where two bodies differ, and what is absorbed (B2, B7, B15)
//	path.go           how a path is spelled and ignored (B2, B8, B14)
//
// body.go, digest.go and budget.go make that small and quick, and hold no rule.
// Nor do mask.go, pattern.go, carried.go and value.go, which come before the rules.
package bodydiff

import (
	"errors"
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
	b, err := read(baseline, "baseline")
	if err != nil {
		return Result{}, err
	}
	c, err := read(candidate, "candidate")
	if err != nil {
		return Result{}, err
	}
	var result Result
	err = Walk(b, c, opts, func(f Finding) {
		if f.Absorbed {
			result.Absorbed = append(result.Absorbed, f.Path)
		} else {
			result.Differences = append(result.Differences, f.Difference)
		}
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

func read(text []byte, side string) (*Body, error) {
	b, err := Reader{}.Read(text)
	if limit, ok := errors.AsType[*LimitError](err); ok {
		limit.Body = side
	}
	return b, err
}

// A Finding is a difference, or an array that was absorbed.
type Finding struct {
	Difference
	// Absorbed says that the arrays at Path agree only because order was set
	// aside. Such a finding has no values, and is no difference.
	Absorbed bool
	// Repeated says that an earlier difference had this path too (B15).
	Repeated bool
}

// Walk compares two bodies, and reports each finding in the order of a
// [Result]. It keeps none, so their number does not add to its memory. It fails
// with a *[LimitError] or with the error of a reader's Afford, and what it has
// reported by then is no verdict.
func Walk(baseline, candidate *Body, opts Options, report func(Finding)) error {
	w := walker{engine: opts.Arrays, report: report, outOfOrder: map[[2]*node]bool{}}
	at := w.root(slices.Sorted(slices.Values(opts.Ignore)))
	w.compare(at, baseline.root().unmasked(), candidate.root().unmasked())
	return w.err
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
	// Size allows a body less than 4 GiB.
	Size
)

const (
	maxNesting   = 1000
	maxEmbedding = 32
	maxPathBytes = 256 << 20
	maxSize      = 4<<30 - 1
)

// A LimitError says that there is no verdict, because a limit was passed.
type LimitError struct {
	Limit Limit
	Body  string // "baseline" or "candidate"; "body" from a Reader; "" for PathBytes
}

func (e *LimitError) Error() string {
	switch e.Limit {
	case Nesting:
		return fmt.Sprintf("the %s nests deeper than the limit of %d, counted through embedded documents", e.Body, maxNesting)
	case Embedding:
		return fmt.Sprintf("the %s embeds more documents in one another than the limit of %d", e.Body, maxEmbedding)
	case Size:
		return fmt.Sprintf("the %s is larger than the limit of 4 GiB", e.Body)
	}
	return fmt.Sprintf("the paths to report are longer in all than the limit of %d MiB", maxPathBytes>>20)
}
