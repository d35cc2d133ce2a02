package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/profile"
)

// A Filter narrows a run. A case stays if it matches any of Run, cites any of
// Rules, and matches none of Skip. An empty list does not narrow.
type Filter struct {
	Run, Skip []string // globs
	Rules     []string // such as V4, or B for a whole group
}

// Flags returns the filter as it was given.
func (f Filter) Flags() []string {
	flags := []string{}
	for i, values := range [][]string{f.Run, f.Skip, f.Rules} {
		for _, value := range values {
			flags = append(flags, []string{"--run ", "--skip ", "--rule "}[i]+display.ShellWord(value))
		}
	}
	return flags
}

// Apply returns the cases that stay. A glob to run or a rule that selects
// nothing is an error: mistyped, it would drop its cases without a word.
func (f Filter) Apply(cases []Case) ([]Case, error) {
	for _, glob := range f.Run {
		if !slices.ContainsFunc(cases, func(c Case) bool { return c.Matches(glob) }) {
			return nil, fmt.Errorf("no case matches %q%s", glob, suggest(glob, cases))
		}
	}
	for _, rule := range f.Rules {
		if !slices.ContainsFunc(cases, func(c Case) bool { return c.cites(rule) }) {
			return nil, fmt.Errorf("no case cites the rule %q; give an id such as V4, or a group such as B", rule)
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !f.Keeps(c) }), nil
}

// Keeps reports whether the case stays.
func (f Filter) Keeps(c Case) bool { return f.selects(c) && !slices.ContainsFunc(f.Skip, c.Matches) }

// InProfiles returns the cases of the profiles, or all if there is no profile.
func InProfiles(cases []Case, profiles []profile.Profile) []Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return len(profiles) > 0 && !profile.AnyCovers(profiles, c.Needs) })
}

// WithoutSequences returns the cases that apply to a target that starts anew for each request.
func WithoutSequences(cases []Case) []Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.Sequence })
}

// Skipped returns the cases that would stay but for Skip.
func (f Filter) Skipped(cases []Case) []Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !f.selects(c) || !slices.ContainsFunc(f.Skip, c.Matches) })
}

func (f Filter) selects(c Case) bool {
	return (len(f.Run) == 0 || slices.ContainsFunc(f.Run, c.Matches)) && (len(f.Rules) == 0 || slices.ContainsFunc(f.Rules, c.cites))
}

// Matches reports whether the case's name matches a glob.
func (c Case) Matches(glob string) bool { return Match(glob, c.Name) }

func (c Case) cites(rule string) bool {
	return slices.ContainsFunc(c.Rules, func(cited string) bool {
		return strings.EqualFold(cited, rule) || strings.EqualFold(cited[:1], rule)
	})
}

func suggest(glob string, cases []Case) string {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.Name
	}
	for _, wider := range []string{glob + "*", "*" + glob + "*"} {
		if glob != "" && slices.ContainsFunc(names, func(name string) bool { return Match(wider, name) }) {
			return fmt.Sprintf("; did you mean %q?", wider)
		}
	}
	if meant := display.Closest(glob, names); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return "; 'conform vectors list' prints the names"
}

// Match reports whether a whole name matches a glob, in which * stands for any
// characters, slashes included, and ? for one. (In path.Match, * stops at a slash.)
func Match(glob, name string) bool {
	g, n := 0, 0
	star, resume := -1, 0
	for n < len(name) {
		switch {
		case g < len(glob) && glob[g] == '*':
			star, resume, g = g, n, g+1
		case g < len(glob) && (glob[g] == '?' || glob[g] == name[n]):
			g, n = g+1, n+1
		case star >= 0:
			resume++
			g, n = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(glob[g:], "*") == ""
}
