// Package profile names the parts of the suite that an implementation can pass
// on their own, such as writer-v3: one operation, at one version or with one engine.
package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// MinRequestBytes is the size of request that a target must take to earn any
// profile. A lower limit would dodge the cases that find bugs in buffers.
const MinRequestBytes = 1 << 20

// A Profile is a part of the suite. Any other feature that its cases need is an
// extension: judged if it is claimed, and listed if it is not.
type Profile struct {
	Name  string
	Needs protocol.Abilities // one op, and perhaps one version or one feature
}

// All lists the profiles in the order that reports give them.
var All = func() (all []Profile) {
	// Saved reports have the writers second, and must be in the order of All.
	first := []string{protocol.EncodeValue, protocol.Diff}
	rest := protocol.OpNames(func(op protocol.Op) bool { return !slices.Contains(first, op.Name) })
	for _, name := range slices.Concat(first, rest) {
		all = append(all, profilesOf(protocol.OpNamed(name))...)
	}
	return all
}()

func profilesOf(op protocol.Op) (profiles []Profile) {
	add := func(suffix string, versions []int, engine ...string) {
		needs := protocol.Abilities{Ops: []string{op.Name}, Versions: versions, Features: slices.Concat(op.ProfileNeeds, engine)}
		profiles = append(profiles, Profile{op.Profile + suffix, needs})
	}
	switch {
	case op.Versioned():
		for _, version := range protocol.Everything.Versions {
			add("-"+protocol.VersionName(version), []int{version})
		}
	case op.Takes(protocol.EngineInput):
		for _, engine := range protocol.Engines {
			add("-"+engine, nil, engine)
		}
	default:
		add("", nil)
	}
	return profiles
}

// Names returns the names of the profiles.
func Names(profiles []Profile) (names []string) {
	for _, p := range profiles {
		names = append(names, p.Name)
	}
	return names
}

// Parse returns the named profiles, each once and in the order of All.
func Parse(names []string) ([]Profile, error) {
	for _, name := range names {
		if !slices.Contains(Names(All), name) {
			return nil, fmt.Errorf("there is no profile %.60q; use any of %s", name, strings.Join(Names(All), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(All), func(p Profile) bool { return !slices.Contains(names, p.Name) }), nil
}

// Covers reports whether a case or a request with these needs is of the profile.
// One that spans two profiles is of neither, so that a bug in a target's verifier
// cannot cost it a writer's profile.
func (p Profile) Covers(needs protocol.Abilities) bool {
	if !slices.Equal(needs.Ops, p.Needs.Ops) || p.Needs.Versions != nil && !slices.Equal(needs.Versions, p.Needs.Versions) {
		return false
	}
	needsOther := func(engine string) bool { return needs.Has(engine) && !p.Needs.Has(engine) }
	return !slices.ContainsFunc(protocol.Engines, needsOther)
}

// AnyCovers reports whether one of the profiles covers the needs.
func AnyCovers(profiles []Profile, needs protocol.Abilities) bool {
	return slices.ContainsFunc(profiles, func(p Profile) bool { return p.Covers(needs) })
}

// Unclaimed names what a target must claim for the profile, and does not.
func (p Profile) Unclaimed(claims protocol.Claims) []string {
	return claims.Missing(append(p.Needs.Names(), versions.DefaultAlgorithm))
}

// Extensions names the other claims that bear on the profile, given the needs of
// the suite's cases.
func (p Profile) Extensions(needs []protocol.Abilities) []string {
	used := map[string]bool{}
	for _, n := range needs {
		if p.Covers(n) {
			for _, name := range n.Names() {
				used[name] = true
			}
		}
	}
	for _, name := range versions.Algorithms {
		used[name] = name != versions.DefaultAlgorithm && p.choosesDigest()
	}
	for _, name := range p.Needs.Names() {
		used[name] = false
	}
	return slices.DeleteFunc(protocol.AllClaims.Names(), func(name string) bool { return !used[name] })
}

// choosesDigest reports whether the profile's records can name another digest than the default (H2).
func (p Profile) choosesDigest() bool {
	for _, version := range p.Needs.Versions {
		if row, _ := versions.OfGraph(version); row.NamesAlgorithm {
			return true
		}
	}
	return protocol.OpNamed(p.Needs.Ops[0]).Takes(protocol.RecordInput)
}
