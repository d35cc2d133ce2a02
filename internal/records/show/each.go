package show

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
)

var withLine = regexp.MustCompile(`^(.+):([1-9]\d{0,8})$`)

// SplitLine reads a name as verify prints it, such as log.jsonl:7. The line is
// 0 if there is none, or if a file has that very name.
func SplitLine(fsys fs.FS, name string) (path string, line int) {
	m := withLine.FindStringSubmatch(name)
	if m == nil {
		return name, 0
	}
	if _, err := fs.Stat(fsys, name); err == nil {
		return name, 0
	}
	line, _ = strconv.Atoi(m[2])
	return m[1], line
}

// A Reader gives the records of a path one at a time. It finds them as an audit
// does, and so reads whatever verify reads.
type Reader struct {
	*audit.Audit
	line int
}

// An opened is what Open returned.
type opened struct {
	summary *Summary
	err     error
}

// decodingCost is how many bytes a record takes, decoded and written, for each of its own.
const decodingCost = 4

// NewReader prepares to read o's one path. If line is not 0, only that line is wanted.
// Whatever evidence there is must hold, but a record needs none to be shown.
func NewReader(o audit.Options, line int) (*Reader, error) {
	o.NoHash, o.Jobs, o.InspectCost = o.Hash == "" && len(o.Sums) == 0, 1, decodingCost
	var excluded []string
	o.Inspect = func(r *audit.Result, record []byte) any {
		// Open has better words for a fault of the record's own. One that only lacks a key can be shown.
		isOwnFault := r.Rule != "" && r.Rule != "A4" && !(o.RecordAt != "" && r.Kind == "")
		if line != 0 && r.Line != line || !r.OK() && r.Code != audit.NoKey && !isOwnFault {
			return nil
		}
		s, err := Open(r.Name(), record)
		if err == nil {
			s.HashChecked, s.SignatureUnchecked, s.Evidence, s.Excluded = r.HashHeld, r.Unchecked, evidenceOf(r), excluded
			if o.NoSignature {
				s.Waived, s.Evidence = []string{audit.WaiveSignature}, s.Evidence+" Waived by "+audit.WaiveSignature+"."
			}
			if len(excluded) > 0 {
				s.Evidence += " Excluded: " + strings.Join(excluded, ", ") + "."
			}
		}
		return opened{s, err}
	}
	a, err := audit.New(o)
	if err != nil {
		return nil, err
	}
	excluded = a.Excluded()
	return &Reader{a, line}, nil
}

// evidenceOf says what a sound record was held against.
func evidenceOf(r *audit.Result) string {
	if r.Unproven() && !r.Unchecked && !r.Rederived {
		return hashNotChecked
	}
	evidence := "The record's form and counts hold."
	if r.HashHeld {
		evidence += " So does its hash from " + r.Source.String() + "."
	}
	if r.Signer != nil {
		evidence += " It is signed by " + r.Signer.File + "."
	}
	if r.Rederived {
		evidence += " Its graphs give it."
	}
	if r.Unchecked {
		evidence += " Its signature has not been checked."
	} else if r.Unproven() {
		evidence += " No hash came with it."
	}
	return evidence
}

var errFoundLine = errors.New("the line was found")

// An unchecked is why something could not be checked, with the way out.
type unchecked struct{ audit.Failure }

func (u unchecked) Error() string { return u.Message }
func (u unchecked) Hint() string  { return u.Failure.Hint }

// Each calls visit with each record that can be shown, and with each failure.
// Those name their file, and are [*Error] unless a check could not be made.
func (r *Reader) Each(ctx context.Context, visit func(*Summary, error) error) error {
	visited := false
	_, err := r.Run(ctx, func(result *audit.Result) error {
		if r.line != 0 && result.Line != r.line && result.Line != 0 {
			return nil
		}
		o, _ := result.Inspected.(opened)
		switch {
		case o.err != nil || result.OK():
		case result.Undecided():
			o.err = unchecked{result.Failure}
		default:
			o.err = &Error{Message: result.Message, Advice: result.Hint}
		}
		if o.err != nil {
			o.err = fmt.Errorf("%s: %w", result.Name(), o.err)
		} else if o.summary == nil { // the file has no lines
			return nil
		}
		visited = true
		if err := visit(o.summary, o.err); err != nil || r.line == 0 || result.Line != r.line {
			return err
		}
		return errFoundLine
	})
	switch {
	case err == errFoundLine:
		return nil
	case err != nil:
		return err
	case r.line != 0:
		return fmt.Errorf("%s has no record on line %d", files.Name(r.Paths[0]), r.line)
	case !visited:
		return fmt.Errorf("no record found in %s", files.Name(r.Paths[0]))
	}
	return nil
}
