package target

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// An input is a request as a program takes it. Its keys are placeholders without their braces.
type input struct {
	files map[string][]byte
	words map[string]string // these stand on the command line themselves

	timeout    time.Duration
	unreadable bool // the files are missing and stdin is broken, to make the program fail
}

// The reasons for which a program cannot be asked a request.
const (
	skipTag       suite.Skip = "--as: a JSON file cannot hold one of the request's tagged values"
	skipUnknown   suite.Skip = "--as: the request has unknown members, which only an adapter must ignore"
	skipOptions   suite.Skip = "--as: the options are not a lone window"
	skipDigest    suite.Skip = "--as: the command has no {algorithm} for a digest other than sha256"
	skipAlgorithm suite.Skip = "--as: the algorithm is not a word that is safe on a command line"
	skipHash      suite.Skip = "--as: the hash is malformed, which a program may take for a usage error"
	skipIgnore    suite.Skip = "--as: the program cannot be given paths to ignore"
	skipVersion   suite.Skip = "--as: the program is told no version, and rightly works in the one that the files state"
)

var (
	wellFormedHash = regexp.MustCompile(`^(?:[0-9a-f]{32}){2,4}$`) // as long as one of H2's digests
	safeWord       = regexp.MustCompile(`^\w[-\w]*$`)
)

// placeholders lists what stands for an op's inputs in a command. A lone input may come on stdin instead.
func placeholders(op protocol.Op) (required, optional []string) {
	for _, from := range op.Inputs {
		if name := placeholderOf(from); name != "" {
			required = append(required, "{"+name+"}")
		}
	}
	if len(required) == 1 {
		required, optional = nil, required
	}
	if op.Versioned() {
		optional = append(optional, "{algorithm}")
	}
	return required, optional
}

// placeholderOf returns "" for an input that a program is not told.
func placeholderOf(from protocol.Input) string {
	switch from.Kind {
	case protocol.OptionsInput:
		return "window"
	case protocol.RecordInput:
		return "record"
	case protocol.EngineInput, protocol.PathsInput:
		return ""
	}
	return from.Member
}

// inputOf returns what the program is given for a request, or the reason to skip it.
func (p *Program) inputOf(request protocol.Request) (input, error) {
	in := input{files: map[string][]byte{}, words: map[string]string{}}
	var err error
	known := []string{"op"}
	for _, from := range p.op.Inputs {
		known = append(known, from.Member)
		err = cmp.Or(err, in.add(placeholderOf(from), from.Kind, request.Get(from.Member)))
	}
	if p.op.Versioned() {
		known = append(known, "schema_version", "algorithm")
		err = cmp.Or(err, p.addAlgorithm(in, request))
	}
	if hasUnknown(request, known...) {
		return in, skipUnknown
	}
	return in, cmp.Or(err, checkDigest(p.claims, request))
}

func (in input) add(name string, kind protocol.InputKind, v any) error {
	switch kind {
	case protocol.ValueInput:
		return in.addJSON(name, v)
	case protocol.GraphInput:
		return cmp.Or(in.addJSON(name, v), checkGraphMembers(v))
	case protocol.OptionsInput:
		options, _ := v.(jsontree.Object)
		if !slices.Equal(options.Names(), []string{"window"}) {
			return skipOptions
		}
		return in.addJSON(name, options.Get("window"))
	case protocol.RecordInput, protocol.BodyInput:
		text, _ := protocol.ReadBytes(v)
		in.files[name] = []byte(text)
	case protocol.HashInput:
		if in.words[name], _ = v.(string); !wellFormedHash.MatchString(in.words[name]) {
			return skipHash
		}
	case protocol.PathsInput:
		if paths, _ := v.([]any); len(paths) > 0 {
			return skipIgnore
		}
	}
	return nil
}

func (p *Program) addAlgorithm(in input, request protocol.Request) error {
	algorithm := versions.DefaultAlgorithm
	if request.Get("algorithm") != nil {
		algorithm = request.Text("algorithm")
	}
	switch {
	case algorithm != versions.DefaultAlgorithm && p.lacksAlgorithm():
		return skipDigest
	case !safeWord.MatchString(algorithm):
		return skipAlgorithm
	}
	in.words["algorithm"] = algorithm
	return nil
}

func checkGraphMembers(v any) error {
	graph, _ := v.(jsontree.Object)
	unknownInNode := func(v any) bool { return hasUnknown(v, "id", "kind", "level", "labels") }
	unknownInEdge := func(v any) bool { return hasUnknown(v, "from", "to", "kind", "provenance", "sign", "weight") }
	if hasUnknown(graph, "schema_version", "nodes", "edges") ||
		slices.ContainsFunc(graph.Array("nodes"), unknownInNode) || slices.ContainsFunc(graph.Array("edges"), unknownInEdge) {
		return skipUnknown
	}
	return nil
}

// hasUnknown reports whether v is an object with a member that is none of the known ones.
func hasUnknown(v any, known ...string) bool {
	object, _ := v.(jsontree.Object)
	tag, _ := protocol.Tag(object)
	return tag == "" && slices.ContainsFunc(object, func(m jsontree.Member) bool { return !slices.Contains(known, m.Name) })
}

func (in input) addJSON(name string, v any) error {
	plain, ok := withoutTags(v)
	if !ok {
		return skipTag
	}
	in.files[name] = append(jsontree.Compact(plain), '\n')
	return nil
}

// withoutTags returns a copy of v with plain numbers for $int and $float. It fails on any other tag.
func withoutTags(v any) (_ any, ok bool) {
	if tag, content := protocol.Tag(v); tag != "" {
		number, _ := content.(string)
		if tag == "$float" && !strings.ContainsAny(number, ".eE") {
			number += ".0" // or it would be read as an integer
		}
		return json.Number(number), tag == "$int" || tag == "$float"
	}
	switch v := v.(type) {
	case []any:
		array := make([]any, len(v))
		for i, element := range v {
			if array[i], ok = withoutTags(element); !ok {
				return nil, false
			}
		}
		return array, true
	case jsontree.Object:
		object := slices.Clone(v)
		for i, m := range v {
			if object[i].Value, ok = withoutTags(m.Value); !ok {
				return nil, false
			}
		}
		return object, true
	}
	return v, true
}
