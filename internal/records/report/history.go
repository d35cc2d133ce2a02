package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render"
)

// A historyWriter is given each result that did not pass, and at last the history.
type historyWriter interface {
	addFailure(*audit.Result) error
	finish(*History) error
}

var historyFormats = render.Formats[func(Output) historyWriter]{
	{Name: "text", Write: newHistoryText},
	{Name: "json", Write: func(o Output) historyWriter { return &historyJSON{w: o.W} }},
	{Name: "junit", Write: newHistoryJUnit},
	{Name: "html", Write: func(o Output) historyWriter { return &historyHTML{w: o.W} }},
	{Name: "csv", Write: newHistoryCSV},
}

// A History is the Report of a history, and of the audit that it came from.
type History struct {
	*history.History
	audit   *audit.Audit
	summary *audit.Summary
	writers []historyWriter
}

// NewHistory starts a report that adds each result to h, and then writes h to
// every output. It panics if a format is not one of Formats.
func NewHistory(a *audit.Audit, h *history.History, outputs ...Output) *History {
	r := &History{History: h, audit: a}
	for _, output := range outputs {
		format, err := historyFormats.Lookup(output.Format)
		if err != nil {
			panic(err)
		}
		r.writers = append(r.writers, format.Write(output))
	}
	return r
}

func (h *History) Add(r *audit.Result) error {
	h.History.Add(r)
	if r.OK() {
		return nil
	}
	return h.addFailure(r)
}

func (h *History) addFailure(r *audit.Result) (err error) {
	for _, w := range h.writers {
		err = errors.Join(err, w.addFailure(r))
	}
	return err
}

func (h *History) Finish(s *audit.Summary) (err error) {
	h.summary = s
	h.History.Finish(func(r *audit.Result, f audit.Failure) {
		s.Fail(r, f)
		err = cmp.Or(err, h.addFailure(r))
	})
	for _, w := range h.writers {
		err = cmp.Or(err, w.finish(h))
	}
	return err
}

// Brief takes the place of the function of that name.
func (h *History) Brief(w io.Writer, s *audit.Summary) {
	briefPassedOver(w, s)
	for _, caveat := range h.caveats() {
		fmt.Fprintln(w, display.Text(caveat))
	}
	word, counts := h.lastLine()
	fmt.Fprintf(w, "%s: %s\n", word, counts)
}

// Verdict is "passed", "failed" or "incomplete".
func (h *History) Verdict() string {
	switch {
	case !h.summary.Complete() || h.Shortfall() != "":
		return "incomplete"
	case h.Failed():
		return "failed"
	}
	return h.summary.Verdict()
}

// shortfall says what kept the job as a whole from being done, or returns "".
func (h *History) shortfall() string { return cmp.Or(h.summary.Shortfall(), h.Shortfall()) }

func (h *History) caveats() []string { return append(h.summary.Caveats(), h.Caveats()...) }

func (h *History) date() string { return h.Now.UTC().Format(time.DateOnly) }

// lastLine returns the outcome in a word, and the counts behind it.
func (h *History) lastLine() (word, counts string) {
	word, counts = verdict(h.summary)
	if h.Verdict() != "passed" {
		word = strings.ToUpper(h.Verdict())
	}
	var found []string
	for _, kind := range history.Kinds {
		if n := h.Counts[kind]; n > 0 && kind.Fails() {
			found = append(found, kindWords[kind].count.of(n))
		}
	}
	if h.FailOnDrift && h.Drifting() > 0 {
		found = append(found, display.Count(h.Drifting(), "drifting edge"))
	}
	switch {
	case len(found) > 0:
		counts += "; " + strings.Join(found, ", ")
	case len(h.Series) > 0 && h.summary.Complete():
		counts += "; no gap, overlap, duplicate or conflict"
	}
	counts += "; " + h.summary.Basis()
	if h.Paper != nil {
		counts += fmt.Sprintf("; %d as in the earlier paper", h.Paper.Unchanged)
	}
	return word, counts
}

// heading says which evidence and which command a report is about, so that someone else can repeat it.
func (h *History) heading() []fact {
	facts := []fact{{"tool", "conform " + release.Version}, {"date", h.date()}}
	if h.audit.Command != nil {
		facts = append(facts, fact{"command", display.ShellCommand(h.audit.Command)})
	}
	facts = append(facts, fact{"evidence digest", cmp.Or(h.summary.EvidenceDigest, "none, since not every file could be read")})
	for _, key := range h.audit.Signers {
		words := fmt.Sprintf("%s (%s, fingerprint %s) signed %s", key.File, key.Algorithm, key.Fingerprint, display.Count(h.summary.Signers[key], "record"))
		if limits := h.Keyring.Describe(key); limits != "" {
			words += ", and may sign " + limits
		}
		facts = append(facts, fact{"key", words})
	}
	if len(h.audit.Signers) == 0 && h.summary.Codes[audit.NoKey] > 0 {
		for _, key := range h.summary.FoundKeys {
			facts = append(facts, fact{"untrusted key", fmt.Sprintf("%s (%s, fingerprint %s) came with the delivery", key.File, key.Algorithm, key.Fingerprint)})
		}
	}
	for _, list := range h.audit.OwnLists {
		facts = append(facts, fact{"list", fmt.Sprintf("%s (sha256 %s)", list.Path, list.Hash)})
	}
	if p := h.Paper; p != nil {
		facts = append(facts, fact{"earlier paper", fmt.Sprintf("%s of %s, evidence digest %s", h.Previous, p.Date, p.EvidenceDigest)})
	}
	return facts
}

// title names a series for people.
func title(s *history.Series) string {
	if s.Name == "" {
		return "All records"
	}
	return "Series " + s.Name
}

// extent says how many records a series has, and from when to when.
func extent(s *history.Series) string {
	return display.Count(s.Len(), "record") + ", " + history.Period(s.Start, s.End)
}

// classWords are the classes of edges, for people.
var classWords = map[string]string{
	history.Undeclared: "undeclared", history.ChangedSign: "changed sign", history.NeverObserved: "never observed",
}

// edgeWords names an edge, and says which way its sign changed.
func edgeWords(e *history.Edge) string {
	words := e.String()
	for _, signs := range e.Signs {
		words += ", " + history.SignChange(signs.Declared, signs.Observed)
	}
	return words
}

// somePaths names the first n records of a finding, and counts the rest.
func somePaths(f history.Finding, n int) []string {
	paths := f.Paths()
	if len(paths) > n {
		return append(paths[:n:n], fmt.Sprintf("and %d more", len(paths)-n))
	}
	return paths
}

// pathsShown is how many of a finding's records the formats for people name.
const pathsShown = 10
