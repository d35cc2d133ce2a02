package runner

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/result"
)

// Known is a known-failures file:
//
//	# conform known failures, format 2
//	# conform suite: 2
//	# conform claims: diff v3 float sha256
//	diff/worked-example  wrong bytes [3fa2c1d9]  # a comment
//
// Format 1 has only names or globs, and comments, and was written for suite 1.
// The methods that only ask about a case take a nil *Known as an empty file.
type Known struct {
	name    string
	lineEnd string
	lines   []knownLine // all but the header and the settings

	suite      int      // 0 if it pins none
	claims     []string // nil if it records none
	maxRequest int      // 0 for no limit
}

type knownLine struct {
	number  int
	text    string // as written
	glob    string // "" for a blank line or a comment
	failure string // how its cases fail, or the first words of that; "" for any way
	comment string
}

var (
	knownHeader  = regexp.MustCompile(`(?m)^# conform known failures, format (\d+)`)
	knownSetting = regexp.MustCompile(`(?m)^[ \t]*# conform (suite|claims|max_request_bytes):([^#\n]*)`)
)

// NewKnown returns a file that does not exist yet.
func NewKnown(name string) *Known { return &Known{name: name, lineEnd: "\n"} }

// ParseKnown reads the text of the file that messages call name.
func ParseKnown(name string, text []byte) (*Known, error) {
	k := NewKnown(name)
	if strings.Contains(string(text), "\r\n") {
		k.lineEnd = "\r\n"
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	format2 := knownSetting.MatchString(content)
	for _, header := range knownHeader.FindAllStringSubmatch(content, -1) {
		if header[1] != "1" && header[1] != "2" {
			return nil, fmt.Errorf("%s has format %.20s, which this tool does not know", name, header[1])
		}
		format2 = format2 || header[1] == "2"
	}
	if !format2 {
		k.suite = 1
	}
	number := 0
	for line := range strings.Lines(content) {
		number++
		line = strings.TrimSuffix(line, "\n")
		if setting := knownSetting.FindStringSubmatch(line); setting != nil {
			if err := k.set(setting[1], strings.TrimSpace(setting[2])); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, number, err)
			}
		} else if !knownHeader.MatchString(line) {
			k.lines = append(k.lines, parseKnownLine(number, line, format2))
		}
	}
	return k, nil
}

func parseKnownLine(number int, text string, format2 bool) knownLine {
	entry, _, _ := strings.Cut(text, "#")
	l := knownLine{number: number, text: text, glob: strings.TrimSpace(entry), comment: text[len(entry):]}
	if words := strings.Fields(entry); format2 && len(words) > 1 {
		l.glob, l.failure = words[0], strings.Join(words[1:], " ")
	}
	return l
}

func (k *Known) set(setting, value string) error {
	if setting == "claims" {
		k.claims = append(k.claims, strings.Fields(strings.ReplaceAll(value, ",", " "))...)
		return nil
	}
	field := &k.suite
	if setting == "max_request_bytes" {
		field = &k.maxRequest
	}
	n, err := strconv.Atoi(value)
	switch {
	case err != nil || n < 1:
		return fmt.Errorf("%s must be a whole number above zero", setting)
	case *field != 0:
		return fmt.Errorf("%s is given twice", setting)
	}
	*field = n
	return nil
}

// Pin returns the suite that the file was written for and a note that says so, if
// that is not the newest. Otherwise the suite is 0.
func (k *Known) Pin() (suite int, notes []string, err error) {
	switch {
	case k == nil || k.suite == 0 || k.suite == corpus.Newest:
		return 0, nil, nil
	case k.suite > corpus.Newest:
		return 0, nil, fmt.Errorf("%s pins suite %d, which is newer than this tool's %d", k.name, k.suite, corpus.Newest)
	}
	note := fmt.Sprintf("%s pins suite %d; to run suite %d, give --suite %[3]d or --update-known-failures", k.name, k.suite, corpus.Newest)
	return k.suite, []string{display.Text(note)}, nil
}

