package diagnose

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// This file holds the mistakes of an adapter, as opposed to the implementation inside it.

// tagRules holds the rule that the bytes break if a tag is written into them.
var tagRules = []struct{ tag, rule string }{{"$int", "V6"}, {"$float", "V1"}, {"$bytes", "V3"}, {"$atom", "V1"}, {"$map", "V1"}, {"$opaque", "V1"}}

// examineEcho reports whether the written bytes hold a tag that the adapter should have decoded.
func (f *failure) examineEcho() bool {
	x := f.exchange
	for _, t := range tagRules {
		opening := `{"` + t.tag + `":`
		if strings.Count(x.Got.Bytes, opening) <= strings.Count(x.Want.Bytes, opening) || !holdsTag(x.Request, t.tag) {
			continue
		}
		echo := x.Got.Bytes[strings.Index(x.Got.Bytes, opening):]
		if end := strings.IndexByte(echo, '}'); end > 0 {
			echo = echo[:end+1]
		}
		f.note(clue{topic: "tag " + t.tag, rule: t.rule, layer: layerText, says: "the adapter leaves the tag " + t.tag + " undecoded, so it is written as an object",
			example: "`" + display.Clip(echo, 60) + "`", advice: `Decode tags at every depth before calling the implementation ("Tagged values" in docs/protocol.md)`})
		return true
	}
	return false
}

func holdsTag(request protocol.Request, tag string) (found bool) {
	jsontree.Walk(request, func(v any) {
		name, _ := protocol.Tag(v)
		found = found || name == tag
	})
	return found
}

// undecodedTags returns the topics of the tags that, left as objects, would give exactly this answer.
// A wrong refusal has other explanations too, so these only let an echo elsewhere account for it.
func (f *failure) undecodedTags(claims protocol.Abilities) (topics []string) {
	for _, t := range tagRules {
		if !holdsTag(f.exchange.Request, t.tag) {
			continue
		}
		answer, err := adapter.Solve(asObjects(f.exchange.Request, t.tag).(jsontree.Object))
		if err == nil && suite.Judge(answer, f.exchange.Got, claims) == suite.NoFault {
			topics = append(topics, "tag "+t.tag)
		}
	}
	return topics
}

// asObjects returns v with each use of a tag turned into a plain object of that shape.
func asObjects(v any, tag string) any {
	switch v := v.(type) {
	case []any:
		array := make([]any, len(v))
		for i, element := range v {
			array[i] = asObjects(element, tag)
		}
		return array
	case jsontree.Object:
		object := make(jsontree.Object, len(v))
		for i, m := range v {
			object[i] = jsontree.Member{Name: m.Name, Value: asObjects(m.Value, tag)}
		}
		if name, content := protocol.Tag(object); name == tag {
			return jsontree.Obj("$map", []any{[]any{name, content}})
		}
		return object
	}
	return v
}

var varying = regexp.MustCompile(`[0-9]+|".*|'.*`)

const errorForRefusal = "error for refusal"

// errorClue describes a case that got no answer to judge.
func (f *failure) errorClue(err error) clue {
	message := display.Unspell(err.Error()) // the cause's whole message is spelled out later
	// Messages that differ only in numbers and quoted text have one cause.
	k := clue{topic: "error: " + display.Clip(varying.ReplaceAllString(message, ""), 60), says: display.Clip(message, 200)}
	k.symptom = k.topic
	if want := f.exchange.Want; want != nil && want.Refusal != nil && shrink.IsAdapterError(err) {
		_, base := split(want.Refusal.Code)
		k.topic, k.says, k.code = errorForRefusal, `the adapter answers with an "error" where a refusal is due`, base
		k.example = fmt.Sprintf(`"%s" instead of the refusal %s`, display.Clip(strings.TrimPrefix(message, protocol.ErrorPrefix), 120), base)
		k.advice = `An "error" means that the adapter itself failed. For input that the format refuses, answer {"refusal":{"code":...}}`
		return k
	}
	if failure, ok := errors.AsType[*target.Error](err); ok {
		if failure.Advice != "" {
			k.advice = "Hint: " + failure.Advice
		}
		if failure.Stderr != "" {
			k.example = "its stderr ends " + `"` + display.Clip(display.Unspell(lastLine(failure.Stderr)), 120) + `"`
		}
	}
	return k
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

var stackTrace = regexp.MustCompile(`Traceback \(most recent|panicked at|\n\s+at \S+`)

// crashAdvice returns advice if a refusal without a code holds a stack trace, as that of a program under --as may.
func crashAdvice(refusal string) string {
	if !stackTrace.MatchString(refusal) {
		return ""
	}
	return "That is a stack trace, so it may be a crash: give refusals an exit status of their own, and name it with --refusal-exit"
}
