package browser

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/outline"
)

const (
	useTheCommand = "The conform command can check it."
	leaveItOut    = "name the file under “More options” to leave it out."
	tooLarge      = "Part of the evidence is too large for this page. " + useTheCommand
	noControl     = "Part of the evidence needs a setting that this page does not have. " + useTheCommand
	severalInOne  = "Records of several systems may have been read as one series. Check each system’s records on their own."
	noHistory     = "No record states a time that this page can read, so each was checked alone. Missing days would not show."
	noRecord      = "Under “Evidence”, add the records themselves (.json or .jsonl files), or the folder, zip or tar that holds them, and remove what holds none."
)

// waysOut puts the command's hints in terms of the page's controls. A hint that
// is not here is about a flag that has no control.
var waysOut = map[string]string{
	audit.HintKey: "The records are signed. Add the signer’s public key under “Keys that you trust”, and check again. " +
		"To go on without it, tick “Do not check signatures” under “More options”.",
	audit.HintNoHash: "Ask the sender for the hashes, and add them under “Evidence”, or paste one under “Hash”. " +
		"To go on without them, tick “Let records with no hash pass” under “More options”.",
	audit.HintExclude:   "Ask the sender for a plain copy of what could not be read, or " + leaveItOut,
	audit.HintSums:      "A list of hashes names no files. Ask the sender for one that does, or " + leaveItOut,
	audit.HintGraphs:    "Several graphs could belong to one record. Name the wrong ones under “More options” to leave them out.",
	audit.HintRecordAt:  "A record is wrapped in other JSON, which only the conform command unwraps. Ask for the record alone, or " + leaveItOut,
	audit.HintLines:     "If the file has a record on each line, give a copy of it a name that ends in .jsonl.",
	audit.HintMaxBytes:  tooLarge,
	audit.HintMaxMemory: tooLarge,
	history.HintFolders: severalInOne,
	history.HintHosts:   severalInOne,
	history.HintPeriod:  "If this delivery is not meant to repeat last year’s, give its “First day” and “Last day”.",
}

// controls names the control of each option that a history can refuse.
var controls = map[string]string{"from": "First day", "to": "Last day", "expect": "Expected servers"}

// advice says what to do about an audit that did not pass.
func advice(s *audit.Summary, moreHints ...string) (lines []string) {
	if s.Shortfall() != "" {
		lines = append(lines, noRecord)
	}
	for _, hint := range slices.Concat(s.Hints(), moreHints) {
		if line := cmp.Or(waysOut[hint], noControl); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Explain words an error of Check or Show for the page.
func Explain(err error) string {
	message := strings.TrimSuffix(display.Lines(err.Error()), ".") + "."
	if wrong, ok := errors.AsType[*outline.OptionError](err); ok {
		return "“" + controls[wrong.Option] + "”: " + message
	}
	if _, ok := errors.AsType[*budget.Error](err); ok {
		return message + "\n" + useTheCommand
	}
	return message
}
