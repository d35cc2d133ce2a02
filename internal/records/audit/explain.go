package audit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

func recordMismatch(rec *record, info verifier.Info, c claim) Failure {
	if c.list != nil && len(c.list.entries) > 1 {
		if i := c.list.indexOf(rec, 0); i >= 0 {
			return hashFailure("it has the hash on line %d of %s, not the one on line %d: records were lost, added, repeated or reordered", c.list.entries[i].Line, c.File, c.Line)
		}
	}
	actual := archive.HashOf(c.Algorithm(), rec.data)
	if cause := nearMiss(rec.data, "hash", c.Matches); cause != "" {
		return hashFailure("%s%s", cause, linesHint(rec))
	}
	if c.bare && info.Algorithm != "" && c.Algorithm() != info.Algorithm {
		return hashFailure("the hash from %s has the length of %s (%d digits), but this record is hashed with %s, which gives %s",
			c.Source, c.Algorithm(), len(c.Hash), info.Algorithm, info.Hash)
	}
	return hashFailure("these are not the bytes that were hashed: their %s is %s, but %s has %s", c.Algorithm(), actual, c.Source, c.Hash)
}

// weakHash is the failure for an honest hash in an algorithm that proves nothing.
func weakHash(c claim) Failure {
	return Failure{Code: Unreadable, Message: fmt.Sprintf(
		"the hash from %s matches, but it is %s, which conform does not accept as proof: ask for SHA-256 (shasum -a 256, or certutil -hashfile FILE SHA256)", c.Source, c.Algorithm())}
}

func fileMismatch(s *archive.Stored, c claim, actual archive.Hash) Failure {
	if cause := fileNearMiss(s, "hash", c.Matches); cause != "" {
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
	if broken.Rule == "A5" && strings.Contains(broken.Message, "NFC") && looksLikeOTP(rec.data) {
		message += "; " + otpFault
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
	case archive.LayoutOf(rec.file.Path) == archive.Unknown && rec.file.Path != "-" && rec.wrapper == nil:
		return fmt.Sprintf("%s; these are the bytes that were %s, so either their writer was wrong, or the file is no record and should not be listed as one", message, proof)
	case broken.Rule == "A2":
		return fmt.Sprintf("%s; these are the bytes that were %s, so either a newer conform is needed, or their writer was wrong", message, proof)
	}
	return fmt.Sprintf("%s; these are the bytes that were %s, and their writer was wrong", message, proof)
}

const noHash = "the record is well formed, but nothing shows that it is unchanged: " +
	"it has no sidecar; give --hash, --sums or --key, or --no-hash for the other checks alone"

func (a *Audit) explainUnlisted(r *Result) string {
	if r.Signer != nil || r.HashHeld {
		return "the record is sound, but " + a.list.Path + " does not list it, so it may have been added since the list was made"
	}
	return "the record is well formed, but nothing shows that it is unchanged: " + a.list.Path + " does not list it"
}

// adviseOnWrapper gives the pointers for a failure that is an answer of beam_mcp's.
func (a *Audit) adviseOnWrapper(rec *record, r *Result) {
	held := rec.wrapper
	if held == nil && r.Rule == "A2" {
		held = rec.data
	}
	recordAt, hashAt := mcpPointers(held)
	if recordAt == "" || recordAt == a.RecordAt && (hashAt == "" || slices.Contains(a.HashAt, hashAt) || r.Code != NoHash) {
		return
	}
	flags := "--record-at " + recordAt
	if hashAt != "" && !a.FormOnly {
		flags += " --hash-at " + hashAt
	}
	r.Hint = "for beam_mcp's answers, give " + flags
	if rec.wrapper == nil {
		r.Info, r.judged = verifier.Info{}, false
		r.Failure = Failure{Code: Unreadable, Message: "it is an MCP answer that holds a record, and not a record itself: give " + flags}
	}
}

// nameForeignForm withdraws the refusal of what is honestly something else.
func nameForeignForm(rec *record, r *Result, integrity Failure) {
	if r.Rule != "A1" && r.Rule != "A2" || archive.StartsRecord(rec.data) || integrity.Code == wrongHash {
		return
	}
	if form := archive.ForeignForm(rec.data); form != nil {
		r.Info, r.judged, r.Failure = verifier.Info{}, false, Failure{Code: Unreadable, Message: form.Error()}
	}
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
