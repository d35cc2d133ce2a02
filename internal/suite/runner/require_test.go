package runner

import (
	"testing"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
)

func TestRequire(t *testing.T) {
	for _, tt := range []struct {
		why, require string
		skip         []string
		verdict      result.Verdict
		problems     []string
	}{
		{"claimed and judged", "encode_value, float", nil, result.Partial, nil},
		{"not claimed", "atom", nil, result.Failing, []string{"not claimed by the target: atom"}},
		{"a digest need only be claimed", "sha384", nil, result.Partial, nil},
		{"claimed, but without a case", "diff", nil, result.Failing, []string{"judged by no case of this run: diff"}},
		{"--skip must not hide a required case", "encode_value", []string{"plain"}, result.Failing, []string{"left out by --skip: 1 case"}},
		{"but may hide others", "float", []string{"plain"}, result.Partial, nil},
	} {
		t.Run(tt.why, func(t *testing.T) {
			config := configFor(t, "plain")
			config.Corpus.Cases = append(config.Corpus.Cases, caseNamed("with-float", protocol.Float))
			config.Target = config.Target.Claiming(protocol.Abilities{Ops: []string{protocol.EncodeValue, protocol.Diff}, Features: []string{protocol.Float}})
			config.Filter.Skip = tt.skip
			var err error
			if config.Required, err = ParseRequired([]string{tt.require}); err != nil {
				t.Fatal(err)
			}
			expect(t, run(t, config), tt.verdict, tt.problems...)
		})
	}
}
