package diagnose

import (
	"context"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

// The former entry for the fuzzer. It stays until that has moved to [Investigator.Study].

// A Target is an Investigator as an interface.
type Target interface {
	Open() Client
	Lifetime() Lifetime
	Before(name string) []suite.Case
	Rerun(names []string) string
	Redact(suite.Verdict) suite.Verdict
}

// Studied is a Finding.
type Studied struct {
	Causes []result.Cause
	Trial  shrink.Trial
	After  []protocol.Request
}

// Study is [Investigator.Study].
func Study(ctx context.Context, j Judged, claims protocol.Abilities, t Target) Studied {
	x := lastExchange(j.Verdict)
	d := Disagreement{Name: j.Case.Name, Trial: shrink.Judged(x.Request, *x.Want, x.Got, j.Verdict.Err, claims), Earlier: j.Case.Vector.Before}
	found := Investigator{t.Open, t.Lifetime(), claims, t.Redact, t.Before, t.Rerun}.Study(ctx, d)
	return Studied{[]result.Cause{found.Cause}, found.Trial, found.After}
}
