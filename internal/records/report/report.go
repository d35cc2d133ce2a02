// Package report writes an audit, or the history made from one, as text, JSON,
// JUnit XML, CSV or a page. None of them holds all the results in memory.
//
// Each format has a file for an audit, and a history_ file for a history.
package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
)

// Formats lists the formats, the default first.
var Formats = []string{"text", "json", "junit", "html", "csv"}

// A Report is given each result, and then the summary.
type Report interface {
	Add(*audit.Result) error
	Finish(*audit.Summary) error
}

// New starts a report in one of the Formats. Only text has colour.
func New(w io.Writer, format string, a *audit.Audit, colour bool) Report {
	switch format {
	case "json":
		return &jsonReport{w: w}
	case "csv":
		return newCSV(w)
	case "junit":
		return newJUnit(w, a)
	case "html":
		return &htmlReport{w: w, audit: a}
	}
	return &textReport{w: w, audit: a, colour: colour}
}

// A fact is a named value. The value may come from input, and is not yet escaped.
type fact struct{ Name, Value string }

// inputs says what the audit was asked to check, and against what.
func inputs(a *audit.Audit) (facts []fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, fact{name, files.Name(value)})
		}
	}
	const shown = 20
	for _, path := range a.Paths[:min(len(a.Paths), shown)] {
		add("path", path)
	}
	if len(a.Paths) > shown {
		add("path", fmt.Sprintf("and %d more", len(a.Paths)-shown))
	}
	add("hash", string(a.Hash))
	if a.Sums != "" {
		add("sums", fmt.Sprintf("%s (sha256 %s)", files.Name(a.Sums), a.SumsHash))
	}
	for _, prefix := range a.SumsPrefixes {
		add("sums prefix", prefix)
	}
	add("record at", a.RecordAt)
	for _, pointer := range a.HashAt {
		add("hash at", pointer)
	}
	add("signature at", a.SignatureAt)
	add("signature", a.Signature)
	for _, key := range a.Signers {
		add("key", fmt.Sprintf("%s (%s, fingerprint %s)", key.File, key.Algorithm, key.Fingerprint))
	}
	add("declared", a.Declared)
	add("observed", a.Observed)
	return facts
}

// scopeWords name what a hash or signature covers, if that is more than the record.
var scopeWords = map[audit.Scope]string{
	"wrapper": "wrapper", "file": "file", "content": "decompressed file", "container": "container", "list": "list",
}

// checks says what a record that passed was held against.
func checks(r *audit.Result) string {
	var parts []string
	source := r.Source
	if source.Kind == audit.FromSidecar && filepath.Dir(source.File) == filepath.Dir(r.Path) {
		source.File = "sidecar " + filepath.Base(source.File)
	}
	switch {
	case r.HashHeld && scopeWords[source.Covers] != "":
		parts = append(parts, scopeWords[source.Covers]+"'s hash from "+source.String())
	case r.HashHeld:
		parts = append(parts, "hash from "+source.String())
	case r.Unproven():
		parts = append(parts, "integrity not checked")
	}
	if r.Signer != nil {
		parts = append(parts, strings.TrimSpace(scopeWords[r.Signed]+" signed by ")+" "+r.Signer.File)
	}
	if r.Rederived {
		parts = append(parts, "re-derived")
	}
	return strings.Join(parts, ", ")
}

// reason is a failure's message, with the source of the hash if it names none.
func reason(r *audit.Result) string {
	switch {
	case r.Code == audit.Missing || strings.Contains(r.Message, cmp.Or(r.Source.File, r.Source.Kind)):
		return r.Message
	case r.HashHeld:
		return r.Message + " [the hash from " + r.Source.String() + " holds]"
	}
	return r.Message + " [hash from " + r.Source.String() + "]"
}

// verdict returns the outcome in a word, and the counts behind it.
func verdict(s *audit.Summary) (word, counts string) {
	counts = fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed)
	if s.Undecided > 0 {
		counts += fmt.Sprintf(", %d could not be checked", s.Undecided)
	}
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(s.Codes)) {
		codes = append(codes, fmt.Sprintf("%d %s", s.Codes[code], code))
	}
	if codes != nil {
		counts += " (" + strings.Join(codes, ", ") + ")"
	}
	switch {
	case !s.Complete():
		return "INCOMPLETE", counts
	case s.Failed > 0:
		return "FAILED", counts
	case s.Unproven > 0:
		return "PASSED, INTEGRITY NOT CHECKED", counts
	}
	return "PASSED", counts
}

// A typeRow counts the records of one kind, version and digest.
type typeRow struct {
	Kind, Version, Digest string
	audit.Tally
}

func typeRows(s *audit.Summary) (rows []typeRow) {
	for t, tally := range s.Types {
		row := typeRow{cmp.Or(string(t.Kind), "unknown"), "-", cmp.Or(t.Algorithm, "-"), tally}
		if t.Version != 0 {
			row.Version = strconv.Itoa(t.Version)
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b typeRow) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Digest, b.Digest))
	})
	return rows
}

// remarks are the sentences that go with the counts.
func remarks(a *audit.Audit, s *audit.Summary) []string {
	lines := evidenceRemarks(a, s)
	if s.Drifted > 0 {
		lines = append(lines, fmt.Sprintf("Drift is recorded in %s that passed; conform show lists it.", display.Count(s.Drifted, "record")))
	}
	return lines
}

// evidenceRemarks say what held besides hashes.
func evidenceRemarks(a *audit.Audit, s *audit.Summary) (lines []string) {
	for _, key := range a.Signers {
		lines = append(lines, fmt.Sprintf("%s signed by %s (%s, fingerprint %.16s).",
			display.Count(s.Signers[key], "record"), key.File, key.Algorithm, key.Fingerprint))
	}
	if s.Rederived > 0 {
		lines = append(lines, display.Count(s.Rederived, "record")+" re-derived from the graphs.")
	}
	return lines
}
