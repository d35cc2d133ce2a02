package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/bodydiff"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// Solve returns the right answer to a request for any operation but describe.
func Solve(r protocol.Request) (protocol.Answer, error) {
	answer, err := Work(r)
	if refusal, ok := errors.AsType[*canonical.Refusal](err); ok {
		subject := refusal.Subject
		if slices.ContainsFunc(subject, func(s string) bool { return !utf8.ValidString(s) }) {
			subject = nil // it has no spelling in an answer, and is not compared
		}
		return protocol.Answer{Refusal: &protocol.Refusal{Code: refusal.Code, Subject: subject}}, nil
	}
	if refusal, ok := errors.AsType[*verifier.Error](err); ok {
		return protocol.Answer{Refusal: &protocol.Refusal{Code: refusal.Code}}, nil
	}
	return answer, err
}

// Work is Solve, except that a refusal stays the error that the reference or
// the verifier gave, with its place and its reason.
func Work(r protocol.Request) (protocol.Answer, error) {
	solver, known := solvers[r.Text("op")]
	if !known {
		return protocol.Answer{}, fmt.Errorf("unknown op %.60q", r.Text("op"))
	}
	return solver(r)
}

// solvers has a function for each of protocol.Ops.
var solvers = map[string]func(protocol.Request) (protocol.Answer, error){
	protocol.EncodeValue: encodeValue,
	protocol.EncodeGraph: encodeGraph,
	protocol.Diff:        diff,
	protocol.Verify:      verify,
	protocol.Compare:     compare,
}

func encodeValue(r protocol.Request) (protocol.Answer, error) {
	value, err := protocol.Untag(r.Get("value"))
	if err != nil {
		return protocol.Answer{}, err
	}
	b, err := canonical.Encode(value)
	return protocol.Answer{Bytes: string(b)}, err
}

func encodeGraph(r protocol.Request) (protocol.Answer, error) {
	version, algorithm, args, err := graphArguments(r)
	if err != nil {
		return protocol.Answer{}, err
	}
	envelope, err := connectome.EncodeUntyped(version, args[0], algorithm)
	if err != nil {
		return protocol.Answer{}, err
	}
	return protocol.Answer{Bytes: string(envelope.Bytes), Hash: envelope.Hash}, nil
}

func diff(r protocol.Request) (protocol.Answer, error) {
	version, algorithm, args, err := graphArguments(r)
	if err != nil {
		return protocol.Answer{}, err
	}
	record, err := connectome.DiffUntyped(version, args[0], args[1], args[2], algorithm)
	if err != nil {
		return protocol.Answer{}, err
	}
	return protocol.Answer{Bytes: string(record.Bytes), Hash: record.Hash}, nil
}

// graphArguments reads the request of a versioned op: its inputs come in the op's order.
func graphArguments(r protocol.Request) (int, connectome.Algorithm, []any, error) {
	version, _ := r.Int("schema_version")
	if !slices.Contains(protocol.Everything.Versions, version) {
		return 0, "", nil, fmt.Errorf(`the request's "schema_version" must be one of %v`, protocol.Everything.Versions)
	}
	algorithm := connectome.SHA256
	if given := r.Get("algorithm"); given != nil {
		name, isString := given.(string)
		if !isString {
			return 0, "", nil, errors.New(`the request's "algorithm" must be a string`)
		}
		algorithm = connectome.Algorithm(name)
	}
	var args []any
	for _, in := range protocol.OpOf(r).Inputs {
		arg, err := protocol.Untag(r.Get(in.Member))
		if err != nil {
			return 0, "", nil, err
		}
		openLists(arg)
		args = append(args, arg)
	}
	return version, algorithm, args, nil
}

// openLists decodes a graph's lists if they are still text, which the reference allows only for objects.
func openLists(graph any) {
	members, _ := graph.(canonical.Object)
	for _, name := range []string{"nodes", "edges"} {
		if text, isText := members[name].(json.RawMessage); isText {
			members[name], _ = jsontree.ParseTop(text, 1) // readRequest has checked it
		}
	}
}

func verify(r protocol.Request) (protocol.Answer, error) {
	held, hasBytes := protocol.ReadBytes(r.Get("bytes"))
	hash, hasHash := r.Get("hash").(string)
	if !hasBytes || !hasHash {
		return protocol.Answer{}, errors.New(`verify takes "bytes", a string or a $bytes tag, and the string "hash"`)
	}
	info, err := verifier.Verify([]byte(held), hash)
	return protocol.Answer{Kind: string(info.Kind), SchemaVersion: info.Version, Algorithm: info.Algorithm}, err
}

func compare(r protocol.Request) (answer protocol.Answer, err error) {
	baseline, candidate, options, err := CompareArguments(r)
	if err != nil {
		return answer, err
	}
	held := 2 * int64(len(baseline)+len(candidate)) // the request, as text and decoded
	var bodies []*bodydiff.Body
	for _, text := range [][]byte{baseline, candidate} {
		before := held
		body, err := bodydiff.Reader{Afford: func(need int64) error {
			held = before + need
			return budget.Check("the request", held)
		}}.Read(text)
		if err != nil {
			return answer, err
		}
		bodies = append(bodies, body)
	}
	// Every path repeats the way to it, so the answer can be far larger than the request.
	var tooLarge error
	err = bodydiff.Walk(bodies[0], bodies[1], options, func(f bodydiff.Finding) {
		held += costOfPath + costOfPathByte*int64(len(f.Path))
		switch tooLarge = budget.Check("the request", held); {
		case tooLarge != nil || f.Repeated:
		case f.Absorbed:
			answer.Absorbed = append(answer.Absorbed, f.Path)
		default:
			answer.Differences = append(answer.Differences, f.Path)
		}
	})
	return answer, cmp.Or(tooLarge, err)
}

// The memory that a path takes: in the list, and in the answer's text as that grows.
const costOfPath, costOfPathByte = 80, 4

var engines = map[string]bodydiff.Engine{protocol.Ordered: bodydiff.Ordered, protocol.Unordered: bodydiff.Unordered}

// CompareArguments reads a compare request.
func CompareArguments(r protocol.Request) (baseline, candidate []byte, options bodydiff.Options, err error) {
	b, hasBaseline := r.Get("baseline").(string)
	c, hasCandidate := r.Get("candidate").(string)
	engine, hasEngine := engines[r.Text("arrays")]
	ignore, hasIgnore := protocol.ReadStrings(r.Get("ignore"))
	if !hasBaseline || !hasCandidate || !hasEngine || !hasIgnore && r.Get("ignore") != nil {
		err = errors.New(`compare takes the strings "baseline" and "candidate", "arrays" ("ordered" or "unordered"), and an array of paths to "ignore"`)
	}
	return []byte(b), []byte(c), bodydiff.Options{Arrays: engine, Ignore: ignore}, err
}
