package runner

import (
	"math"
	"sync"
	"time"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// evidence is what a run keeps of the cases that it has judged. A verdict holds
// whole answers, of up to 64 MiB each, so it is reduced at once to the few
// kilobytes that the report and the diagnosis need. The zero value is ready for use.
type evidence struct {
	mu      sync.Mutex
	started time.Time // when the first case was judged
	cases   map[string]judgedCase
	order   map[*target.Client][]suite.Case // what each worker ran

	// Examining a wrong answer takes many times its size, so the workers take turns.
	examining sync.Mutex
}

type judgedCase struct {
	result   result.Result
	evidence diagnose.Evidence
	worker   *target.Client
	position int // among the cases that its worker ran
}

// add records the verdict of a case that a client has just run.
func (e *evidence) add(s *Session, client *target.Client, c suite.Case, v suite.Verdict) {
	if !v.Passed() {
		e.examining.Lock()
		defer e.examining.Unlock()
	}
	v = Redact(s.Target, v)
	longestRequest := longestText
	if len(s.Cases) == 1 {
		longestRequest = math.MaxInt // whoever runs one case wants to see it
	}
	claims := s.claims().Abilities
	judged := judgedCase{result: resultOf(c, v, claims, longestRequest), evidence: diagnose.Examine(diagnose.Judged{Case: c, Verdict: v}, claims)}
	if !v.Passed() && s.Rerun != nil {
		judged.result.Rerun = s.Rerun(c.Name)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cases == nil {
		e.started = time.Now()
		e.cases, e.order = map[string]judgedCase{}, map[*target.Client][]suite.Case{}
	}
	e.order[client] = append(e.order[client], c)
	judged.worker, judged.position = client, len(e.order[client])-1
	e.cases[c.Name] = judged
}

// result returns what the report says of a case, if it was judged.
func (e *evidence) result(name string) (result.Result, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	judged, ok := e.cases[name]
	return judged.result, ok
}

// before returns the cases that a case's worker had run before it.
func (e *evidence) before(name string) []suite.Case {
	e.mu.Lock()
	defer e.mu.Unlock()
	judged := e.cases[name]
	return e.order[judged.worker][:judged.position:judged.position]
}
