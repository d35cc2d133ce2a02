package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/verifier"
)

// This file puts an audit in words for someone who has not read the manual.

// A plural is what follows the number one, and what follows any other.
type plural struct{ one, many string }

func (p plural) of(n int) string {
	if n == 1 {
		return "1 " + p.one
	}
	return fmt.Sprint(n, " ", p.many)
}

// inWords joins items as in "a, b and c".
func inWords(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

func capital(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:]
}

func sentence(words string) string { return capital(words) + "." }

// faults returns a clause for each way in which an audit did not pass.
func faults(s *audit.Summary, shortfall string) (clauses []string) {
	missing := s.Codes[audit.Missing]
	add := func(n int, words plural) {
		if n > 0 {
			clauses = append(clauses, words.of(n))
		}
	}
	if shortfall != "" {
		clauses = append(clauses, shortfall)
	}
	add(s.Codes[audit.NoKey], plural{"item is signed, but no key was given to check it", "items are signed, but no key was given to check them"})
	add(s.Undecided-s.Codes[audit.NoKey], plural{"item could not be checked", "items could not be checked"})
	add(s.Codes[keyring.Code], plural{"record was signed outside its key's dates or servers", "records were signed outside their key's dates or servers"})
	add(s.Failed-missing-s.Codes[keyring.Code], plural{"record failed its checks", "records failed their checks"})
	add(missing, plural{"record is missing", "records are missing"})
	return clauses
}

// soundness says what was shown of so many records, none of which failed.
func soundness(s *audit.Summary, records int) string {
	subject := fmt.Sprintf("all %d records are", records)
	if records == 1 {
		subject = "the record is"
	}
	switch {
	case s.Unproven > 0:
		return subject + " well formed, though not shown to be unchanged"
	case s.BySignature == s.Passed:
		return subject + " signed and unchanged"
	}
	return subject + " unchanged since hashing"
}

// leftOut returns a clause for what was excluded, and one for what was waived.
func leftOut(s *audit.Summary) (clauses []string) {
	if len(s.Excluded) > 0 {
		clauses = append(clauses, plural{"file or folder was", "files or folders were"}.of(len(s.Excluded))+" excluded")
	}
	if len(s.Waived) > 0 {
		clauses = append(clauses, "checks were waived by "+inWords(s.Waived))
	}
	return clauses
}

// conclusion says what is wrong or, if nothing is, what was shown, and with which reservations.
func conclusion(faults []string, shown string, reservations []string) string {
	switch {
	case faults != nil:
		return sentence(inWords(faults))
	case reservations != nil:
		return sentence(shown + "; but " + inWords(reservations))
	}
	return sentence(shown)
}

// A check is a question that was asked of the evidence, and its answer.
type check struct{ Question, Answer, Detail, Tone string }

// answer says yes, unless there are faults.
func answer(question, yes string, faults []string) check {
	if faults != nil {
		return check{question, "No", inWords(faults), "bad"}
	}
	return check{question, "Yes", yes, "good"}
}

const unseen = "Nothing can show that what was observed is all that happened."

// auditChecks lists the checks that an audit made, and says which it did not.
func auditChecks(a *audit.Audit, s *audit.Summary) (made []check, unmade []string) {
	question := "Is every record well formed and unchanged?"
	if len(a.Signers) > 0 {
		question = "Is every record well formed, unchanged, and signed by a key that may sign it?"
	}
	passed := fmt.Sprintf("%d passed: %s", s.Passed, s.Basis())
	c := answer(question, passed, faults(s, s.Shortfall()))
	if c.Tone == "bad" && s.Passed > 0 {
		c.Detail += "; the other " + passed
	}
	if s.Failed == 0 && (!s.Complete() || s.Unproven > 0) {
		c.Answer, c.Tone = "Not known", "warn"
	}
	unmade = slices.Clone(s.Caveats())
	if len(a.Signers) == 0 {
		unmade = append(unmade, "No signature was checked. A hash that came with a record shows accidents only, since whoever can change the one can change the other.")
	}
	for _, clause := range leftOut(s) {
		unmade = append(unmade, sentence(clause))
	}
	if n := diffsPassed(s) - s.Rederived; n > 0 {
		unmade = append(unmade, plural{"record was", "records were"}.of(n)+" not worked out again from graphs, so one that was false when it was made does not show.")
	}
	if n := len(s.PassedOver); n > 0 {
		unmade = append(unmade, display.Count(n, "other file")+" with no record: see the list below.")
	}
	return []check{c}, unmade
}

func diffsPassed(s *audit.Summary) (n int) {
	for t, tally := range s.Types {
		if t.Kind == verifier.Diff {
			n += tally.Passed
		}
	}
	return n
}

// driftCheck says how much drift was found, if any was.
func driftCheck(amount int, found string, fails bool) check {
	const question = "Was all that was observed also declared?"
	switch {
	case amount == 0:
		return check{question, "Yes", "no record that passed shows drift", "good"}
	case fails:
		return check{question, "No", found, "bad"}
	}
	return check{question, "No", found + "; this informs, and fails nothing", "warn"}
}
