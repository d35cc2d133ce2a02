package archive

import (
	"path/filepath"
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
	switch name = WithoutGzip(name); {
	case hasExt(name, ".json"):
		return Single
	case hasExt(name, ".jsonl", ".ndjson"):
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

func isRecord(name string) bool    { return LayoutOf(name) != Unknown }
func isSidecar(name string) bool   { return hasExt(name, ".sha256", ".sha384", ".sha512") }
func isSignature(name string) bool { return hasExt(name, ".sig") }

// IsCompanion reports whether a file of this name is taken for a sidecar or a signature.
func IsCompanion(name string) bool { return isSidecar(name) || isSignature(name) }

// Chosen reports whether a walk would read a file of this name.
func Chosen(name string) bool { return isRecord(name) || IsCompanion(name) }

func hasExt(name string, exts ...string) bool {
	ext := filepath.Ext(name)
	return slices.ContainsFunc(exts, func(e string) bool { return len(e) == len(ext) && strings.EqualFold(e, ext) })
}

func withoutExt(name string) string { return name[:len(name)-len(filepath.Ext(name))] }

// shortStem returns "r" for "r.json.gz", and any name but a record's unchanged.
func shortStem(name string) string {
	if isRecord(name) {
		return withoutExt(WithoutGzip(name))
	}
	return name
}

// Owns reports whether a sidecar or signature file is named after the file
// name: r.json.gz owns r.json.gz.sha256, r.json.sha256 and r.sha256.
func Owns(name, companion string) bool {
	stem := withoutExt(companion)
	return stem == name || isRecord(name) && (stem == WithoutGzip(name) || stem == shortStem(name))
}
