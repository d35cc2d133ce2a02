package report

import (
	"io"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render"
)

// schemas/history.schema.json describes the members of these.
type (
	jsonPaper struct {
		Format         int           `json:"format"`
		Verdict        string        `json:"verdict"`
		Conclusion     string        `json:"conclusion"`
		ToolVersion    string        `json:"tool_version"`
		Date           string        `json:"date"`
		Command        []string      `json:"command"`
		EvidenceDigest string        `json:"evidence_digest,omitzero"`
		Keys           []jsonKey     `json:"keys"`
		Options        jsonOptions   `json:"options"`
		Previous       *jsonPrevious `json:"previous,omitzero"`
		Basis          jsonBasis     `json:"basis"`
		Excluded       []string      `json:"excluded"`
		Waived         []string      `json:"waived"`
		PassedOver     []string      `json:"passed_over"`
		Caveats        []string      `json:"caveats"`

		Findings   render.Seq[*jsonFinding]          `json:"findings"`
		Edges      []jsonEdge                        `json:"edges"`
		Failed     *render.List                      `json:"failed,omitzero"`
		Incomplete string                            `json:"incomplete,omitzero"`
		Records    render.Seq[*history.ListedRecord] `json:"records"`
	}
	jsonKey struct {
		File        string          `json:"file"`
		Algorithm   string          `json:"algorithm"`
		Fingerprint string          `json:"fingerprint"`
		Records     int             `json:"records"`
		Limits      []keyring.Limit `json:"limits,omitzero"`
	}
	jsonOptions struct {
		outline.Windows
		Series      string   `json:"series"`
		Slack       string   `json:"slack"`
		From        string   `json:"from,omitzero"`
		To          string   `json:"to,omitzero"`
		Expect      []string `json:"expect,omitzero"`
		FailOnDrift bool     `json:"fail_on_drift,omitzero"`
	}
	jsonPrevious struct {
		File           string `json:"file"`
		Verdict        string `json:"verdict"`
		Date           string `json:"date"`
		EvidenceDigest string `json:"evidence_digest"`
		Unchanged      int    `json:"unchanged"`
	}
	jsonBasis struct {
		Hash         int `json:"hash"`
		Signature    int `json:"signature"`
		Rederivation int `json:"rederivation"`
	}
	jsonFinding struct {
		Kind    history.Kind    `json:"kind"`
		Series  string          `json:"series"`
		Paths   []string        `json:"paths"`
		Message string          `json:"message"`
		Fails   bool            `json:"fails"`
		Start   string          `json:"start,omitzero"`
		End     string          `json:"end,omitzero"`
		Added   []outline.Label `json:"added,omitzero"`
		Removed []outline.Label `json:"removed,omitzero"`
	}
	jsonEdge struct {
		Series string `json:"series"`
		outline.Label
		Class     string          `json:"class"`
		FirstSeen string          `json:"first_seen"`
		LastSeen  string          `json:"last_seen"`
		Records   int             `json:"records"`
		Trend     string          `json:"trend,omitzero"`
		Signs     []outline.Signs `json:"signs,omitzero"`
	}
)

// historyJSON writes the working paper.
type historyJSON struct {
	w      io.Writer
	failed render.List
}

func (j *historyJSON) addFailure(r *audit.Result) error { return j.failed.Add(jsonLineOf(r)) }

func (j *historyJSON) finish(h *History) error {
	defer j.failed.Close()
	s := h.summary
	paper := jsonPaper{
		Format: 1, Verdict: h.Verdict(), Conclusion: h.Sentence(), ToolVersion: release.Version, Date: h.date(),
		Command: h.audit.Command, EvidenceDigest: s.EvidenceDigest,
		Options:  jsonOptions{h.Windows, h.SeriesBy, h.Slack, h.From, h.To, h.Expect, h.FailOnDrift},
		Basis:    jsonBasis{s.ByHash, s.BySignature, s.Rederived},
		Excluded: s.Excluded, Waived: s.Waived, Caveats: h.caveats(),
		Findings: h.jsonFindings, Failed: &j.failed, Incomplete: h.shortfall(), Records: h.jsonRecords,
	}
	for _, key := range h.audit.Signers {
		paper.Keys = append(paper.Keys, jsonKey{key.File, key.Algorithm, key.Fingerprint, s.Signers[key], h.Keyring.Limits(key)})
	}
	if p := h.Paper; p != nil {
		paper.Previous = &jsonPrevious{h.Previous, p.Verdict, p.Date, p.EvidenceDigest, p.Unchanged}
	}
	for _, file := range s.PassedOver {
		paper.PassedOver = append(paper.PassedOver, file.Path)
	}
	for _, series := range h.Series {
		for _, e := range series.Edges {
			paper.Edges = append(paper.Edges, jsonEdge{
				series.Name, e.Label, e.Class, history.FormatTime(e.FirstSeen), history.FormatTime(e.LastSeen), e.Records, e.Trend, e.Signs,
			})
		}
	}
	return render.NewJSON(j.w).Write(&paper)
}

func (h *History) jsonFindings(yield func(*jsonFinding) bool) {
	for f := range h.Findings() {
		start, end := timesOf(f)
		if !yield(&jsonFinding{f.Kind, f.Series, f.Paths(), f.Message(), f.Kind.Fails(), start, end, f.Added, f.Removed}) {
			return
		}
	}
}

func (h *History) jsonRecords(yield func(*history.ListedRecord) bool) {
	var listed history.ListedRecord
	for _, s := range h.Series {
		for r := range s.Records() {
			listed = history.ListedRecord{Series: s.Name, Start: r.Start, End: r.End, Digest: r.Digest(), Path: r.Name()}
			if !yield(&listed) {
				return
			}
		}
	}
}

func timesOf(f history.Finding) (start, end string) {
	if !f.Kind.HasTime() {
		return "", ""
	}
	return history.FormatTime(f.Start), history.FormatTime(f.End)
}
