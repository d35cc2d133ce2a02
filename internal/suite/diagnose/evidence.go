package diagnose

import (
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// A Judged is a case and its verdict.
type Judged struct {
	Case    suite.Case
	Verdict suite.Verdict
}

func (j Judged) last() (x suite.Exchange) {
	if n := len(j.Verdict.Exchanges); n > 0 {
		x = j.Verdict.Exchanges[n-1]
	}
	return x
}

// Evidence is all that the diagnosis keeps of a judged case: a few kilobytes,
// however large the answers were. An experiment that needs more runs the case again.
type Evidence struct {
	failure *failure
	pass    *pass
}

// A pass is a case that was answered rightly.
type pass struct {
	suite.Case
	op      string
	refused bool
	request protocol.Request // its last, or nil if that is large
}

// Examine reduces a judged case to its evidence.
func Examine(j Judged, claims protocol.Abilities) Evidence {
	if !j.Verdict.Passed() {
		f := examine(j, claims)
		f.dropExchange()
		return Evidence{failure: f}
	}
	x := j.last()
	p := &pass{Case: j.Case, op: x.Request.Text("op"), refused: x.Got.Refusal != nil}
	if roughSize(x.Request) <= longestSearched {
		p.request = x.Request
	}
	return Evidence{pass: p}
}

// Topics names what is wrong with a failing case's answer. Two answers with the same topics most likely show one bug.
func Topics(j Judged, claims protocol.Abilities) (topics []string) {
	for _, k := range examine(j, claims).clues {
		topics = append(topics, strings.Join(strings.Fields(k.rule+" "+k.topic+" "+k.code+" "+k.symptom), " "))
	}
	return topics
}

// dropExchange keeps only those parts of the exchange that are read once the clues are found.
func (f *failure) dropExchange() {
	x := f.exchange
	f.text = searchText(x.Request)
	f.exchange = suite.Exchange{Request: jsontree.Obj("op", f.op(), "arrays", x.Request.Text("arrays")), Got: protocol.Answer{Refusal: x.Got.Refusal}}
	if x.Want != nil {
		f.exchange.Want = &protocol.Answer{Refusal: codeOnly(x.Want.Refusal)}
	}
	f.exchange.Got.Refusal = codeOnly(x.Got.Refusal)
}

func codeOnly(r *protocol.Refusal) *protocol.Refusal {
	if r == nil {
		return nil
	}
	return &protocol.Refusal{Code: r.Code}
}

// roughSize is about the length of a value as JSON, and much quicker to work out.
func roughSize(v any) (size int) {
	jsontree.Walk(v, func(v any) {
		text, _ := v.(string)
		size += len(text) + len(`"",`)
		object, _ := v.(jsontree.Object)
		for _, m := range object {
			size += len(m.Name) + len(`"":`)
		}
	})
	return size
}

// Wanted returns the right answer of an exchange: the stored one or, for a
// scenario, which stores none, the reference's. It is nil if there is neither.
func Wanted(x suite.Exchange) *protocol.Answer {
	if x.Want != nil {
		return x.Want
	}
	if want, err := adapter.Solve(x.Request); err == nil {
		return &want
	}
	return nil
}

// FirstWrong returns the first exchange whose answer is wrong, with its Want set.
func FirstWrong(v suite.Verdict, claims protocol.Abilities) (suite.Exchange, suite.Fault) {
	for _, x := range v.Exchanges {
		if x.Want = Wanted(x); x.Want == nil {
			continue
		}
		if fault := suite.Judge(*x.Want, x.Got, claims); fault != suite.NoFault {
			return x, fault
		}
	}
	return suite.Exchange{}, suite.NoFault
}

// wrongExchange returns the exchange that a case failed on, with its Want set if
// there is one. It has no fault if it got no answer, or if only a scenario objects to it.
func (j Judged) wrongExchange(claims protocol.Abilities) (suite.Exchange, suite.Fault) {
	if j.Verdict.Err == nil {
		if x, fault := FirstWrong(j.Verdict, claims); fault != suite.NoFault {
			return x, fault
		}
	}
	x := j.last()
	x.Want = Wanted(x)
	return x, suite.NoFault
}