func (l knownLine) matches(name string) bool { return l.glob != "" && suite.Match(l.glob, name) }

// allows reports whether a case may fail in this way.
func (l knownLine) allows(failure string) bool {
	return l.failure == "" || strings.HasPrefix(failure+" ", l.failure+" ")
}

// lists reports whether an entry matches the name.
func (k *Known) lists(name string) bool {
	return k != nil && slices.ContainsFunc(k.lines, func(l knownLine) bool { return l.matches(name) })
}

// excuses reports whether the case is listed, and fails as each of its entries allows.
func (k *Known) excuses(name, failure string) bool {
	return k.lists(name) && !slices.ContainsFunc(k.lines, func(l knownLine) bool { return l.matches(name) && !l.allows(failure) })
}

// dropped returns a problem if the target claims less than the file records.
func (k *Known) dropped(t result.Target) (problems []string) {
	const mend = "; if that is meant, use --update-known-failures"
	name := display.Text(k.name)
	if missing := t.Claims().Missing(k.claims); len(missing) > 0 {
		problems = append(problems, name+" records claims that the target has dropped: "+display.Text(display.Clip(strings.Join(missing, ", "), 400))+mend)
	}
	recorded := k.claims != nil || k.maxRequest > 0
	if limit := t.RequestLimit(); recorded && limit > 0 && (k.maxRequest == 0 || limit < k.maxRequest) {
		problems = append(problems, name+" was written when the target took larger requests; now "+t.LimitText()+mend)
	}
	return problems
}

// The matches of an entry are the names that it covers, by what became of their cases.
type matches struct {
	passed, asListed, otherwise, skipped, filteredOut []string
}

func (l knownLine) matchesIn(names []string, outcomes map[string]outcome) (m matches) {
	for _, name := range names {
		if !l.matches(name) {
			continue
		}
		switch o := outcomes[name]; {
		case o == filteredOut:
			m.filteredOut = append(m.filteredOut, name)
		case o.skip != "":
			m.skipped = append(m.skipped, name)
		case o.failure == "":
			m.passed = append(m.passed, name)
		case l.allows(o.failure):
			m.asListed = append(m.asListed, name)
		default:
			m.otherwise = append(m.otherwise, name)
		}
	}
	return m
}

func (m matches) judged() int   { return len(m.passed) + len(m.asListed) + len(m.otherwise) }
func (m matches) unjudged() int { return len(m.skipped) + len(m.filteredOut) }

// stale returns a problem for each entry that matches a case that passed, or no
// case at all, and one for all the cases that fail in another way than listed.
// An entry whose cases were not judged is left alone.
func (k *Known) stale(outcomes map[string]outcome) (problems []string) {
	var changed []string
	names := slices.Sorted(maps.Keys(outcomes))
	for _, l := range k.lines {
		if l.glob == "" {
			continue
		}
		where := display.Text(fmt.Sprintf("%s:%d: %s", k.name, l.number, display.Clip(l.glob, 200)))
		m := l.matchesIn(names, outcomes)
		switch {
		case m.judged()+m.unjudged() == 0:
			problems = append(problems, where+" matches no case in the suite; remove it")
		case len(m.passed) == 1 && m.passed[0] == l.glob:
			problems = append(problems, where+" is a known failure but passes now; remove it")
		case len(m.passed) > 0:
			problems = append(problems, fmt.Sprintf("%s covers %s passing now, such as %s; narrow it, or use --update-known-failures",
				where, display.Count(len(m.passed), "case"), m.passed[0]))
		}
		for _, name := range m.otherwise {
			changed = append(changed, display.Text(fmt.Sprintf("%s:%d: %s fails in another way: it is listed as %.100q, and is now %q",
				k.name, l.number, name, l.failure, outcomes[name].failure)))
		}
	}
	if len(changed) > 1 {
		changed = []string{fmt.Sprintf("%s (and %s)", changed[0], display.Count(len(changed)-1, "more such case"))}
	}
	return append(problems, changed...)
}
