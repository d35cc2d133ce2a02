package history

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/outline"
)

// A Paper is what a history needs of the working paper of an earlier one.
type Paper struct {
	Verdict, Date, EvidenceDigest string

	// Finish counts the paper's records that are there now. Of the others, it counts those that lie outside the period.
	Unchanged, GoneOutside, RewrittenOutside int

	seriesBy string
	names    outline.Table[string]
	series   map[string][]*listed
}

// A listed is a record that a paper lists.
type listed struct {
	window
	digest digest
	series int32
}

// A ListedRecord is how a working paper lists a record.
type ListedRecord struct {
	Series string    `json:"series"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	Digest string    `json:"digest"`
	Path   string    `json:"path"`
}

// readPaper refuses any paper against which a history could pass for want of something to compare.
func (h *History) readPaper(fsys fs.FS) (*Paper, error) {
	p := &Paper{series: map[string][]*listed{}}
	var file struct {
		Format         int    `json:"format"`
		Verdict        string `json:"verdict"`
		Date           string `json:"date"`
		EvidenceDigest string `json:"evidence_digest"`
		Options        struct {
			outline.Windows
			SeriesBy string `json:"series"`
		} `json:"options"`
		Findings ignored     `json:"findings"`
		Records  paperReader `json:"records"`
	}
	file.Records.paper = p
	f, err := fsys.Open(h.Previous)
	if err == nil {
		defer f.Close()
		err = json.UnmarshalRead(files.TextReader(f), &file)
	}
	_, isNoJSON := errors.AsType[*jsontext.SyntacticError](err)
	_, isOtherJSON := errors.AsType[*json.SemanticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it is empty, or was cut short")
	case (isNoJSON || isOtherJSON || err == nil) && !file.Findings.isThere:
		err = errors.New("it is not the JSON report of a history")
	case err != nil:
	case file.Format != 1:
		err = fmt.Errorf("it is of format %d, and this version of conform reads format 1", file.Format)
	case file.Verdict == "":
		err = errors.New("it is a report of conform 0.2.0, which lists no records; run this version on the earlier delivery, and give the JSON of that")
	case file.Verdict != "passed" && file.Verdict != "failed":
		err = errors.New("its history was incomplete, so it may lack records; mend what could not be checked, and make the paper again")
	case len(p.series) == 0:
		err = errors.New("it lists no record that passed and was set in time")
	case file.Options.Windows != h.Windows:
		err = fmt.Errorf("it read windows from %s, and this history reads them from %s; read them in the same way", file.Options.Windows, h.Windows)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as an earlier paper: %w", files.Name(h.Previous), files.Cause(err))
	}
	p.Verdict, p.Date, p.EvidenceDigest, p.seriesBy = file.Verdict, file.Date, file.EvidenceDigest, file.Options.SeriesBy
	return p, nil
}

// An ignored is a member whose value does not matter.
type ignored struct{ isThere bool }

func (i *ignored) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	i.isThere = true
	return d.SkipValue()
}

// A paperReader reads the array of records one at a time, since there may be millions.
type paperReader struct{ paper *Paper }

func (r *paperReader) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if token, err := d.ReadToken(); err != nil || token.Kind() != '[' {
		return cmp.Or(err, errors.New("the records are not a list"))
	}
	var record ListedRecord
	for d.PeekKind() != ']' {
		record = ListedRecord{}
		if err := json.UnmarshalDecode(d, &record); err != nil {
			return err
		}
		l := &listed{window: window{instantOf(record.Start), instantOf(record.End)}, series: r.paper.names.Number(record.Series)}
		sum, err := hex.AppendDecode(l.digest[:0], []byte(record.Digest))
		if err != nil || len(sum) != len(l.digest) || record.End.IsZero() || record.End.Before(record.Start) {
			return errors.New("a record lacks its window or its digest")
		}
		r.paper.series[record.Series] = append(r.paper.series[record.Series], l)
	}
	_, err := d.ReadToken()
	return err
}
