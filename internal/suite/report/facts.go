package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/result"
)

// A fact is one of the things that every report states about its run.
type fact struct{ Key, Label, Value string }

// factsOf returns the same facts in the same order for every run. A Value may be empty.
func factsOf(r *result.Report) []fact {
	t, suite := r.Target, suiteText(r.Suite)
	if !r.Suite.Embedded {
		suite += ", not the embedded suite"
	}
	var versions []string
	for _, v := range t.SchemaVersions {
		versions = append(versions, fmt.Sprint(v))
	}
	return []fact{
		{"target", "Target", strings.TrimSpace(t.Name + " " + t.Version)},
		{"transport", "Reached by", strings.TrimSpace(t.Address + " (" + t.Transport + ")")},
		{"as", "Tested as it is", programText(t)},
		{"ops", "Claimed ops", listOrNone(t.Ops)},
		{"schema_versions", "Claimed versions", listOrNone(versions)},
		{"features", "Claimed features", listOrNone(t.Features)},
		{"algorithms", "Claimed digests", listOrNone(t.Claims().Digests())},
		{"request_limit", "Limit on requests", t.LimitText()},
		{"unclaimed", "Not claimed", strings.Join(t.Unclaimed, ", ")},
		{"requested_profiles", "Profiles asked for", strings.Join(r.Requested, ", ")},
		{"profiles", "Profiles earned", earnedText(r)},
		{"filters", "Filters", strings.Join(r.Filters, " ")},
		{"suite", "Suite", suite},
		{"suite_digest", "Suite digest", r.Suite.Digest},
		{"tool", "Run by", "conform " + r.Tool},
		{"date", "Date", r.Date},
		{"notes", "Note", strings.Join(r.Notes, "; ")},
	}
}

func suiteText(s result.Suite) string {
	text := fmt.Sprintf("version %s, %s", s.Version, display.Count(s.Cases-s.Added, "case"))
	if s.Added > 0 {
		text += fmt.Sprintf(" and %d added by --vectors", s.Added)
	}
	if s.SequencesLeftOut > 0 {
		text += fmt.Sprintf(" (without %s, which a one-shot target does not need)", display.Count(s.SequencesLeftOut, "sequence"))
	}
	return text
}

// programText says how a program without an adapter was tested.
func programText(t result.Target) string {
	if t.As == "" {
		return ""
	}
	text := t.As
	if t.TrimNewline {
		text += "; one final line end is forgiven (--trim-newline)"
	}
	if len(t.NotJudged) > 0 {
		text += "; not judged: " + strings.Join(t.NotJudged, ", ")
	}
	return text
}

// headline is the verdict and its sentence, such as "conformant: writer-v3, suite 2".
func headline(r *result.Report) string { return string(r.Verdict) + ": " + r.Conclusion }

// sentenceOf is the conclusion, as it can be read apart from the verdict.
func sentenceOf(r *result.Report) string {
	if earnedAsRequested(r) {
		return headline(r)
	}
	return r.Conclusion
}

// earnedAsRequested reports whether the verdict "conformant" is about profiles,
// and so must never stand without their names.
func earnedAsRequested(r *result.Report) bool {
	return r.Verdict == result.Conformant && len(r.Requested) > 0
}

func listOrNone(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }

// titleOf is the target's name and version, short enough for a heading.
func titleOf(r *result.Report) string {
	name := cmp.Or(strings.TrimSpace(r.Target.Name), "unnamed target")
	return strings.TrimSpace(clipped(name, 80) + " " + clipped(r.Target.Version, 40))
}

// clipped makes s safe to show, in about n bytes at most.
func clipped(s string, n int) string { return display.Clip(display.Text(display.Clip(s, n)), n) }

// A look is how a verdict or a status is shown. The word always goes with the tone.
type look struct{ Word, Tone string }

var verdictLooks = map[result.Verdict]look{
	result.Conformant: {"Conformant", "good"},
	result.Partial:    {"Partial", "warn"},
	result.Failing:    {"Failed", "bad"},
	result.Incomplete: {"Incomplete", "bad"},
}

// verdictLook names the profiles to which a verdict of "conformant" is limited.
func verdictLook(r *result.Report) look {
	l := verdictLooks[r.Verdict]
	if earnedAsRequested(r) {
		known, _ := profile.Parse(r.Requested) // so that no saved text becomes markup
		l.Word += " as " + cmp.Or(strings.Join(profile.Names(known), ", "), "the profiles asked for")
	}
	return l
}

var statusLooks = map[result.Status]look{
	result.Passed:       {"passed", "good"},
	result.Failed:       {"failed", "bad"},
	result.Errored:      {"errored", "bad"},
	result.KnownFailure: {"known failure", "warn"},
	result.Skipped:      {"skipped", "plain"},
	absent:              {"not in the run", "plain"},
}

// absent is the status of a case that a run does not hold.
const absent result.Status = "absent"

// wentWrong counts known failures too: they are excused, not right.
func wentWrong(s result.Status) bool { return s.Bad() || s == result.KnownFailure }

// score sums up some cases in a few words.
func score(s result.Summary) look {
	switch bad := s.Failed + s.Errored; {
	case bad > 0:
		return look{fmt.Sprintf("%d of %d wrong", bad+s.KnownFailure, s.Judged()), "bad"}
	case s.KnownFailure > 0:
		return look{fmt.Sprintf("%d of %d wrong, known", s.KnownFailure, s.Judged()), "warn"}
	case s.Passed == 0:
		return look{"not judged", "plain"}
	case s.Skipped > 0:
		return look{fmt.Sprintf("%d passed, %d skipped", s.Passed, s.Skipped), "good"}
	}
	return look{fmt.Sprintf("%d passed", s.Passed), "good"}
}
