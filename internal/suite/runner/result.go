package runner

import (
	"errors"
	"slices"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// longestText bounds each text in a result, whatever a target sends.
const longestText = 2000

func show(s string) string { return display.Spell(display.Clip(s, longestText)) }

// Result returns what a report says of a judged case.
func Result(c suite.Case, v suite.Verdict, claims protocol.Abilities) result.Result {
	return resultOf(c, v, claims, longestText)
}

// resultOf is Result with a bound of its own for the request.
func resultOf(c suite.Case, v suite.Verdict, claims protocol.Abilities, longestRequest int) result.Result {
	request := func(x suite.Exchange) string {
		return display.Spell(display.Clip(string(jsontree.ASCII(x.Request)), longestRequest))
	}
	r := result.Result{Name: c.Name, Status: result.Passed, Rules: c.Rules}
	if v.Passed() {
		return r
	}
	r.Why = display.Text(c.Why)
	if v.Err != nil {
		r.Status, r.Message = result.Errored, display.Text(v.Err.Error())
		if failure, ok := errors.AsType[*target.Error](v.Err); ok {
			r.Stderr = failure.Stderr
		}
		if n := len(v.Exchanges); n > 0 {
			x := v.Exchanges[n-1]
			r.Request = request(x)
			if want := diagnose.Wanted(x); want != nil {
				r.Expected = brief(*want, x.Request.Text("op"))
			}
		}
		return r
	}
	r.Status, r.Message = result.Failed, display.Text(display.Clip(v.Failure, longestText))
	x, fault := diagnose.FirstWrong(v, claims)
	if fault == suite.NoFault {
		return r
	}
	r.Request = request(x)
	switch op := x.Request.Text("op"); fault {
	case suite.WrongBytes:
		r.Mismatch = result.NewMismatch(x.Want.Bytes, x.Got.Bytes)
	case suite.WrongHash:
		r.Expected, r.Got = "hash "+x.Want.Hash, "hash "+show(x.Got.Hash)
	case suite.Flawed:
		r.Message += ": " + x.Got.Flaw
	default:
		r.Expected, r.Got = brief(*x.Want, op), brief(x.Got, op)
	}
	return r
}

func brief(a protocol.Answer, op string) string {
	switch {
	case a.Refusal != nil && a.Refusal.Code == "":
		return show("refusal without a code: " + a.Refusal.Text)
	case a.Refusal != nil && a.Refusal.Subject != nil:
		return show("refusal " + a.Refusal.Code + " of " + string(jsontree.Compact(jsontree.Strings(a.Refusal.Subject))))
	case a.Refusal != nil:
		return show("refusal " + a.Refusal.Code)
	case !protocol.OpNamed(op).Writes():
		a.Differences, a.Absorbed = slices.Sorted(slices.Values(a.Differences)), slices.Sorted(slices.Values(a.Absorbed))
		return show(string(jsontree.Compact(a.Tree(op))))
	}
	return show("bytes " + a.Bytes)
}
