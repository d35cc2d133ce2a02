package history

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/outline"
)

// An instant is a time in the years 0000 to 9999. It is half the size of a
// time.Time, and has no pointer.
type instant struct{ day, second, nanosecond int32 }

const secondsInDay = 24 * 60 * 60

func instantOf(t time.Time) instant {
	seconds := t.Unix() - outline.FirstSecond
	return instant{int32(seconds / secondsInDay), int32(seconds % secondsInDay), int32(t.Nanosecond())}
}

func (i instant) unix() int64 {
	return outline.FirstSecond + int64(i.day)*secondsInDay + int64(i.second)
}

func (i instant) time() time.Time { return time.Unix(i.unix(), int64(i.nanosecond)).UTC() }

func (i instant) String() string { return Moment(i.time()) }

func (i instant) compare(j instant) int {
	return cmp.Or(cmp.Compare(i.unix(), j.unix()), cmp.Compare(i.nanosecond, j.nanosecond))
}

// since returns how much later i is than j. Past 292 years, it is the longest Duration.
func (i instant) since(j instant) time.Duration { return i.time().Sub(j.time()) }

// midnight returns the day that starts at i, if one does. Many days end at 23:59:59, so that counts.
func (i instant) midnight() (day int32, ok bool) {
	if i.second == secondsInDay-1 {
		return i.day + 1, true
	}
	return i.day, i.second == 0 && i.nanosecond == 0
}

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

// wholeDays returns the first and the last day of a window from one midnight to a later one.
func (w window) wholeDays() (first, last int32, ok bool) {
	first, startsAtMidnight := w.start.midnight()
	next, endsAtMidnight := w.end.midnight()
	return first, next - 1, startsAtMidnight && endsAtMidnight && first < next
}

// String names whole days as people do, with the last one included.
func (w window) String() string {
	first, last, ok := w.wholeDays()
	switch {
	case !ok:
		return FormatTime(w.start.time()) + " to " + FormatTime(w.end.time())
	case first == last:
		return instant{day: first}.String()
	}
	return instant{day: first}.String() + " to " + instant{day: last}.String()
}

// length spells out how long w is, as in "7 days 1.5 seconds".
func (w window) length() string {
	if first, last, ok := w.wholeDays(); ok {
		return display.Count(int(last-first+1), "day")
	}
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

// FormatTime writes t for programs: as RFC 3339, in UTC.
func FormatTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// Moment writes t for people, to whom the start of a day in UTC is just that day.
func Moment(t time.Time) string { return strings.TrimSuffix(FormatTime(t), "T00:00:00Z") }

// Period writes a stretch of time for people, to whom a year ends on 31 December.
func Period(start, end time.Time) string { return window{instantOf(start), instantOf(end)}.String() }
