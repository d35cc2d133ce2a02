// Package jsontree holds JSON without losing anything that a rule can depend
// on: members keep their order, and numbers their spelling.
//
// A value is nil, a bool, a string, a [json.Number], a []any or an [Object].
// A string holds an escaped lone surrogate as its three ill-formed bytes, so
// that it never passes for U+FFFD.
package jsontree

import (
	"encoding/json"
	"slices"
	"strconv"
)

// An Object is a list of members, in order.
type Object []Member

// A Member is a name and its value.
type Member struct {
	Name  string
	Value any
}

// Obj builds an object from alternating names and values.
func Obj(pairs ...any) Object {
	o := make(Object, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		o = append(o, Member{pair[0].(string), pair[1]})
	}
	return o
}

// Int returns n as a value.
func Int(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// Lookup returns the last member of that name.
func (o Object) Lookup(name string) (any, bool) {
	for _, m := range slices.Backward(o) {
		if m.Name == name {
			return m.Value, true
		}
	}
	return nil, false
}

// Get returns the member of that name, or nil.
func (o Object) Get(name string) any {
	v, _ := o.Lookup(name)
	return v
}

// Text returns the member of that name if it is a string, or "".
func (o Object) Text(name string) string {
	s, _ := o.Get(name).(string)
	return s
}

// Object returns the member of that name if it is an object, or nil.
func (o Object) Object(name string) Object {
	member, _ := o.Get(name).(Object)
	return member
}

// Array returns the member of that name if it is an array, or nil.
func (o Object) Array(name string) []any {
	member, _ := o.Get(name).([]any)
	return member
}

// Int returns the member of that name if it is written as an integer that fits an int.
func (o Object) Int(name string) (int, bool) {
	number, _ := o.Get(name).(json.Number)
	n, err := strconv.Atoi(string(number))
	return n, err == nil
}

// With returns a copy of o in which the member has that value, in its old place or last.
func (o Object) With(name string, value any) Object {
	o = slices.Clone(o)
	if i := slices.IndexFunc(o, func(m Member) bool { return m.Name == name }); i >= 0 {
		o[i].Value = value
		return o
	}
	return append(o, Member{name, value})
}

// Without returns a copy of o that lacks the member.
func (o Object) Without(name string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return m.Name == name })
}

// Names returns the members' names, in order.
func (o Object) Names() []string {
	names := make([]string, len(o))
	for i, m := range o {
		names[i] = m.Name
	}
	return names
}

// Walk calls visit for v and for every value inside it, parents first.
func Walk(v any, visit func(any)) {
	visit(v)
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			Walk(element, visit)
		}
	case Object:
		for _, m := range v {
			Walk(m.Value, visit)
		}
	}
}

// Plain returns v with its objects as map[string]any, as encoding/json has them.
func Plain(v any) any {
	switch v := v.(type) {
	case []any:
		plain := make([]any, len(v))
		for i, element := range v {
			plain[i] = Plain(element)
		}
		return plain
	case Object:
		plain := make(map[string]any, len(v))
		for _, m := range v {
			plain[m.Name] = Plain(m.Value)
		}
		return plain
	}
	return v
}

// MapStrings returns a copy of v with f applied to each string and each name.
func MapStrings(v any, f func(string) string) any {
	switch v := v.(type) {
	case string:
		return f(v)
	case []any:
		mapped := make([]any, len(v))
		for i, element := range v {
			mapped[i] = MapStrings(element, f)
		}
		return mapped
	case Object:
		mapped := make(Object, len(v))
		for i, m := range v {
			mapped[i] = Member{f(m.Name), MapStrings(m.Value, f)}
		}
		return mapped
	}
	return v
}
