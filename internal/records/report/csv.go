package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/render/sheet"
)

// auditColumns are named as the members of the JSON are. New ones go at the end.
var auditColumns = []string{
	"path", "line", "ok", "code", "rule", "message", "kind", "version", "algorithm", "hash",
	"hash_source", "hash_file", "hash_covers", "signer", "signer_fingerprint", "signature_covers",
	"signature_unchecked", "integrity_unchecked", "rederived",
	"observed_but_undeclared", "changed_sign", "declared_never_observed", "declared_and_observed", "waived",
}

type csvReport struct{ sheet *sheet.Writer }

func newCSV(w io.Writer) *csvReport { return &csvReport{sheet.New(w, auditColumns...)} }

func (c *csvReport) Add(r *audit.Result) error {
	l := jsonLineOf(r)
	var counts [4]string
	if f := r.Findings; f != nil {
		for i, n := range []int{f.ObservedButUndeclared, f.ChangedSign, f.DeclaredNeverObserved, f.DeclaredAndObserved} {
			counts[i] = strconv.Itoa(n)
		}
	}
	source := withoutDashes([]string{l.HashSource})
	message := strings.Join(append([]string{l.Message}, l.Differences...), "; ")
	return c.sheet.Row(
		files.Name(l.Path), unlessZero(l.Line), strconv.FormatBool(l.OK), l.Code, l.Rule, message,
		string(l.Kind), unlessZero(l.Version), l.Algorithm, l.Hash,
		source, l.HashFile, string(l.HashCovers), l.Signer, l.SignerKey, string(l.SignatureCovers),
		strconv.FormatBool(l.Unchecked), strconv.FormatBool(l.Unproven), strconv.FormatBool(l.Rederived),
		counts[0], counts[1], counts[2], counts[3], withoutDashes(l.Waived))
}

// Finish adds a row for each file that was excluded, and for each check that was waived.
func (c *csvReport) Finish(s *audit.Summary) error {
	add := func(path, code, waived string) {
		row := make([]string, len(auditColumns))
		row[0], row[3], row[len(row)-1] = path, code, waived
		c.sheet.Row(row...) // Flush has any error
	}
	for _, path := range s.Excluded {
		add(path, "excluded", "")
	}
	if slices.Contains(s.Waived, audit.WaiveSignature) {
		add("", "waived", withoutDashes(s.Waived))
	}
	return c.sheet.Flush()
}

// withoutDashes names flags so that a spreadsheet does not take them for a formula.
func withoutDashes(flags []string) string {
	return strings.ReplaceAll(strings.Join(flags, " "), "--", "")
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
