package needs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// Defined returns nil if every correct implementation that claims what the
// request needs must give the reference's answer, and otherwise the reason why
// one might not.
func Defined(request protocol.Request) error {
	if err := protocol.CheckRequest(request); err != nil {
		return err
	}
	answer, err := adapter.Solve(request)
	if err != nil {
		return err
	}
	switch op := request.Text("op"); op {
	case protocol.Verify:
		return definedVerify(request)
	case protocol.Compare:
		return cmp.Or(portableBody(request.Text("baseline")), portableBody(request.Text("candidate")), portable(request, 0))
	case protocol.EncodeValue:
		return cmp.Or(definedTags(request, answer), portable(argument(request, "value"), 0))
	default:
		errs := []error{definedTags(request, answer), definedAlgorithm(request), definedOptions(argument(request, "options"))}
		for _, name := range graphMembers[op] {
			errs = append(errs, definedGraph(argument(request, name)))
			if answer.Refusal != nil {
				errs = append(errs, faultsAreSorted(argument(request, name)))
			}
		}
		return cmp.Or(errs...)
	}
}

// definedAlgorithm holds a request to H2, which does not rank a bad algorithm among other faults.
func definedAlgorithm(request protocol.Request) error {
	algorithm, given := request.Lookup("algorithm")
	version, _ := request.Int("schema_version")
	row, _ := versions.OfGraph(version)
	switch {
	case !given || algorithm == versions.DefaultAlgorithm || row.NamesAlgorithm && isWord(algorithm, versions.Algorithms):
		return nil
	case !is[string](algorithm):
		return errors.New("the algorithm is no string")
	}
	if answer, _ := adapter.Solve(request.Without("algorithm")); answer.Refusal != nil {
		return errors.New("a bad algorithm stands beside a second fault (H2)")
	}
	return portable(algorithm, 0)
}

var lowercaseHex = regexp.MustCompile(`^[0-9a-f]*$`)

func definedVerify(request protocol.Request) error {
	if !lowercaseHex.MatchString(request.Text("hash")) {
		return errors.New("the claimed hash is not lowercase hexadecimal")
	}
	held, _ := protocol.ReadBytes(request.Get("bytes"))
	if tag, _ := protocol.Tag(request.Get("bytes")); tag != "" {
		if err := definedTag(request.Get("bytes")); err != nil {
			return err
		}
	}
	tree, err := jsontree.ParseLoose([]byte(held))
	if err != nil {
		return portableText(held)
	}
	record, _ := tree.(jsontree.Object)
	if _, isDiff := record.Lookup("classes"); !isDiff {
		err = definedEnvelope(record)
	}
	return cmp.Or(err, portable(tree, 0))
}

// definedEnvelope rules out what could be called either A5 or A6: G3 gives no
// place to a member that it does not know.
func definedEnvelope(envelope jsontree.Object) error {
	names := envelope.Names()
	if unknown := unknownNames(envelope, "schema_version algorithm nodes edges"); len(unknown) > 1 {
		// Last and sorted, they are in order by every reading.
		if !slices.Equal(unknown, names[len(names)-len(unknown):]) || !slices.IsSortedFunc(unknown, canonical.Compare) {
			return errors.New("the envelope has several unknown members")
		}
	}
	for _, list := range [][2]string{{"nodes", "id kind labels level"}, {"edges", "from kind provenance sign to"}} {
		for _, element := range envelope.Array(list[0]) {
			object, _ := element.(jsontree.Object)
			unknown := len(unknownNames(object, list[1]))
			if unknown > 1 || unknown == 1 && !slices.IsSortedFunc(object.Names(), canonical.Compare) {
				return fmt.Errorf("one of the envelope's %s has several unknown members, or one out of order", list[0])
			}
		}
	}
	return nil
}

func unknownNames(object jsontree.Object, known string) []string {
	names := strings.Fields(known)
	return slices.DeleteFunc(object.Names(), func(name string) bool { return slices.Contains(names, name) })
}
