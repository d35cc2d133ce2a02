package bodydiff

import "iter"

// A Value is a value of a body as the comparison sees it, masks applied. It is
// for callers that make masks from what bodies hold.
type Value struct{ v value }

// Root returns the whole body.
func (b *Body) Root() Value { return Value{b.root().unmasked()} }

// A Type is a type of JSON's, or one of two others.
type Type byte

const (
	Absent Type = iota
	Null
	Boolean
	Number
	String
	Array
	Object
	Form // only from [Value.Holds]
)

// Type returns the JSON type of v as it is written. The values of a form's
// repeated key are an array.
func (v Value) Type() Type { return v.v.jsonType() }

func (v value) jsonType() Type {
	switch {
	case v.absent():
		return Absent
	case v.isString(), v.kind == key && v.len() == 1:
		return String
	case v.kind == number:
		return Number
	case v.kind == object, v.kind == bag:
		return Object
	case v.kind != literal:
		return Array
	case v.written()[0] == 'n':
		return Null
	}
	return Boolean
}

// Holds returns Array, Object or Form if v is compared part by part as one, and
// otherwise Absent.
func (v Value) Holds() Type {
	switch inner := v.entered(); {
	case inner.absent() || !inner.hasParts():
		return Absent
	case inner.kind == object:
		return Object
	case inner.kind == form:
		return Form
	}
	return Array
}

// entered returns what a document holds, and any other value as it is.
func (v Value) entered() value {
	if v.v.absent() || v.v.kind != document || v.v.hiding != none {
		return v.v
	}
	return v.v.inside().value(v.v.id + 1)
}

// Parts yields what v holds, with the names of members and of keys.
func (v Value) Parts() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		switch v.Holds() {
		case Array:
			for part := range v.entered().parts() {
				if part.hiding != wholly && !yield("", Value{part}) {
					return
				}
			}
		case Object, Form:
			for name, part := range v.entered().members() {
				if part.hiding != wholly && !yield(string(name), Value{part}) {
					return
				}
			}
		}
	}
}

// Digest returns a hash that is the same, within one process, for values that
// agree or differ only in order. Other values share it by rare chance.
func (v Value) Digest() uint32 {
	if v.v.absent() {
		return 0
	}
	return v.v.digest
}

// String spells v as a [Difference] shows it.
func (v Value) String() string { return v.v.String() }
