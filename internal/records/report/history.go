package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
)

// A historyFormat is given each result that did not pass, and at last the history.
type historyFormat interface {
	addFailure(*audit.Result) error
	finish(*outcome) error
}

type historyReport struct {
	format  historyFormat
	outcome outcome
}

// NewHistory starts a report that adds each result to h, and then writes h in
// one of the Formats.
func NewHistory(w io.Writer, format string, a *audit.Audit, h *history.History, colour bool) Report {
	r := &historyReport{outcome: outcome{History: h, audit: a}}
	switch format {
	case "json":
		r.format = &historyJSON{w: w}
	case "junit":
		r.format = newHistoryJUnit(w)
	case "html":
		r.format = &historyHTML{w: w}
	case "csv":
		r.format = newHistoryCSV(w)
	default:
		r.format = &historyText{textReport{w: w, audit: a, colour: colour}}
	}
	return r
}

func (r *historyReport) Add(result *audit.Result) error {
	r.outcome.Add(result)
	if result.OK() {
		return nil
	}
	return r.format.addFailure(result)
}

func (r *historyReport) Finish(s *audit.Summary) error {
	r.outcome.History.Finish()
	r.outcome.summary = s
	return r.format.finish(&r.outcome)
}

// Brief takes the place of the function of that name.
func (r *historyReport) Brief(w io.Writer, s *audit.Summary) {
	briefPassedOver(w, s)
	for _, caveat := range r.outcome.caveats() {
		fmt.Fprintln(w, display.Text(caveat))
	}
	word, counts := r.outcome.verdict()
	fmt.Fprintf(w, "%s: %s\n", word, counts)
}

// An outcome is a finished history, and the audit that it came from.
type outcome struct {
	*history.History
	audit   *audit.Audit
	summary *audit.Summary
}

// shortfall says what kept the job as a whole from being done, or returns "".
func (o *outcome) shortfall() string {
	if shortfall := o.summary.Shortfall(); shortfall != "" {
		return shortfall
	}
	return o.Shortfall()
}

func (o *outcome) caveats() []string { return append(o.summary.Caveats(), o.Caveats()...) }

// verdict returns the outcome in a word, and the counts behind it.
func (o *outcome) verdict() (word, counts string) {
	word, counts = verdict(o.summary)
	var found []string
	for _, kind := range history.Kinds {
		if n := o.Counts[kind]; n > 0 && kind.Fails() {
			found = append(found, countOf(n, kind))
		}
	}
	if o.FailOnDrift && o.Drifting() > 0 {
		found = append(found, display.Count(o.Drifting(), "drifting edge"))
	}
	switch {
	case len(found) > 0:
		counts += "; " + strings.Join(found, ", ")
	case len(o.Series) > 0:
		counts += "; no gap, overlap, duplicate or conflict"
	}
	switch {
	case !o.summary.Complete() || o.Shortfall() != "":
		word = "INCOMPLETE"
	case o.Failed():
		word = "FAILED"
	}
	return word, counts
}

func countOf(n int, kind history.Kind) string {
	if kind == history.Unplaced {
		return fmt.Sprint(n, " unplaced")
	}
	return display.Count(n, string(kind))
}

// inputs says what was checked, and how it was set in time.
func (o *outcome) inputs() []fact {
	facts := inputs(o.audit)
	spelling := map[string]string{"": "RFC 3339", "s": "Unix seconds", "ms": "Unix milliseconds"}[o.Unix]
	facts = append(facts, fact{"windows", fmt.Sprintf("%s to %s, as %s", o.StartAt, o.EndAt, spelling)}, fact{"slack", o.Slack.String()})
	if o.SeriesBy != "" {
		facts = append(facts, fact{"series", o.SeriesBy})
	}
	if o.From != nil {
		facts = append(facts, fact{"from", history.FormatTime(*o.From)})
	}
	if o.To != nil {
		facts = append(facts, fact{"to", history.FormatTime(*o.To)})
	}
	return facts
}

// title names a series for people.
func (o *outcome) title(s *history.Series) string {
	if o.SeriesBy == "" {
		return "All records"
	}
	return "Series " + s.Name
}

// extent says how many records a series has, and from when to when.
func extent(s *history.Series) string {
	return fmt.Sprintf("%s, %s to %s", display.Count(s.Len(), "record"), history.FormatTime(s.Start), history.FormatTime(s.End))
}

// classWords are the classes of edges, for people.
var classWords = map[string]string{
	history.Undeclared: "undeclared", history.ChangedSign: "changed sign", history.NeverObserved: "never observed",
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
