package report

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/result"
)

var profileLooks = map[result.ProfileStatus]look{
	result.ProfileEarned:        {"earned", "good"},
	result.ProfileKnownFailures: {"known failures", "warn"},
	result.ProfileFailed:        {"failed", "bad"},
	result.ProfileIncomplete:    {"incomplete", "plain"},
	result.ProfileUnclaimed:     {"not claimed", "plain"},
}

func profileLook(status result.ProfileStatus) look {
	if l, ok := profileLooks[status]; ok {
		return l
	}
	return look{"not run", "plain"}
}

// earnedText is empty for a run from before there were profiles.
func earnedText(r *result.Report) string {
	if r.Profiles == nil {
		return ""
	}
	return listOrNone(r.Profiles)
}

// shownStandings leaves out the profiles that nobody asked for and that the run
// did not set out to test.
func shownStandings(r *result.Report) []result.Standing {
	return slices.DeleteFunc(slices.Clone(r.Standings), func(s result.Standing) bool {
		untested := s.Status == result.ProfileUnclaimed && s.Summary.Judged() == 0 || len(r.Filters) > 0 && s.Status != result.ProfileEarned
		return untested && len(r.Requested) == 0
	})
}

// detailsOf lists what stands beside a profile's status.
func detailsOf(s result.Standing) (details []string) {
	if s.Reason != "" {
		details = append(details, s.Reason)
	}
	if s.Status == result.ProfileUnclaimed {
		return details
	}
	if len(s.Extensions) > 0 {
		details = append(details, "extensions: "+strings.Join(s.Extensions, ", "))
	}
	if len(s.Unclaimed) > 0 {
		details = append(details, "not claimed: "+strings.Join(s.Unclaimed, ", "))
	}
	for _, what := range s.NotJudged {
		details = append(details, "not judged: "+what)
	}
	return details
}

// A profileRow is one profile's standing in each of some runs.
type profileRow struct {
	Profile string             `json:"profile"`
	Runs    []*result.Standing `json:"runs"` // null where a run says nothing of it
}

func profileRows(runs []Saved) []profileRow {
	var rows []profileRow
	for _, p := range profile.All {
		rows = append(rows, profileRow{p.Name, make([]*result.Standing, len(runs))})
	}
	for i, r := range runs {
		for _, s := range r.AllStandings() {
			if at := slices.Index(profile.Names(profile.All), s.Name); at >= 0 {
				rows[at].Runs[i] = &s
			}
		}
	}
	return rows
}

// A profileCell is a place in the matrix of runs by profile.
type profileCell struct {
	look
	Details []string
}

// Cells returns the row as people see it.
func (row profileRow) Cells() (cells []profileCell) {
	for _, s := range row.Runs {
		if s == nil {
			s = &result.Standing{}
		}
		cell := profileCell{profileLook(s.Status), detailsOf(*s)}
		if s.Status == result.ProfileEarned && len(s.NotJudged) > 0 {
			cell.Word += ", not all judged"
		}
		cells = append(cells, cell)
	}
	return cells
}
