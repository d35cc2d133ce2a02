package runner

import (
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/target"
)

// Redact returns a verdict that holds none of the target's secrets. It comes
// after judging, and so cannot change an outcome.
func Redact(t *target.Target, v suite.Verdict) suite.Verdict {
	if v.Passed() || !t.HasSecrets() || len(v.Exchanges) == 0 {
		return v
	}
	// Only the first request is all ours: a scenario may build the next from an answer.
	first := v.Exchanges[0]
	public := []string{string(jsontree.Compact(first.Request))}
	if want := diagnose.Wanted(first); want != nil {
		public = append(public, string(jsontree.Compact(want.Tree(first.Request.Text("op")))))
	}
	redact := func(s string) string {
		redacted := t.Redact(s, public...)
		if redacted != s && v.Err == nil {
			// A scenario's failure may quote a part of s, in which no secret could be found.
			v.Failure = "the answer is wrong, and repeats a credential"
		}
		return redacted
	}
	v.Exchanges = slices.Clone(v.Exchanges)
	for i := range v.Exchanges {
		x := &v.Exchanges[i]
		x.Request, x.Got = jsontree.MapStrings(x.Request, redact).(jsontree.Object), x.Got.Map(redact)
	}
	return v
}
