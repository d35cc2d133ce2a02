package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// A Judged is a case and its verdict.
type Judged struct {
	Case    suite.Case
	Verdict suite.Verdict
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
	question
	request protocol.Request // its last, or nil if that is large
}

// A question is the sort of thing that a case asks. Only cases of one sort are set against each other.
type question struct {
	op        string
	isRefusal bool // the right answer is one
}

// A failure is a case that went wrong, and its clues, of which there is at least one.
type failure struct {
	suite.Case
	question
	rules    []string // the failing probe's, or else the case's
	traits   []*classify.Trait
	size     int
	fault    suite.Fault
	wantCode string
	seen     string // what was wrong, without any explanation
	timedOut bool
	clues    []*clue
}

// A clue is one thing that is wrong in one answer.
type clue struct {
	*topic
	place
	example string
	guesses []guess // the explanations that fit it
	remedy  string  // advice for this clue alone

	causedBy []string // rules whose breach elsewhere would explain it
	suspects []string // if its topic has no rule: those that could be to blame, where the case's own are not
	symptom  string   // and what it has in common with other clues of the same bug
}

// A place is where in an answer a clue is, and the rule for that part.
type place struct{ name, ownRule string }

// A guess is a habit that gives exactly the wrong answer.
type guess struct {
	says     string
	hints    hints
	byChance bool                        // it fits many a short answer that has another cause
	spoils   func(protocol.Request) bool // if set, it reports whether the habit would get a request wrong
}

func (k *clue) brokenRule() string {
	if k.rule == ofPlace {
		return k.ownRule
	}
	return k.rule
}

func (k *clue) words() string { return strings.Replace(k.says, "%s", k.name, 1) }

func (k *clue) String() string {
	return strings.TrimSpace(k.brokenRule() + " " + k.says + " " + k.symptom)
}

func (k *clue) guess(fits bool, g guess) {
	if fits {
		k.guesses = append(k.guesses, g)
	}
}

// longestKeptPass bounds the request that is kept of a passing case.
const longestKeptPass = 8 << 10

// Examine reduces a judged case to its evidence.
func Examine(j Judged, claims protocol.Abilities) Evidence {
	if !j.Verdict.Passed() {
		return Evidence{failure: observe(j, claims)}
	}
	x := lastExchange(j.Verdict)
	p := &pass{Case: j.Case, question: question{x.Request.Text("op"), x.Got.Refusal != nil}}
	if roughSize(x.Request) <= longestKeptPass {
		p.request = x.Request
	}
	return Evidence{pass: p}
}

// Topics names what is wrong with a failing case's answer. Two answers with the same topics most likely show one bug.
func Topics(j Judged, claims protocol.Abilities) (topics []string) {
	for _, k := range observe(j, claims).clues {
		topics = append(topics, k.String())
	}
	return topics
}

// An observer reads one wrong answer. Only its failure outlives it.
type observer struct {
	*failure
	request   protocol.Request
	contents  *classify.Contents
	want, got protocol.Answer
	at        place // what it is reading
	studied   int   // the wrong strings and lists that it has looked into
}

func observe(j Judged, claims protocol.Abilities) *failure {
	x, fault := wrongExchange(j.Verdict, claims)
	o := &observer{request: x.Request, contents: classify.Request(x.Request), want: *cmp.Or(x.Want, &protocol.Answer{}), got: x.Got}
	o.failure = &failure{Case: j.Case, question: question{x.Request.Text("op"), o.want.Refusal != nil}, rules: x.Rules,
		traits: o.contents.Traits(), fault: fault, wantCode: o.want.Code(), timedOut: errors.Is(j.Verdict.Err, target.ErrTimeout)}
	for _, x := range j.Verdict.Exchanges {
		o.size += roughSize(x.Request)
	}
	if len(o.rules) == 0 {
		o.rules = j.Case.Rules
	}
	if len(o.rules) == 0 { // as in the fuzzer's cases
		o.rules = o.likelyRules()
	}

	o.seen = string(fault)
	switch op := protocol.OpOf(x.Request); {
	case j.Verdict.Err != nil:
		o.observeError(j.Verdict.Err)
	case fault == suite.NoFault:
		o.seen = clip(display.Unspell(j.Verdict.Failure), 200)
	case o.observeEcho():
	case fault == suite.Flawed:
		o.note(incomplete, o.got.Flaw)
	case fault == suite.WrongBytes:
		o.seen = "the bytes have " + around(o.want.Bytes, o.got.Bytes)
		o.observeBytes(o.want.Bytes, o.got.Bytes)
		o.observeHash()
	case fault == suite.WrongHash:
		o.observeHash()
	case fault == suite.WrongPaths:
		o.observePaths()
	case op.Takes(protocol.RecordInput):
		o.observeCheck()
	case o.want.Refusal != nil || o.got.Refusal != nil:
		o.observeRefusal()
	}
	if code := o.got.Code(); code != "" {
		o.seen += " (" + clip(code, 200) + ")"
	}
	if len(o.clues) == 0 {
		o.note(unknown, o.seen)
	}
	return o.failure
}

