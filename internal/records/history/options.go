package history

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/internal/records/outline"
)

// Options are what `conform history` adds to `conform verify`, as they were typed.
// An empty one has its default.
type Options struct {
	outline.Windows
	SeriesBy    string   // ByServer, ByFolder, ByNothing, or a JSON pointer into the window
	From, To    string   // the period that should be covered
	Slack       string   // a duration
	Expect      []string // the series that must be there
	Previous    string   // the path of an earlier working paper
	FailOnDrift bool

	Keyring *keyring.Keyring // the audit's, if it has one
	Now     time.Time        // no window may end later
}

// The values of Options.SeriesBy that are not pointers.
const (
	ByServer  = "server"
	ByFolder  = "folder"
	ByNothing = "none"
)

// readOptions fills in the defaults and reads the values, or returns an *outline.OptionError.
func (h *History) readOptions() (err error) {
	refuse := func(option, problem string) error { return &outline.OptionError{Option: option, Problem: problem} }
	if h.Windows, err = h.Windows.Checked(); err != nil {
		return err
	}
	h.SeriesBy, h.Slack = cmp.Or(h.SeriesBy, ByServer), cmp.Or(h.Slack, "1s")
	h.Expect = slices.Compact(slices.Sorted(slices.Values(h.Expect)))
	if !slices.Contains([]string{ByServer, ByFolder, ByNothing}, h.SeriesBy) && !jsontext.Pointer(h.SeriesBy).IsValid() {
		return refuse("series", "series are kept apart by server, folder, none, or a JSON pointer into the window, such as /host")
	}
	if h.SeriesBy == ByNothing && h.Expect != nil {
		return refuse("expect", "series that are not kept apart have no names to expect")
	}
	if h.slack, err = time.ParseDuration(h.Slack); err != nil || h.slack < 0 {
		return refuse("slack", "the slack is a duration that is not negative, such as 0, 90s or 24h")
	}
	if h.Start, err = h.parseBound(h.From, 0); err != nil {
		return refuse("from", fmt.Sprintf("the period cannot start at %q: %v", h.From, err))
	}
	if h.End, err = h.parseBound(h.To, 1); err != nil {
		return refuse("to", fmt.Sprintf("the period cannot end at %q: %v", h.To, err))
	}
	if h.Start != nil && h.End != nil && !h.Start.Before(*h.End) {
		return refuse("to", "the period must start before it ends")
	}
	return nil
}

var (
	integer = regexp.MustCompile(`^-?[0-9]+$`)
	dayOnly = regexp.MustCompile(`^[0-9-]*$`)
)

// parseBound reads one end of the period, if it was given. It is a time, in either
// spelling that the windows may have, or a day in UTC, to which it adds some days.
func (h *History) parseBound(text string, days int) (_ *time.Time, err error) {
	var t time.Time
	switch {
	case text == "":
		return nil, nil
	case h.Unix != "" && integer.MatchString(text):
		t, err = outline.ParseUnix(text, h.Unix)
	case dayOnly.MatchString(text):
		if t, err = time.Parse(time.DateOnly, text); err != nil {
			return nil, errors.New("that is not a day that exists, such as 2026-01-31")
		}
		t = t.AddDate(0, 0, days)
	default:
		t, err = outline.ParseTime(text)
	}
	return new(t.UTC()), cmp.Or(err, outline.CheckYear(t.Unix()))
}

// inPeriod reports whether any of w is within the period, by more than the slack if it starts before.
func (h *History) inPeriod(w window) bool {
	start, end := w.start.time(), w.end.time()
	return (h.Start == nil || !start.Before(*h.Start) || end.Sub(*h.Start) > h.slack) && (h.End == nil || start.Before(*h.End))
}
