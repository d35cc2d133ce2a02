package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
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
		return hashFailure("%s", cause)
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
		"the hash from %s matches, but it is %s, which conform does not accept as proof: ask for SHA-256 (shasum -a 256, or certutil -hashfile FILE SHA256)", c.Source, cmp.Or(c.other, c.Algorithm()))}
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
		return message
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

func (a *Audit) explainUnlisted(r *Result) string {
	lists := strings.Join(a.Sums, " or ")
	if r.Signer != nil || r.HashHeld {
		return "the record is sound, but " + lists + " does not list it, so it may have been added since the list was made"
	}
	return "the record is well formed, but nothing shows that it is unchanged: " + lists + " does not list it"
}

// advise gives the way out of a failure that may come from how the file was read.
func (a *Audit) advise(rec *record, r *Result, integrity Failure) {
	mayBeLines := rec.line == 0 && archive.LayoutOf(rec.file.Path) == archive.Unknown && bytes.Contains(rec.data, []byte("\n"))
	if mayBeLines && (r.Rule == "A1" || r.Rule == "A4" || r.Rule == "A5") {
		r.Hint = HintLines
	}
	wrapper := rec.wrapper
	if wrapper == nil && (r.Rule == "A1" || r.Rule == "A2") && integrity.Code != wrongHash && integrity.Code != Signature {
		wrapper = rec.data
	}
	recordAt, hashAt := mcpPointers(wrapper)
	if recordAt != "" && (recordAt != a.RecordAt || r.Code == NoHash && hashAt != "" && !slices.Contains(a.HashAt, hashAt)) {
		if r.Hint = "for beam_mcp's answers, give --record-at " + recordAt; hashAt != "" {
			r.Hint += " --hash-at " + hashAt
		}
	}
	if rec.wrapper == nil && (recordAt != "" || !rec.file.IsAlone && wrapsRecord(wrapper)) { // which is no fault of the record's
		r.Info, r.judged = verifier.Info{}, false
		r.Failure = Failure{Code: Unreadable, Message: archive.ErrWrapped.Error(), Hint: cmp.Or(r.Hint, HintRecordAt)}
	}
}

// wrapsRecord reports whether data is JSON that has a record in it, and is none itself.
func wrapsRecord(data []byte) bool {
	text, _, _ := files.Text(data)
	has := func(pointer string) bool { return jsontree.At(text, pointer) != nil }
	return len(text) > 0 && checkJSON(text) == nil && archive.HasRecord(text) && !has("/classes") && !has("/nodes")
}