// note adds a clue at the observer's place, and returns it for more detail. Only the first of each topic and rule is kept.
func (o *observer) note(t *topic, example string) *clue {
	k := &clue{topic: t, place: o.at, example: example}
	if !slices.ContainsFunc(o.clues, k.isLike) {
		o.clues = append(o.clues, k)
	}
	return k
}

func (k *clue) isLike(other *clue) bool {
	return k.topic == other.topic && k.brokenRule() == other.brokenRule()
}

// mayStudy bounds the work on an answer that is wrong in thousands of places.
func (o *observer) mayStudy() bool {
	o.studied++
	return o.studied <= 16
}

// tagRules holds the rule that the bytes break if a tag is written into them, where that is not V1.
var tagRules = map[string]string{"$int": "V6", "$bytes": "V3"}

// observeEcho reports whether the written bytes hold a tag that the adapter should have decoded.
func (o *observer) observeEcho() bool {
	for _, tag := range o.contents.Tags {
		opening := `{"` + tag + `":`
		if strings.Count(o.got.Bytes, opening) > strings.Count(o.want.Bytes, opening) {
			echo, _, _ := strings.Cut(o.got.Bytes[strings.Index(o.got.Bytes, opening):], "}")
			o.at = place{tag, cmp.Or(tagRules[tag], "V1")}
			o.note(undecodedTag, "`"+clip(echo+"}", 60)+"`")
			return true
		}
	}
	return false
}

// varying matches the numbers and the quoted text in which messages of one cause differ.
var varying = regexp.MustCompile(`[0-9]+|".*|'.*`)

// observeError describes a case that got no answer to judge.
func (o *observer) observeError(err error) {
	o.seen = clip(display.Unspell(err.Error()), 200) // the cause's whole message is spelled out later
	symptom := clip(varying.ReplaceAllString(o.seen, ""), 60)
	if _, code := splitCode(o.wantCode); code != "" && shrink.IsAdapterError(err) {
		k := o.note(errorForRefusal, fmt.Sprintf(`"%s" instead of the refusal %s`, strings.TrimPrefix(o.seen, protocol.ErrorPrefix), code))
		k.symptom, k.suspects = symptom, admissionStep(code)
		return
	}
	o.at = place{name: o.seen}
	k := o.note(noAnswer, "")
	k.symptom = symptom
	if failure, ok := errors.AsType[*target.Error](err); ok {
		if failure.Advice != "" {
			k.remedy = "Hint: " + failure.Advice
		}
		if failure.Stderr != "" {
			k.example = `its stderr ends "` + display.Unspell(lastLine(failure.Stderr)) + `"`
		}
	}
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
func wrongExchange(v suite.Verdict, claims protocol.Abilities) (suite.Exchange, suite.Fault) {
	if x, fault := FirstWrong(v, claims); v.Err == nil && fault != suite.NoFault {
		return x, fault
	}
	x := lastExchange(v)
	x.Want = Wanted(x)
	return x, suite.NoFault
}

func lastExchange(v suite.Verdict) (x suite.Exchange) {
	if n := len(v.Exchanges); n > 0 {
		x = v.Exchanges[n-1]
	}
	return x
}
