package archive

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A kind is what a file is, as far as the survey can tell.
type kind uint8

const (
	kindUnknown kind = iota // its name does not say, and it has not been opened yet
	kindFolder
	kindContainer
	kindRecords
	kindSidecar
	kindSignature
	kindList
	kindUnreadable
	kindBrokenJSON  // it starts as JSON and is none, or is all zeros, so it may have been a record
	kindAppleDouble // macOS's notes on another file
	kindOutput      // the report, as it is being written
	kindSpecial     // a pipe or a device, which holds no bytes
	kindOther
)

func kindOfName(name string) kind {
	if hasRecordExt(name) && !strings.HasSuffix(name, ".sigstore.json") {
		return kindRecords
	}
	if _, form := companionOf(name); form.kind != kindUnknown {
		return form.kind
	}
	if isRecord(name) {
		return kindRecords
	}
	return kindUnknown
}

// A companionForm is what the ending of a sidecar's or signature's name says.
type companionForm struct {
	kind      kind
	isCertain bool // the ending means nothing else, so with no file beside it, one was lost
}

var companionForms = func() map[string]companionForm {
	forms := map[string]companionForm{}
	for form, endings := range map[companionForm]string{
		{kindSidecar, true}:    ".sha256 .sha384 .sha512 .sha256sum .sha384sum .sha512sum .sha224 .sha1 .md5",
		{kindSidecar, false}:   ".hash .digest .checksum .sum .sha",
		{kindSignature, true}:  ".sig",
		{kindSignature, false}: ".signature .sign .cose .cbor .asc .gpg .pgp .minisig .p7s .jws .sigstore",
	} {
		for ending := range strings.FieldsSeq(endings) {
			forms[ending] = form
		}
	}
	return forms
}()

// rotation is the number or date that a logger adds to a name: .1, -20260914, .2026-09-14T00:00Z.
const (
	rotation = `(?:[-._~ @]+` + datePart + `|\d{4})(?:[-._~ :+]*(?:` + datePart + `|[tzw]|utc))*~?`
	datePart = `(?:\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)`
)

var (
	rotatedLog       = regexp.MustCompile(`(?i)^(.*\.(?:json|jsonl|ndjson)(?:\.gz)?)(` + rotation + `)$`)
	rotatedCompanion = regexp.MustCompile(`(?i)^(.+)(\.(?:sha\d{3}|sig))(` + rotation + `)$`)
)

// companionOf returns the name of the file that a sidecar or signature is for,
// or a stem of it. That of r.jsonl.sha256.2.gz is r.jsonl.2.
func companionOf(name string) (stem string, form companionForm) {
	name = WithoutGzip(name)
	if hasExt(name, ".txt", ".b64", ".hex", ".bin", ".der") || strings.HasSuffix(name, ".sigstore.json") {
		name = withoutExt(name)
	}
	if form, ok := companionForms[strings.ToLower(filepath.Ext(name))]; ok {
		return withoutExt(name), form
	}
	if m := rotatedCompanion.FindStringSubmatch(name); m != nil {
		return m[1] + m[3], companionForms[strings.ToLower(m[2])]
	}
	return "", companionForm{}
}

// stemsOf returns the stems that the companions of a file may have, or "" in
// their place: r.json.gz, r.json and r.
func stemsOf(name string) (stems [3]string) {
	plain := WithoutGzip(name)
	if stems[0] = name; plain != name {
		stems[1] = plain
	}
	if hasExt(plain, ".json", ".jsonl", ".ndjson", ".zip", ".tar", ".tgz") {
		stems[2] = withoutExt(plain)
	} else if before := BeforeRotation(name); before != name {
		stems[2] = withoutExt(WithoutGzip(before)) + plain[len(before):]
	}
	return stems
}

// BeforeRotation returns r.jsonl for r.jsonl.2.gz, and the name of a file that was not rotated as it is.
func BeforeRotation(name string) string {
	if plain := WithoutGzip(name); !hasRecordExt(name) && companionForms[filepath.Ext(plain)].kind == kindUnknown {
		if m := rotatedLog.FindStringSubmatch(plain); m != nil {
			return m[1]
		}
	}
	return name
}

// WithoutGzip returns the name that a file had before it was compressed.
func WithoutGzip(name string) string {
	if hasExt(name, ".gz") {
		return withoutExt(name)
	}
	return name
}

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

var (
	logName  = regexp.MustCompile(`(?i)\.(log|jsonl|ndjson)([^a-z]|$)`)
	keyName  = regexp.MustCompile(`(?i)key|pub|\.der$`)
	hashName = regexp.MustCompile(`(?i)sha|hash|sum|digest|\.json`)
	listName = regexp.MustCompile(`(?i)^(.+[-_. ])?((sha[\d-]*|md5|b[23]|blake\w*|check)sums?|sums|hashes|digests)([-_. ]\d[\d-]*)?(\.(txt|csv|asc|gz))?$`)

	// Their hashes look like SHA-256's, and we cannot work them out to tell.
	unknownDigestName = regexp.MustCompile(`(?i)(^|[-_. ])(b3|blake3|sm3|whirlpool)(sums?)?(\.txt)?$`)
)

// IsLog reports whether a file has .log in its name, rotated or not.
func IsLog(path string) bool { return logName.MatchString(filepath.Base(path)) }

// IsCompanion reports whether a file of this name would be taken for a sidecar or a signature.
func IsCompanion(path string) bool {
	_, form := companionOf(path)
	return form.isCertain
}

// IsTelling reports whether, in a folder, this name makes a file a record or a list.
func IsTelling(path string) bool { return isRecord(path) || listName.MatchString(filepath.Base(path)) }

func isRecord(name string) bool     { return hasRecordExt(BeforeRotation(name)) }
func hasRecordExt(name string) bool { return hasExt(WithoutGzip(name), ".json", ".jsonl", ".ndjson") }

var documentName = regexp.MustCompile(`(?i)^(readme|licen[cs]e|notice)(\.txt)?$|\.(md|rst|html?|pdf|png|jpe?g|svg|pem|sh|ps1|py)$`)

// isDocument knows the files that people put beside records, and in which they may quote one to explain it.
func isDocument(name string) bool { return documentName.MatchString(name) }

func hasExt(name string, exts ...string) bool {
	ext := filepath.Ext(name)
	return slices.ContainsFunc(exts, func(e string) bool { return len(e) == len(ext) && strings.EqualFold(e, ext) })
}

func withoutExt(name string) string { return name[:len(name)-len(filepath.Ext(name))] }
