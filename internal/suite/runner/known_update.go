package runner

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/suite/result"
)

// update makes the file fit a run, and keeps every comment.
func (k *Known) update(r *result.Report, outcomes map[string]outcome) {
	k.claims = r.Target.Claims().Names()
	// A filter may have left out the requests that show where a service starts to answer 413.
	mayHideLimit := r.Target.Transport == "http" && len(r.Filters) > 0 && k.maxRequest > 0
	if limit := r.Target.RequestLimit(); !mayHideLimit || 0 < limit && limit < k.maxRequest {
		k.maxRequest = limit
	}
	if r.Suite.Embedded {
		k.suite, _ = strconv.Atoi(r.Suite.Version)
	}
	names := slices.Sorted(maps.Keys(outcomes))
	written, kept := map[string]bool{}, map[string]bool{}
	for _, l := range k.lines {
		written[l.glob] = true
	}
	var lines []knownLine
	for _, old := range k.lines {
		for _, l := range old.updated(names, outcomes) {
			// A case gets one line, which is its own if it had one.
			switch {
			case l.glob == "" || !kept[l.glob] && (l.glob == old.glob || !written[l.glob]):
				lines, kept[l.glob] = append(lines, l), true
			case l.comment != "":
				lines = append(lines, commentLine(l.comment))
			}
		}
	}
	k.lines = lines
	for _, name := range names {
		if failure := outcomes[name].failure; failure != "" && !k.lists(name) {
			k.lines = append(k.lines, entryLine(name, failure, ""))
		}
	}
}

// updated returns the lines that take an entry's place. It stays if it says how
// its cases fail and is right, or if none of them was judged. Otherwise it gives way
// to a line for each case that went wrong or was filtered out. Those that were
// skipped get none, which would excuse them in advance.
func (l knownLine) updated(names []string, outcomes map[string]outcome) (lines []knownLine) {
	m := l.matchesIn(names, outcomes)
	switch {
	case l.glob == "", m.judged() == 0 && m.unjudged() > 0, m.judged() > 0 && l.failure != "" && len(m.asListed) == m.judged():
		return []knownLine{l}
	case outcomes[l.glob].failure != "":
		return []knownLine{entryLine(l.glob, outcomes[l.glob].failure, l.comment)}
	case l.comment != "":
		lines = append(lines, commentLine(l.comment))
	}
	for _, name := range slices.Sorted(slices.Values(slices.Concat(m.asListed, m.otherwise))) {
		lines = append(lines, entryLine(name, outcomes[name].failure, ""))
	}
	for _, name := range m.filteredOut {
		lines = append(lines, entryLine(name, l.failure, ""))
	}
	return lines
}

func commentLine(comment string) knownLine {
	if knownSetting.MatchString(comment) || knownHeader.MatchString(comment) {
		comment = "#" + comment // on a line of its own it would no longer be a comment
	}
	return knownLine{text: comment, comment: comment}
}

func entryLine(name, failure, comment string) knownLine {
	parts := slices.DeleteFunc([]string{name, failure, comment}, func(part string) bool { return part == "" })
	return knownLine{text: strings.Join(parts, "  "), glob: name, failure: failure, comment: comment}
}

// Bytes returns the file's text, in format 2.
func (k *Known) Bytes() []byte {
	lines := []string{"# conform known failures, format 2"}
	if k.suite > 0 {
		lines = append(lines, fmt.Sprint("# conform suite: ", k.suite))
	}
	lines = append(lines, "# conform claims: "+strings.Join(k.claims, " "))
	if k.maxRequest > 0 {
		lines = append(lines, fmt.Sprint("# conform max_request_bytes: ", k.maxRequest))
	}
	for _, l := range k.lines {
		lines = append(lines, l.text)
	}
	return []byte(strings.Join(lines, k.lineEnd) + k.lineEnd)
}
