package archive

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Layout is how a file holds its records.
type Layout int

const (
	Unknown Layout = iota // the name does not say
	Single
	Lines
)

// LayoutOf returns what a file's name says of its layout.
func LayoutOf(name string) Layout {
	switch {
	case hasExt(WithoutGzip(name), ".json"):
		return Single
	case hasExt(WithoutGzip(BeforeRotation(name)), ".jsonl", ".ndjson"):
		return Lines
	}
	return Unknown
}

// WithoutGzip returns the name that a file had before it was compressed.
func WithoutGzip(name string) string {
	if hasExt(name, ".gz") {
		return withoutExt(name)
	}
	return name
}

// rotated matches the name of a file of records, and then the number or date
// that rotation added: r.jsonl.1, r.jsonl-20260914, r.jsonl.2026-09-14T00:00Z.
var rotated = regexp.MustCompile(`(?i)^(.*\.(?:json|jsonl|ndjson)(?:\.gz)?)` +
	`(?:[-._~ @]+` + datePart + `|\d{4})(?:[-._~ :+]*(?:` + datePart + `|[tzw]|utc))*~?$`)

const datePart = `(?:\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)`

// BeforeRotation returns r.jsonl for r.jsonl.2.gz, and the name of a file that
// was not rotated as it is.
func BeforeRotation(name string) string {
	if !hasRecordExt(name) && !IsCompanion(name) && !hasExt(name, otherCompressors...) {
		if m := rotated.FindStringSubmatch(WithoutGzip(name)); m != nil {
			return m[1]
		}
	}
	return name
}

var otherCompressors = []string{".zst", ".zstd", ".xz", ".bz2", ".lz4", ".lz", ".lzma", ".br", ".z", ".7z"}

func hasRecordExt(name string) bool { return hasExt(WithoutGzip(name), ".json", ".jsonl", ".ndjson") }
func isRecord(name string) bool     { return hasRecordExt(BeforeRotation(name)) }
func isSidecar(name string) bool    { return hasExt(name, ".sha256", ".sha384", ".sha512") }
func isSignature(name string) bool  { return hasExt(name, ".sig") }

// IsCompanion reports whether a file of this name is taken for a sidecar or a signature.
func IsCompanion(name string) bool { return isSidecar(name) || isSignature(name) }

// Chosen reports whether a walk would read a file of this name.
func Chosen(name string) bool { return isRecord(name) || IsCompanion(name) }

// HasContainerName reports whether a name is that of a zip or tar file.
func HasContainerName(name string) bool {
	return hasExt(name, ".zip", ".tgz") || hasExt(WithoutGzip(name), ".tar")
}

var (
	logExt      = regexp.MustCompile(`(?i)\.(log|jsonl|ndjson)([^a-z]|$)`)
	numberedExt = regexp.MustCompile(`(?i)\d[^.]*$|\.old$`)
)

// IsLog reports whether a file has .log in its name, rotated or not.
func IsLog(path string) bool { return logExt.MatchString(filepath.Base(path)) }

// isLogName reports whether a file is named as a log or as one of its rotations.
func isLogName(name string) bool {
	name = WithoutGzip(name)
	isBackup := strings.HasSuffix(name, "~") || hasExt(name, ".bak", ".orig", ".swp", ".tmp")
	return !isBackup && (logExt.MatchString(name) || numberedExt.MatchString(name))
}

// isDocumentName knows the files that people put beside records.
func isDocumentName(name string) bool {
	stem := strings.ToLower(withoutExt(name))
	usual := slices.Contains([]string{"readme", "license", "licence", "notice", "copying", "changelog", "manifest", "metadata"}, stem)
	return usual && hasExt(name, "", ".txt", ".json") ||
		hasExt(name, ".md", ".rst", ".html", ".htm", ".pdf", ".rtf", ".docx", ".xlsx", ".pptx", ".odt", ".ods",
			".png", ".jpg", ".jpeg", ".svg", ".pem", ".sh", ".ps1", ".py", ".gitkeep", ".keep")
}

func hasExt(name string, exts ...string) bool {
	ext := filepath.Ext(name)
	return slices.ContainsFunc(exts, func(e string) bool { return len(e) == len(ext) && strings.EqualFold(e, ext) })
}

func withoutExt(name string) string { return name[:len(name)-len(filepath.Ext(name))] }

// shortStem returns the shortest name that a file's sidecar may extend: r for
// r.json.gz, and r.jsonl.2 for r.jsonl.2.gz.
func shortStem(name string) string {
	switch {
	case hasRecordExt(name):
		return withoutExt(WithoutGzip(name))
	case isRecord(name):
		return WithoutGzip(name)
	}
	return name
}

// Owns reports whether a sidecar or signature file is named after the file
// name: r.json.gz owns r.json.gz.sha256, r.json.sha256 and r.sha256.
func Owns(name, companion string) bool {
	stem := withoutExt(companion)
	return stem == name || isRecord(name) && (stem == WithoutGzip(name) || stem == shortStem(name))
}
