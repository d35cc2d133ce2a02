package history

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// An instant is a time in the years 0000 to 9999. It is half the size of a
// time.Time, and has no pointer.
type instant struct{ day, second, nanosecond int32 }

const secondsInDay = 24 * 60 * 60

func instantOf(t time.Time) instant {
	seconds := t.Unix() - firstSecond
	return instant{int32(seconds / secondsInDay), int32(seconds % secondsInDay), int32(t.Nanosecond())}
}

func (i instant) unix() int64 { return firstSecond + int64(i.day)*secondsInDay + int64(i.second) }

func (i instant) time() time.Time { return time.Unix(i.unix(), int64(i.nanosecond)).UTC() }

func (i instant) String() string { return FormatTime(i.time()) }

func (i instant) compare(j instant) int {
	return cmp.Or(cmp.Compare(i.unix(), j.unix()), cmp.Compare(i.nanosecond, j.nanosecond))
}

// since returns how much later i is than j. Past 292 years, it is the longest Duration.
func (i instant) since(j instant) time.Duration { return i.time().Sub(j.time()) }

func earlier(i, j instant) instant {
	if j.compare(i) < 0 {
		return j
	}
	return i
}

func later(i, j instant) instant {
	if j.compare(i) > 0 {
		return j
	}
	return i
}

// A window is a stretch of time. Its end is never before its start.
type window struct{ start, end instant }

func (w window) compare(v window) int { return cmp.Or(w.start.compare(v.start), w.end.compare(v.end)) }

func (w window) String() string { return w.start.String() + " to " + w.end.String() }

// length spells out how long w is, as in "7 days 1.5 seconds".
func (w window) length() string {
	seconds, nanoseconds := w.end.unix()-w.start.unix(), w.end.nanosecond-w.start.nanosecond
	if nanoseconds < 0 {
		seconds, nanoseconds = seconds-1, nanoseconds+1e9
	}
	var parts []string
	for _, unit := range []struct {
		name    string
		seconds int64
	}{{"day", secondsInDay}, {"hour", 3600}, {"minute", 60}} {
		if n := seconds / unit.seconds; n > 0 {
			parts, seconds = append(parts, display.Count(n, unit.name)), seconds%unit.seconds
		}
	}
	switch {
	case nanoseconds > 0:
		parts = append(parts, strings.TrimRight(fmt.Sprintf("%d.%09d", seconds, nanoseconds), "0")+" seconds")
	case seconds > 0 || parts == nil:
		parts = append(parts, display.Count(seconds, "second"))
	}
	return strings.Join(parts, " ")
}

// FormatTime writes t as every report does: as RFC 3339, in UTC.
func FormatTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// windowOf reads the start and the end from the JSON text of a window.
func (o *Options) windowOf(text []byte) (window, error) {
	start, err := o.timeAt(text, o.StartAt, "--start-at")
	if err != nil {
		return window{}, err
	}
	end, err := o.timeAt(text, o.EndAt, "--end-at")
	if err != nil {
		return window{}, err
	}
	w := window{instantOf(start), instantOf(end)}
	if end.Before(start) {
		return window{}, fmt.Errorf("its window ends before it starts: %s", w)
	}
	return w, nil
}

func (o *Options) timeAt(text []byte, pointer, flag string) (time.Time, error) {
	value, err := valueAt(text, pointer, flag)
	if err != nil {
		return time.Time{}, err
	}
	t, err := o.timeOf(value)
	if err != nil {
		return t, fmt.Errorf("%s in its window is %s: %w", pointer, display.Clip(string(value), 60), err)
	}
	return t, nil
}

func (o *Options) timeOf(value jsontext.Value) (time.Time, error) {
	isNumber := value.Kind() == '0'
	switch {
	case o.Unix != "" && isNumber:
		return parseUnix(string(value), o.Unix)
	case o.Unix != "":
		return time.Time{}, errors.New("under --unix, a time is an integer")
	case isNumber:
		return time.Time{}, errors.New("to read integers as times, give --unix s or --unix ms")
	case value.Kind() == '"':
		return parseRFC3339(jsontree.Unquote(value))
	}
	return time.Time{}, errNotRFC3339
}

// valueAt follows a JSON pointer from the window. A pointer that leads nowhere
// from there may start at the record instead, as /window/host does.
func valueAt(text []byte, pointer, flag string) (jsontext.Value, error) {
	value := jsontree.At(text, pointer)
	if rest, fromRecord := strings.CutPrefix(pointer, "/window/"); value == nil && fromRecord {
		value = jsontree.At(text, "/"+rest)
	}
	if value != nil {
		return value, nil
	}
	tree, _ := jsontree.Parse(text) // the window of a record that failed may be anything
	members, _ := tree.(jsontree.Object)
	if len(members) == 0 {
		return nil, fmt.Errorf("its window is empty, so it has no %s", pointer)
	}
	var names []string
	for _, m := range members {
		names = append(names, string(jsontext.Pointer("").AppendToken(m.Name)))
	}
	return nil, fmt.Errorf("its window has no %s (%s); it has %s", pointer, flag, display.Clip(strings.Join(names, ", "), 120))
}

var errNotRFC3339 = errors.New("that is not an RFC 3339 time with a zone, such as 2026-01-31T00:00:00Z")

// parseRFC3339 also takes the three spellings that the RFC allows and package
// time does not: small letters, a space for the T, and a leap second.
func parseRFC3339(text string) (time.Time, error) {
	const separator, second = len("2006-01-02"), len("2006-01-02T15:04:")
	text = strings.ToUpper(text)
	if len(text) < len("2006-01-02T15:04:05Z") {
		return time.Time{}, errNotRFC3339
	}
	if text[separator] == ' ' {
		text = text[:separator] + "T" + text[separator+1:]
	}
	leap := strings.HasPrefix(text[second-1:], ":60")
	if leap {
		text = text[:second] + "59" + text[second+2:]
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, errNotRFC3339
	}
	if leap { // all of it counts as the moment at which the next minute starts
		t = t.Truncate(time.Second).Add(time.Second)
	}
	return t, checkYear(t.Unix())
}

func parseUnix(digits, unit string) (time.Time, error) {
	n, _ := strconv.ParseInt(digits, 10, 64) // out of range, n is the nearest int64
	if unit == "ms" {
		t := time.UnixMilli(n)
		return t, checkYear(t.Unix())
	}
	if err := checkYear(n); err != nil {
		return time.Time{}, fmt.Errorf("%w; for milliseconds, give --unix ms", err)
	}
	return time.Unix(n, 0), nil
}

var (
	firstSecond = time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	lastSecond  = time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC).Unix()
)

// checkYear refuses a time that a report could not write as RFC 3339.
func checkYear(unixSeconds int64) error {
	if unixSeconds < firstSecond || unixSeconds > lastSecond {
		return errors.New("that is outside the years 0000 to 9999")
	}
	return nil
}

var integer = regexp.MustCompile(`^-?[0-9]+$`)

// ParseBound reads the value of --from, or of --to if isEnd. It is a time, in
// either spelling that the windows may have, or a day in UTC, which is then part
// of the period.
func (o *Options) ParseBound(text string, isEnd bool) (time.Time, error) {
	if o.Unix != "" && integer.MatchString(text) {
		return parseUnix(text, o.Unix)
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return parseRFC3339(text)
	}
	if isEnd {
		day = day.AddDate(0, 0, 1)
	}
	return day, checkYear(day.Unix())
}
