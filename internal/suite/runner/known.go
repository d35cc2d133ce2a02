package runner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/result"
)

const knownHeader = "# conform known failures, format 1"

var formatComment = regexp.MustCompile(`^# conform known failures, format (\d+)`)

// Known is a known-failures file: a name or glob a line, and comments after #.
type Known struct {
	name    string
	lines   []knownLine
	lineEnd string
}

type knownLine struct {
	text    string // as written
	glob    string // "" for a blank line or a comment
	comment string
}

// ParseKnown reads the text of the file that messages call name. Empty text is a new file.
func ParseKnown(name string, text []byte) (*Known, error) {
	k := &Known{name: name, lineEnd: "\n"}
	content := string(text)
	if content == "" {
		content = knownHeader
	}
	if strings.Contains(content, "\r\n") {
		k.lineEnd = "\r\n"
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)) {
		line = strings.TrimSuffix(line, "\n")
		if m := formatComment.FindStringSubmatch(line); m != nil && m[1] != "1" {
			return nil, fmt.Errorf("%s has format %s, which this tool does not know", name, m[1])
		}
		entry, _, _ := strings.Cut(line, "#")
		k.lines = append(k.lines, knownLine{text: line, glob: strings.TrimSpace(entry), comment: line[len(entry):]})
	}
	return k, nil
}

// Lists reports whether an entry matches the name.
func (k *Known) Lists(name string) bool {
	return slices.ContainsFunc(k.lines, func(l knownLine) bool { return l.matches(name) })
}

func (l knownLine) matches(name string) bool { return l.glob != "" && suite.Match(l.glob, name) }

// Stale returns a problem for each entry that matches a case that passed, or no
// case at all. An entry whose cases were not judged is left alone.
func (k *Known) Stale(all []suite.Case, results []result.Result) []string {
	var problems []string
	statuses := statusByName(results)
	for i, l := range k.lines {
		if l.glob == "" {
			continue
		}
		where := display.Text(fmt.Sprintf("%s:%d: %s", k.name, i+1, display.Clip(l.glob, 200)))
		switch passed, others := l.split(all, statuses); {
		case len(passed) == 0 && len(others) == 0:
			problems = append(problems, where+" matches no case in the suite; remove it")
		case len(passed) == 1 && passed[0] == l.glob:
			problems = append(problems, where+" is a known failure but passes now; remove it")
		case len(passed) > 0:
			problems = append(problems, fmt.Sprintf("%s covers %s passing now, such as %s; narrow it, or use --update-known-failures",
				where, display.Count(len(passed), "case"), passed[0]))
		}
	}
	return problems
}

// split returns the names that the entry matches: those that passed, and the others.
func (l knownLine) split(all []suite.Case, statuses map[string]result.Status) (passed, others []string) {
	for _, c := range all {
		switch {
		case !l.matches(c.Name):
		case statuses[c.Name] == result.Passed:
			passed = append(passed, c.Name)
		default:
			others = append(others, c.Name)
		}
	}
	return passed, others
}

func statusByName(results []result.Result) map[string]result.Status {
	statuses := make(map[string]result.Status, len(results))
	for _, r := range results {
		statuses[r.Name] = r.Status
	}
	return statuses
}

// Update makes the list fit the results, and keeps every comment. A glob that
// covers a passing case gives way to the names of those that went wrong or were
// filtered out; listing the unclaimed ones would excuse them in advance.
func (k *Known) Update(all []suite.Case, results []result.Result) {
	statuses := statusByName(results)
	var lines []knownLine
	for _, l := range k.lines {
		passed, others := l.split(all, statuses)
		if l.glob == "" || len(passed) == 0 && len(others) > 0 {
			lines = append(lines, l)
			continue
		}
		if l.comment != "" {
			lines = append(lines, knownLine{text: l.comment, comment: l.comment})
		}
		for _, name := range others {
			if statuses[name] != result.Skipped {
				lines = append(lines, knownLine{text: name, glob: name})
			}
		}
	}
	k.lines = lines
	for _, r := range results {
		if r.Status.Bad() && !k.Lists(r.Name) {
			k.lines = append(k.lines, knownLine{text: r.Name, glob: r.Name})
		}
	}
}

// Bytes returns the file's text.
func (k *Known) Bytes() []byte {
	var text []byte
	for _, l := range k.lines {
		text = append(append(text, l.text...), k.lineEnd...)
	}
	return text
}
