// Package protocol holds the messages between the runner and an adapter, as
// docs/protocol.md defines them.
package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/versions"
)

// Version is the protocol's version.
const Version = 1

// The features.
const (
	Atom          = "atom"
	BigInt        = "bigint"
	Bytes         = "bytes"
	Float         = "float"
	Map           = "map"
	Opaque        = "opaque"
	Ordered       = "ordered"
	RefusalCodes  = "refusal_codes"
	StrictCompare = "strict_compare"
	StrictVerify  = "strict_verify"
	Unordered     = "unordered"
	Untyped       = "untyped"
)

// Everything is full conformance: all that a target can claim.
var Everything = Abilities{
	Ops:      OpNames(func(Op) bool { return true }),
	Versions: versions.Graphs(),
	Features: []string{Atom, BigInt, Bytes, Float, Map, Opaque, Ordered, RefusalCodes, StrictCompare, StrictVerify, Unordered, Untyped},
}

// Abilities are what a target claims, or what a case needs.
type Abilities struct {
	Ops      []string
	Versions []int // of graphs
	Features []string
}

// Names lists the abilities as --require spells them, such as diff, v3 and bytes.
func (a Abilities) Names() []string {
	names := slices.Clone(a.Ops)
	for _, v := range a.Versions {
		names = append(names, VersionName(v))
	}
	return append(names, a.Features...)
}

// VersionName spells a version as an ability.
func VersionName(version int) string { return "v" + strconv.Itoa(version) }

// Lacks names what is needed but not among a.
func (a Abilities) Lacks(needed Abilities) []string { return without(needed.Names(), a.Names()) }

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// Has reports whether the feature is among a.
func (a Abilities) Has(feature string) bool { return slices.Contains(a.Features, feature) }

// Claims are the answer to describe.
type Claims struct {
	Name, Version string
	Abilities
	Algorithms      []string // the digests; nil stands for all of them
	MaxRequestBytes int      // of one whole message, without its line end; 0 for no limit
}

// AllClaims is all that a target can claim, its digests included.
var AllClaims = Claims{Abilities: Everything}

// Digests lists the algorithms that are claimed.
func (c Claims) Digests() []string {
	if c.Algorithms == nil {
		return versions.Algorithms
	}
	return c.Algorithms
}

// HasAlgorithm reports whether the digest is claimed.
func (c Claims) HasAlgorithm(name string) bool { return slices.Contains(c.Digests(), name) }

// Names lists the abilities and the digests, as --require spells them.
func (c Claims) Names() []string { return append(c.Abilities.Names(), c.Digests()...) }

// Missing returns those of the names that are not claimed.
func (c Claims) Missing(names []string) []string { return without(names, c.Names()) }

// Equal reports whether two answers let the same requests be asked.
func (c Claims) Equal(other Claims) bool {
	return slices.Equal(c.Names(), other.Names()) && c.MaxRequestBytes == other.MaxRequestBytes
}

// Tree returns the claims as the members of an answer.
func (c Claims) Tree() jsontree.Object {
	numbers := []any{}
	for _, v := range c.Versions {
		numbers = append(numbers, jsontree.Int(v))
	}
	tree := jsontree.Obj("name", c.Name, "version", c.Version,
		"ops", jsontree.Strings(c.Ops), "schema_versions", numbers, "features", jsontree.Strings(c.Features))
	if c.Algorithms != nil {
		tree = tree.With("algorithms", jsontree.Strings(c.Algorithms))
	}
	if c.MaxRequestBytes > 0 {
		tree = tree.With("max_request_bytes", jsontree.Int(c.MaxRequestBytes))
	}
	return tree
}

// ReadClaims reads the answer to describe. A claim that it does not know is an
// error, since a misspelt one would skip cases without a word.
func ReadClaims(answer jsontree.Object) (Claims, error) {
	var c Claims
	var hasName, hasVersion bool
	c.Name, hasName = answer.Get("name").(string)
	c.Version, hasVersion = answer.Get("version").(string)
	if !hasName || !hasVersion {
		return c, errors.New(`the answer needs "name" and "version", both strings`)
	}
	var opsErr, versionsErr, featuresErr, algorithmsErr, limitErr error
	// Listing describe itself is harmless.
	c.Ops, opsErr = claimed(answer, "ops", append([]string{Describe}, Everything.Ops...), strconv.Quote)
	c.Ops = slices.DeleteFunc(c.Ops, func(op string) bool { return op == Describe })
	c.Versions, versionsErr = claimed(answer, "schema_versions", Everything.Versions, strconv.Itoa)
	c.Features, featuresErr = claimed(answer, "features", Everything.Features, strconv.Quote)
	if answer.Get("algorithms") != nil {
		c.Algorithms, algorithmsErr = claimed(answer, "algorithms", versions.Algorithms, strconv.Quote)
	}
	c.MaxRequestBytes, limitErr = readLimit(answer.Get("max_request_bytes"))
	return c, errors.Join(opsErr, versionsErr, featuresErr, algorithmsErr, limitErr)
}

// readLimit takes any spelling of a whole number, since some languages write 1048576.0 or 1e6.
func readLimit(v any) (int, error) {
	if v == nil {
		return 0, nil
	}
	number, _ := v.(json.Number)
	limit, err := number.Float64()
	if err != nil || limit < 1 || limit != math.Trunc(limit) {
		return 0, errors.New(`"max_request_bytes" must be a whole number above zero; leave it out for no limit`)
	}
	return int(min(limit, math.MaxInt32)), nil
}

// claimed returns those of the known values that a member lists, in their known order.
func claimed[T any](answer jsontree.Object, member string, known []T, spell func(T) string) ([]T, error) {
	listed, isArray := answer.Get(member).([]any)
	if !isArray {
		return nil, fmt.Errorf("the answer needs %q, an array (which may be empty)", member)
	}
	spellings := make([]string, len(known))
	for i, k := range known {
		spellings[i] = spell(k)
	}
	made := make([]bool, len(known))
	for _, claim := range listed {
		spelled := string(jsontree.ASCII(claim))
		i := slices.Index(spellings, spelled)
		if i < 0 {
			return nil, fmt.Errorf("%q lists %.60s, which is none of %s", member, spelled, strings.Join(spellings, ", "))
		}
		made[i] = true
	}
	claims := []T{}
	for i, k := range known {
		if made[i] {
			claims = append(claims, k)
		}
	}
	return claims, nil
}
