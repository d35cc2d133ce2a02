package audit

import (
	"bytes"
	"fmt"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

func recordMismatch(rec *record, info verifier.Info, c claim) Failure {
	if line := c.list.lineOf(rec.data); line > 0 {
		return hashFailure("it has the hash on line %d of %s, not the one on line %d: records were lost, added, repeated or reordered", line, c.File, c.Line)
	}
	actual := archive.HashOf(c.Algorithm(), rec.data)
	if actual == "" {
		return weakHash(c)
	}
	if rec.ofFile {
		return hashFailure("the hash from %s is that of the whole file as stored, but a bare hash covers a record; "+
			"to cover the file, give the line that sha256sum prints, with the file's name, in a sidecar or to --sums", c.Source)
	}
	if cause := nearMiss(rec.data, "hash", c.Matches); cause != "" {
		return hashFailure("%s%s", cause, linesHint(rec))
	}
	if c.list != nil && info.Algorithm != "" && c.Algorithm() != info.Algorithm {
		return hashFailure("the hash from %s has the length of %s (%d digits), but this record is hashed with %s, which gives %s",
			c.Source, c.Algorithm(), len(c.Hash), info.Algorithm, info.Hash)
	}
	return hashFailure("these are not the bytes that were hashed: their %s is %s, but %s has %s", c.Algorithm(), actual, c.Source, c.Hash)
}

func weakHash(c claim) Failure {
	return hashFailure("the hash from %s has the length of %s (%d digits), but only sha256, sha384 and sha512 are checked", c.Source, c.Algorithm(), len(c.Hash))
}

func fileMismatch(s *archive.Stored, c claim, actual archive.Hash) Failure {
	if actual == "" {
		return weakHash(c)
	}
	if s.Gzip && !c.unzipped {
		if unzipped, _ := digest(c.Algorithm(), s.Content()); unzipped == c.Hash {
			return hashFailure("the hash from %s is that of the decompressed content, but a hash that names a file covers it as stored", c.Source)
		}
	}
	if cause := fileNearMiss(s, c); cause != "" {
		return hashFailure("the file as a whole fails: %s", cause)
	}
	return hashFailure("the file as a whole is not the one that was hashed, so nothing in it is proven: its %s is %s, but %s has %s", c.Algorithm(), actual, c.Source, c.Hash)
}

// explainRefusal says what is wrong with the content, and whose doing that is.
func explainRefusal(rec *record, r *Result, broken *verifier.Error, integrity Failure) string {
	message := broken.Message
	switch {
	case archive.IsGzip(rec.data):
		message = "it is gzip data, which is decompressed only once, and only under a name that ends in .gz"
	case broken.Pointer != "":
		message += fmt.Sprintf(" (at byte %d, %s)", broken.Offset, display.Clip(broken.Pointer, 200))
	case broken.Offset > 0:
		message += fmt.Sprintf(" (at byte %d)", broken.Offset)
	}
	proof := "hashed"
	switch {
	case !integrity.OK():
		return message + "; " + integrity.Message
	case !r.HashHeld && r.Signer == nil:
		return message + linesHint(rec)
	case !r.HashHeld:
		proof = "signed"
	}
	switch {
	case broken.Rule != "A1" && broken.Rule != "A2":
	case archive.LayoutOf(rec.file.Path) == archive.Unknown && !rec.file.Stream:
		return fmt.Sprintf("%s; these are the bytes that were %s, so either their writer was wrong, or the file is no record and should not be listed as one", message, proof)
	case broken.Rule == "A2":
		return fmt.Sprintf("%s; these are the bytes that were %s, so either a newer conform is needed, or their writer was wrong", message, proof)
	}
	return fmt.Sprintf("%s; these are the bytes that were %s, and their writer was wrong", message, proof)
}

func (a *Audit) explainNoHash() string {
	const want = "the record is well formed, but nothing shows that it is unchanged: "
	if a.Sums != "" {
		return want + a.list.Path + " does not list it"
	}
	return want + "it has no sidecar; give --hash, --sums or --key, or --no-hash for the other checks alone"
}

// manyLinesHint is for several lines that are not JSON together, nor plainly JSON Lines.
func manyLinesHint(rec *record, broken *verifier.Error) string {
	if broken.Rule == "A1" && rec.line == 0 && archive.LayoutOf(rec.file.Path) == archive.Unknown && bytes.Contains(bytes.TrimSpace(rec.data), []byte("\n")) {
		return " (it was read as one record; if this is JSON Lines, add --lines)"
	}
	return ""
}

// linesHint is for a single line, which content cannot decide.
func linesHint(rec *record) string {
	if rec.line == 0 && archive.LayoutOf(rec.file.Path) == archive.Unknown && len(rec.data) > 0 && bytes.IndexByte(rec.data, '\n') == len(rec.data)-1 {
		return " (if this is JSON Lines with one line, add --lines)"
	}
	return ""
}
