package result

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
)

// Load reads a saved report. It ignores members that it does not know, and
// refuses a report whose verdict or summary contradicts its results.
func Load(text []byte) (*Report, error) {
	var head struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, fmt.Errorf("not a run report: %w", err)
	}
	if head.Format > Format {
		return nil, fmt.Errorf("the report has format %d, which is newer than this tool's %d", head.Format, Format)
	}
	r := new(Report)
	if err := json.Unmarshal(text, r); err != nil {
		return nil, fmt.Errorf("not a run report: %w", err)
	}
	if r.Format < 1 || r.Results == nil || !slices.Contains([]Verdict{Conformant, Partial, Failing, Incomplete}, r.Verdict) {
		return nil, errors.New(`not a run report: save one with "conform run --format json"`)
	}
	var counted Summary
	for _, result := range r.Results {
		counted.Add(result.Status)
	}
	if counted != r.Summary || counted.Judged()+counted.Skipped != len(r.Results) {
		return nil, errors.New("the report's summary does not count its results")
	}
	if r.Complete && (len(r.Results) != r.Suite.Cases || len(r.Filters) > 0 || !r.Suite.Embedded) {
		return nil, errors.New("the report says that it is complete, but does not hold the whole embedded suite")
	}
	if verdict, _ := r.Conclude(); r.Verdict != verdict && r.Verdict != Incomplete {
		return nil, fmt.Errorf("the report's verdict is %q, but its results give %q", r.Verdict, verdict)
	}
	return r, nil
}
