package needs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// Defined returns nil if every correct implementation that claims what the
// request needs must give the reference's answer, and otherwise the reason why
// one might not.
func Defined(request protocol.Request) error { return defined(request, classify.Request(request)) }

func defined(request protocol.Request, contents *classify.Contents) error {
	if err := protocol.CheckRequest(request); err != nil {
		return err
	}
	answer, err := adapter.Solve(request)
	if err != nil {
		return err
	}
	errs := []error{definedTags(request, answer), definedAlgorithm(request), portable(request, contents)}
	for _, input := range protocol.OpOf(request).Inputs {
		switch input.Kind {
		case protocol.OptionsInput:
			errs = append(errs, definedOptions(argument(request, input.Member)))
		case protocol.GraphInput:
			errs = append(errs, definedGraph(argument(request, input.Member)))
			if answer.Refusal != nil {
				errs = append(errs, faultsAreSorted(argument(request, input.Member)))
			}
		case protocol.RecordInput:
			errs = append(errs, definedEnvelope(envelopeIn(heldRecord(request))))
		case protocol.HashInput:
			if strings.Trim(request.Text(input.Member), "0123456789abcdef") != "" {
				errs = append(errs, errors.New("the claimed hash is not lowercase hexadecimal"))
			}
		}
	}
	return cmp.Or(errs...)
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
	return nil
}

// envelopeIn returns a held record's members, or nil if it is a diff record or no object.
func envelopeIn(held string) jsontree.Object {
	envelope, _ := classify.Body(held).(jsontree.Object)
	if _, isDiff := envelope.Lookup("classes"); isDiff {
		return nil
	}
	return envelope
}

// definedEnvelope rules out what could be called either A5 or A6: G3 gives no
// place to a member that it does not know.
func definedEnvelope(envelope jsontree.Object) error {
	names := envelope.Names()
	if unknown := unknownNames(envelope, classify.EnvelopeMembers); len(unknown) > 1 {
		// Last and sorted, they are in order by every reading.
		if !slices.Equal(unknown, names[len(names)-len(unknown):]) || !slices.IsSortedFunc(unknown, canonical.Compare) {
			return errors.New("the envelope has several unknown members")
		}
	}
	for list, known := range map[string][]string{"nodes": classify.NodeMembers, "edges": classify.EdgeMembers} {
		for _, element := range envelope.Array(list) {
			object, _ := element.(jsontree.Object)
			unknown := len(unknownNames(object, known))
			if unknown > 1 || unknown == 1 && !slices.IsSortedFunc(object.Names(), canonical.Compare) {
				return fmt.Errorf("one of the envelope's %s has several unknown members, or one out of order", list)
			}
		}
	}
	return nil
}

func unknownNames(v any, known []string) []string {
	object, _ := v.(jsontree.Object)
	return slices.DeleteFunc(object.Names(), func(name string) bool { return slices.Contains(known, name) })
}
