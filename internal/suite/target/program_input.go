package target

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// An input is a request as a program takes it. Its keys are placeholders without their braces.
type input struct {
	files map[string][]byte
	words map[string]string // these stand on the command line themselves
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
	knownMembers = map[string][]string{
		protocol.EncodeValue: {"op", "value"},
		protocol.EncodeGraph: {"op", "schema_version", "graph", "algorithm"},
		protocol.Diff:        {"op", "schema_version", "declared", "observed", "options", "algorithm"},
		protocol.Verify:      {"op", "bytes", "hash"},
		protocol.Compare:     {"op", "baseline", "candidate", "arrays", "ignore"},
	}
	graphMembers = map[string][]string{protocol.EncodeGraph: {"graph"}, protocol.Diff: {"declared", "observed"}}

	wellFormedHash = regexp.MustCompile(`^(?:[0-9a-f]{32}){2,4}$`) // as long as one of H2's digests
	safeWord       = regexp.MustCompile(`^\w[-\w]*$`)
)

// inputOf returns what the program is given for a request, or the reason to skip it.
func (p *Program) inputOf(request protocol.Request) (input, error) {
	in := input{files: map[string][]byte{}, words: map[string]string{}}
	if hasUnknown(request, knownMembers[p.Op]...) {
		return in, skipUnknown
	}
	var err error
	switch p.Op {
	case protocol.EncodeValue:
		err = in.addJSON("value", request.Get("value"))
	case protocol.EncodeGraph:
		err = cmp.Or(in.addGraph("graph", request), p.addAlgorithm(in, request))
	case protocol.Diff:
		err = cmp.Or(in.addGraph("declared", request), in.addGraph("observed", request), in.addWindow(request), p.addAlgorithm(in, request))
	case protocol.Verify:
		record, _ := protocol.ReadBytes(request.Get("bytes"))
		in.files["record"], in.words["hash"] = []byte(record), request.Text("hash")
		if !wellFormedHash.MatchString(in.words["hash"]) {
			err = skipHash
		}
	case protocol.Compare:
		in.files["baseline"], in.files["candidate"] = []byte(request.Text("baseline")), []byte(request.Text("candidate"))
		if len(request.Array("ignore")) > 0 {
			err = skipIgnore
		}
	}
	return in, cmp.Or(err, checkDigest(p.claims, request))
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

func (in input) addWindow(request protocol.Request) error {
	options := request.Object("options")
	if !slices.Equal(options.Names(), []string{"window"}) {
		return skipOptions
	}
	return in.addJSON("window", options.Get("window"))
}

func (in input) addGraph(name string, request protocol.Request) error {
	if err := in.addJSON(name, request.Get(name)); err != nil {
		return err
	}
	graph := request.Object(name)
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
