package browser

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/report"
	"github.com/conform/conform/internal/records/show"
	"github.com/conform/conform/verifier"
)

// maxRecords bounds the papers and the list of names, which the browser holds
// outside the budget of memory. A small zip can unpack to any number of records.
const maxRecords = 500_000

// An Outcome is what the page shows around a paper. Its texts are safe to show as text.
type Outcome struct {
	Command string   `json:"command"` // history or verify
	Verdict string   `json:"verdict"`
	Advice  []string `json:"advice"`
	Offers  []Offer  `json:"offers"`
	Records []string `json:"records"` // the names that Show takes

	NotPassed []string `json:"notPassed"` // those of them that failed, or could not be checked
}

// An Offer is a file of keys that came with the evidence.
type Offer struct {
	File string   `json:"file"`
	Keys []string `json:"keys"` // the scheme and the fingerprint of each
}

// Check does what the form asks for, and writes the paper as html, json and csv.
// That is a history, unless none was asked for and no record states a time.
func Check(ctx context.Context, host Host, form Form) (*Outcome, error) {
	r, err := form.read(host)
	if err != nil {
		return nil, err
	}
	options := r.audit
	options.Command = slices.Concat([]string{"conform", "history"}, r.args, r.historyArgs)
	r.history.Now = time.Now()
	h, err := history.Start(&options, r.history)
	if err != nil {
		return nil, err
	}
	var paper *report.History
	outcome, summary, err := run(ctx, host, options, func(a *audit.Audit, outputs []report.Output) []report.Report {
		paper = report.NewHistory(a, h, outputs...)
		return []report.Report{paper}
	})
	if err != nil {
		return nil, err
	}
	if r.historyArgs == nil && !h.Dated() && summary.Records > 0 {
		return r.verify(ctx, host)
	}
	outcome.Verdict, outcome.Advice = paper.Verdict(), advice(summary, h.Hints()...)
	return outcome, nil
}

func (r *request) verify(ctx context.Context, host Host) (*Outcome, error) {
	r.audit.Command = append([]string{"conform", "verify"}, r.args...)
	outcome, summary, err := run(ctx, host, r.audit, func(a *audit.Audit, outputs []report.Output) (reports []report.Report) {
		for _, output := range outputs {
			reports = append(reports, report.New(a, output))
		}
		return reports
	})
	if err != nil {
		return nil, err
	}
	outcome.Verdict, outcome.Advice = summary.Verdict(), advice(summary)
	if summary.Passed > 0 {
		outcome.Advice = append(outcome.Advice, noHistory)
	}
	return outcome, nil
}

// run makes one audit for all the formats, so that they cannot disagree.
func run(ctx context.Context, host Host, options audit.Options, start func(*audit.Audit, []report.Output) []report.Report) (*Outcome, *audit.Summary, error) {
	a, err := audit.New(options)
	if err != nil {
		return nil, nil, err
	}
	defer a.Close()
	var outputs []report.Output
	for _, format := range []string{"html", "json", "csv"} {
		w := create(host, format)
		defer w.Flush()
		outputs = append(outputs, report.Output{W: w, Format: format})
	}
	reports := start(a, outputs)
	outcome := &Outcome{Command: options.Command[1]}
	checked := 0
	summary, err := a.Run(ctx, func(result *audit.Result) (err error) {
		if checked++; checked > maxRecords {
			return fmt.Errorf("the evidence holds more than %s records, which is too much for this page. %s", display.Thousands(maxRecords), useTheCommand)
		}
		if checked%100 == 0 {
			host.Progress(checked)
		}
		if result.Kind == verifier.Diff {
			outcome.addRecord(result)
		}
		for _, r := range reports {
			err = cmp.Or(err, r.Add(result))
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	for _, r := range reports {
		err = cmp.Or(err, r.Finish(summary))
	}
	outcome.Offers = offers(summary.FoundKeys, a.Signers)
	return outcome, summary, err
}

func (o *Outcome) addRecord(r *audit.Result) {
	name := display.Exact(r.Name())
	o.Records = append(o.Records, name)
	if !r.OK() {
		o.NotPassed = append(o.NotPassed, name)
	}
}

// create gathers small writes, since each one is a call into the browser.
func create(host Host, format string) *bufio.Writer {
	return bufio.NewWriterSize(host.Create(format), 256<<10)
}

// offers lists the files that hold a key which is not trusted already. Each names all
// its keys, since the file is trusted as a whole.
func offers(found, trusted []*audit.Key) (list []Offer) {
	keys, isNew := map[string][]string{}, map[string]bool{}
	for _, key := range found {
		keys[key.File] = append(keys[key.File], key.Algorithm+", fingerprint "+key.Fingerprint)
		if !slices.ContainsFunc(trusted, func(t *audit.Key) bool { return t.Fingerprint == key.Fingerprint }) {
			isNew[key.File] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(isNew)) {
		list = append(list, Offer{display.Exact(file), keys[file]})
	}
	return list
}

// Show writes the page of one of an Outcome's records, as html.
func Show(ctx context.Context, host Host, form Form, name string) error {
	r, err := form.read(host)
	if err != nil {
		return err
	}
	// What vouches for a record may be anywhere in the delivery, and the paper has been through all of that.
	path, line := show.SplitLine(r.tree, display.Unspell(name))
	options := audit.Options{FS: r.tree, Paths: []string{path}, Exclude: r.audit.Exclude, MaxBytes: r.audit.MaxBytes, NoSignature: true}
	reader, err := show.NewReader(options, line)
	if err != nil {
		return err
	}
	defer reader.Close()
	w := create(host, "html")
	defer w.Flush()
	var refusal error
	err = reader.Each(ctx, func(record *show.Summary, err error) error {
		if record == nil {
			refusal = err // perhaps of another file's evidence
			return nil
		}
		record.Evidence = "This is what the record says. The paper says whether it passed."
		return cmp.Or(record.WriteHTML(w), io.EOF)
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(refusal, err)
}
