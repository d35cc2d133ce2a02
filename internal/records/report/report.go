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
	"github.com/conform/conform/internal/render"
)

// A Report is given each result, and then the summary.
type Report interface {
	Add(*audit.Result) error
	Finish(*audit.Summary) error
}

// An Output says where a report goes, and in which of the Formats.
type Output struct {
	W      io.Writer
	Format string
	Colour bool // for text
	Quiet  bool // to leave out the records that passed
}

// Formats are those of an audit. A history has the same.
var Formats = render.Formats[func(*audit.Audit, Output) Report]{
	{Name: "text", Write: func(a *audit.Audit, o Output) Report {
		return &textReport{w: o.W, audit: a, colour: o.Colour, quiet: o.Quiet}
	}},
	{Name: "json", Write: func(_ *audit.Audit, o Output) Report { return jsonReport{render.NewJSON(o.W)} }},
	{Name: "junit", Write: func(a *audit.Audit, o Output) Report { return newJUnit(o.W, a) }},
	{Name: "html", Write: func(a *audit.Audit, o Output) Report { return &htmlReport{w: o.W, audit: a} }},
	{Name: "csv", Write: func(_ *audit.Audit, o Output) Report { return newCSV(o.W) }},
}

// New starts the report of an audit. It panics if the format is not one of Formats.
func New(a *audit.Audit, o Output) Report {
	format, err := Formats.Lookup(o.Format)
	if err != nil {
		panic(err)
	}
	if o.Quiet {
		return quiet{format.Write(a, o)}
	}
	return format.Write(a, o)
}

type quiet struct{ Report }

func (q quiet) Add(r *audit.Result) error {
	if r.OK() {
		return nil
	}
	return q.Report.Add(r)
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
	for _, list := range a.OwnLists {
		add("sums", fmt.Sprintf("%s (sha256 %s)", list.Path, list.Hash))
	}
	for _, pattern := range a.Exclude {
		add("exclude", pattern)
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
	add("keyring", a.Keyring)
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
		if source.File = filepath.Base(source.File); !source.IsList {
			source.File = "sidecar " + source.File
		}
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
	if r.Unchecked {
		parts = append(parts, "signature not checked")
	}
	if r.Rederived {
		parts = append(parts, "re-derived")
	}
	return strings.Join(parts, ", ")
}

// reason is a failure's message, with the source of the hash if it names none.
func reason(r *audit.Result) string {
	switch {
	case r.Code == audit.Missing || r.Code == audit.NoKey || strings.Contains(r.Message, cmp.Or(r.Source.File, r.Source.Kind)):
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
	if word = strings.ToUpper(s.Verdict()); word == "PASSED" && s.Unproven > 0 {
		word += ", INTEGRITY NOT CHECKED"
	}
	return word, counts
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
		if tally != (audit.Tally{}) {
			rows = append(rows, row)
		}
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

// evidenceRemarks say who signed.
func evidenceRemarks(a *audit.Audit, s *audit.Summary) (lines []string) {
	for _, key := range a.Signers {
		lines = append(lines, fmt.Sprintf("%s signed by %s (%s, fingerprint %.16s).",
			display.Count(s.Signers[key], "record"), key.File, key.Algorithm, key.Fingerprint))
	}
	if len(a.Signers) > 0 || s.Codes[audit.NoKey] == 0 {
		return lines
	}
	for _, key := range s.FoundKeys {
		lines = append(lines, fmt.Sprintf("%s came with the delivery (%s, fingerprint %.16s). Trust it only if its owner confirms that.",
			key.File, key.Algorithm, key.Fingerprint))
	}
	return lines
}
