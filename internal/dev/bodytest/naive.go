// Package bodytest serves the tests of group B: a naive engine that shares no
// code with the reference, and random pairs of bodies.
package bodytest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/reference/bodydiff"
)

// Habits are the ways in which an engine is lax, a bit for each.
type Habits uint

const (
	absentIsNull Habits = 1 << iota
	floats
	laxJSON
	plainKeys
	cancelByText
	swapsAgree
	noIgnore
	leftoversAtArray

	Laxest Habits = 1<<iota - 1
	Strict Habits = 0
)

// Answer spells an answer so that equal sets of paths give equal text.
func Answer(differences, absorbed []string) string {
	set := func(paths []string) []string { return slices.Compact(slices.Sorted(slices.Values(paths))) }
	return fmt.Sprintf("differences %q, absorbed %q", set(differences), set(absorbed))
}

// Compare returns the [Answer] of an engine with these habits.
func (h Habits) Compare(baseline, candidate string, opts bodydiff.Options) string {
	e := engine{Habits: h, unordered: opts.Arrays == bodydiff.Unordered, ignore: opts.Ignore}
	if !e.unordered {
		e.Habits &^= swapsAgree
	} else if e.has(noIgnore) {
		e.ignore = nil
	}
	b, _ := e.parse(baseline)
	c, _ := e.parse(candidate)
	e.walk("$", b, c)
	return Answer(e.differences, e.absorbed)
}

// An engine follows the words of group B, pair by pair, but for its habits.
type engine struct {
	Habits
	unordered, byText, verdictOnly bool
	ignore, differences, absorbed  []string
}

type absent struct{}

func (h Habits) has(habit Habits) bool { return h&habit != 0 }

func (h Habits) parse(text string) (v any, ok bool) {
	if !json.Valid([]byte(text)) || !h.has(laxJSON) && !jsontext.Value(text).IsValid() {
		return text, false
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	err := dec.Decode(&v)
	return v, err == nil
}

func (e *engine) walk(path string, b, c any) {
	if !slices.Contains(e.ignore, path) && !e.descend(path, b, c) {
		e.differences = append(e.differences, path)
	}
}

// descend returns false if the difference is at path itself.
func (e *engine) descend(path string, b, c any) bool {
	switch b := b.(type) {
	case map[string]any:
		c, ok := c.(map[string]any)
		if ok {
			e.objects(path, b, c)
		}
		return ok
	case []any:
		c, ok := c.([]any)
		if ok {
			e.arrays(path, b, c)
		}
		return ok
	case string:
		c, ok := c.(string)
		return ok && (b == c || !e.byText && e.strings(path, b, c))
	case json.Number:
		c, ok := c.(json.Number)
		return ok && e.number(b) == e.number(c)
	case nil, absent:
		return b == c || e.has(absentIsNull) && (c == nil || c == absent{})
	}
	return b == c
}

func (e *engine) number(n json.Number) string {
	if e.has(floats) {
		f, _ := n.Float64()
		_, err := n.Int64()
		return fmt.Sprint(err == nil && n != "-0", f)
	}
	exact, _ := new(big.Rat).SetString(string(n))
	return fmt.Sprint(strings.ContainsAny(string(n), ".eE"), exact)
}

func (e *engine) objects(path string, b, c map[string]any) {
	both := maps.Clone(b)
	maps.Copy(both, c)
	for name := range both {
		step := "." + name
		if !e.has(plainKeys) && (name == "" || strings.ContainsAny(name, `.[]"`)) {
			quoted, _ := jsontext.AppendQuote(nil, name)
			step = "[" + string(quoted) + "]"
		}
		e.walk(path+step, member(b, name), member(c, name))
	}
}

func member(object map[string]any, name string) any {
	if v, ok := object[name]; ok {
		return v
	}
	return absent{}
}

func (e *engine) strings(path, b, c string) bool {
	bSort, bValue := e.carried(b)
	cSort, cValue := e.carried(c)
	return bSort == cSort && bSort != "opaque" && e.descend(path, bValue, cValue)
}

func (e *engine) carried(s string) (sort string, value any) {
	switch v, _ := e.parse(s); v.(type) {
	case map[string]any, []any:
		return "document", v
	}
	values := map[string][]string{}
	for segment := range strings.SplitSeq(s, "&") {
		key, value, ok := strings.Cut(segment, "=")
		if !ok || key == "" || segment == s {
			return "opaque", nil
		}
		values[key] = append(values[key], value)
	}
	keys := map[string]any{}
	for key, list := range values {
		if e.has(swapsAgree) {
			slices.Sort(list)
		}
		keys[key] = "&" + strings.Join(list, "&") // opaque, by its first character
	}
	return "form", keys
}

func (e *engine) arrays(path string, b, c []any) {
	at := func(i int) string { return fmt.Sprintf("%s[%d]", path, i) }
	if !e.unordered {
		for i := range max(len(b), len(c)) {
			e.walk(at(i), element(b, i), element(c, i))
		}
		return
	}
	inOrder := engine{Habits: e.Habits, byText: e.byText, ignore: e.ignore}
	if inOrder.arrays(path, b, c); inOrder.differences == nil {
		return
	}
	bLeft, cLeft := e.cancel(b, c)
	if len(bLeft)+len(cLeft) == 0 {
		e.absorbed = append(e.absorbed, path)
		return
	}
	singlePair := slices.Equal(bLeft, []int{0}) && slices.Equal(cLeft, []int{0})
	if e.verdictOnly || e.has(leftoversAtArray) && !singlePair {
		e.differences = append(e.differences, path)
		return
	}
	for n, i := range bLeft {
		if n < len(cLeft) {
			e.walk(at(i), b[i], c[cLeft[n]])
		} else {
			e.walk(at(i), b[i], absent{})
		}
	}
	for _, j := range cLeft[min(len(bLeft), len(cLeft)):] {
		e.walk(at(j), absent{}, c[j])
	}
}

func element(array []any, i int) any {
	if i < len(array) {
		return array[i]
	}
	return absent{}
}

func (e *engine) cancel(b, c []any) (bLeft, cLeft []int) {
	for j := range c {
		cLeft = append(cLeft, j)
	}
	for i := range b {
		if n := slices.IndexFunc(cLeft, func(j int) bool { return e.agree(b[i], c[j]) }); n >= 0 {
			cLeft = slices.Delete(cLeft, n, n+1)
		} else {
			bLeft = append(bLeft, i)
		}
	}
	return bLeft, cLeft
}

func (e *engine) agree(b, c any) bool {
	// Leftovers go unexamined here, or depth would cost exponential time.
	trial := engine{Habits: e.Habits, unordered: true, byText: e.has(cancelByText), verdictOnly: true}
	trial.walk("", b, c)
	return trial.differences == nil
}
