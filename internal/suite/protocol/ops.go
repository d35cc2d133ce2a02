package protocol

import "slices"

// The names of the operations. Code outside this file should seldom need them:
// it asks an Op what it takes and gives, and so serves a new one unchanged.
const (
	Describe    = "describe"
	EncodeValue = "encode_value"
	EncodeGraph = "encode_graph"
	Diff        = "diff"
	Verify      = "verify"
	Compare     = "compare"
)

// Ops describes every operation but describe. A new one takes a row here, and a
// function in package adapter that gives the right answer.
var Ops = []Op{{
	Name:    EncodeValue,
	Inputs:  []Input{{"value", ValueInput}},
	Result:  []string{"bytes"},
	Rule:    "V1",
	Profile: "encoder",
}, {
	Name:    EncodeGraph,
	Inputs:  []Input{{"graph", GraphInput}},
	Result:  []string{"bytes", "hash"},
	Rule:    "G3",
	Profile: "graph",
}, {
	Name:    Diff,
	Inputs:  []Input{{"declared", GraphInput}, {"observed", GraphInput}, {"options", OptionsInput}},
	Result:  []string{"bytes", "hash"},
	Rule:    "D7",
	Profile: "writer",
}, {
	Name:         Verify,
	Inputs:       []Input{{"bytes", RecordInput}, {"hash", HashInput}},
	Result:       []string{"kind", "schema_version", "algorithm"},
	Rule:         "A5",
	Profile:      "verifier",
	ProfileNeeds: []string{StrictVerify},
}, {
	Name:    Compare,
	Inputs:  []Input{{"baseline", BodyInput}, {"candidate", BodyInput}, {"arrays", EngineInput}, {"ignore", PathsInput}},
	Result:  []string{"differences", "absorbed"},
	Rule:    "B2",
	Profile: "comparer",
}}

// Engines are the values of an EngineInput. Each is also a feature.
var Engines = []string{Ordered, Unordered}

// An Op is all that the kit knows of one operation, apart from its answers.
type Op struct {
	Name   string
	Inputs []Input  // what a request must hold, besides the schema_version of a Versioned op
	Result []string // the members of its result
	Rule   string   // the rule to cite for a wrong answer when nothing points to a better one

	// Profile names the op's profile. There is one for each version of a Versioned
	// op, such as writer-v3, and one for each engine of an op that takes an engine.
	Profile      string
	ProfileNeeds []string // features without which the profile would promise too little
}

// An Input is one member of a request.
type Input struct {
	Member string
	Kind   InputKind
}

// An InputKind says what a member of a request holds. It decides how the member
// is checked, shrunk, varied and handed to a program.
type InputKind int

// The kinds of input. Only the first three can hold tagged values.
const (
	ValueInput   InputKind = iota // any value (group V)
	GraphInput                    // a graph (group G)
	OptionsInput                  // an object that should hold a window alone (D5)
	RecordInput                   // the exact bytes of a diff record or an envelope
	HashInput                     // the hash that is claimed for them
	BodyInput                     // the text of a body (group B)
	EngineInput                   // one of Engines
	PathsInput                    // an array of paths (B8)
)

// OpNamed returns the operation of that name, or else the zero Op, which takes and gives nothing.
func OpNamed(name string) Op {
	for _, op := range Ops {
		if op.Name == name {
			return op
		}
	}
	return Op{}
}

// OpOf returns the operation that a request asks for.
func OpOf(r Request) Op { return OpNamed(r.Text("op")) }

// Takes reports whether the op has an input of that kind.
func (op Op) Takes(kind InputKind) bool {
	return slices.ContainsFunc(op.Inputs, func(in Input) bool { return in.Kind == kind })
}

// Members names the op's inputs of these kinds, in their order.
func (op Op) Members(kinds ...InputKind) (names []string) {
	for _, in := range op.Inputs {
		if slices.Contains(kinds, in.Kind) {
			names = append(names, in.Member)
		}
	}
	return names
}

// Versioned reports whether a request names a schema_version, and perhaps an algorithm.
func (op Op) Versioned() bool { return op.Takes(GraphInput) }

// Gives reports whether the op's result has that member.
func (op Op) Gives(member string) bool { return slices.Contains(op.Result, member) }

// Writes reports whether the op's result is canonical bytes.
func (op Op) Writes() bool { return op.Gives("bytes") }

// OpNames names the operations that satisfy the test, in the order of Ops.
func OpNames(test func(Op) bool) (names []string) {
	for _, op := range Ops {
		if test(op) {
			names = append(names, op.Name)
		}
	}
	return names
}
