package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// Required lists the ops, versions and features that a run must have judged, and
// the digests that the target must claim.
type Required []string

// ParseRequired reads lists such as "diff,v3,bytes" or "all".
func ParseRequired(lists []string) (Required, error) {
	known := protocol.AllClaims.Names()
	var required Required
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			switch name = strings.TrimSpace(name); {
			case name == "all":
				required = append(required, known...)
			case slices.Contains(known, name):
				required = append(required, name)
			default:
				return nil, fmt.Errorf("cannot require %q; use all, or any of %s", name, strings.Join(known, ", "))
			}
		}
	}
	return slices.DeleteFunc(known, func(name string) bool { return !slices.Contains(required, name) }), nil
}

// Unmet returns a problem for what was not claimed, and one for what no judged case needed.
func (r Required) Unmet(claims protocol.Claims, judged []suite.Case) []string {
	exercised := map[string]bool{}
	for _, c := range judged {
		// A case of verify needs no version to be claimed, but its part says which it is about.
		for _, name := range append(c.Needs.Names(), strings.Fields(c.Part)...) {
			exercised[name] = true
		}
	}
	var unclaimed, unjudged, problems []string
	for _, name := range r {
		if !slices.Contains(claims.Names(), name) {
			unclaimed = append(unclaimed, name)
		} else if !exercised[name] && !claims.HasAlgorithm(name) {
			unjudged = append(unjudged, name)
		}
	}
	if unclaimed != nil {
		problems = append(problems, "required, but not claimed by the target: "+strings.Join(unclaimed, ", "))
	}
	if unjudged != nil {
		problems = append(problems, "required and claimed, but judged by no case of this run: "+strings.Join(unjudged, ", "))
	}
	return problems
}

// LeftOut returns a problem if --skip left out cases that are required and could
// have been judged. Where ops are required, a version is required only of those.
func (r Required) LeftOut(claims protocol.Abilities, skipped []suite.Case) []string {
	required := func(name string) bool { return slices.Contains(r, name) }
	var names []string
	for _, c := range skipped {
		about := c.Needs.Names()
		if slices.ContainsFunc(protocol.Everything.Ops, required) {
			about = slices.Concat(c.Needs.Ops, c.Needs.Features)
		}
		if slices.ContainsFunc(about, required) && len(claims.Lacks(c.Needs)) == 0 {
			names = append(names, c.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("required, but left out by --skip: %s, such as %s; list failing cases in --known-failures instead",
		display.Count(len(names), "case"), names[0])}
}
