package outline

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// Windows says how the records' windows are written. The zero value is the usual way.
type Windows struct {
	StartAt string `json:"start_at"` // a JSON pointer into the window
	EndAt   string `json:"end_at"`
	Unix    string `json:"unix,omitzero"` // "s" or "ms" if times are integers; otherwise they are RFC 3339
}

// HintWindows is the way out if a window cannot be read, in words for the command.
const HintWindows = "if the windows are written another way, say how with --start-at, --end-at and --unix s or --unix ms"

// ErrNoMember is wrapped by the error for a pointer that leads nowhere in a window.
var ErrNoMember = errors.New("its window has no")

// Checked returns w with its defaults filled in, or an *OptionError.
func (w Windows) Checked() (Windows, error) {
	const noPointer = "%q is not a JSON pointer into the window, such as /period/start"
	w.StartAt, w.EndAt = cmp.Or(w.StartAt, "/started_at"), cmp.Or(w.EndAt, "/ended_at")
	switch {
	case !jsontext.Pointer(w.StartAt).IsValid():
		return w, &OptionError{"start-at", fmt.Sprintf(noPointer, w.StartAt)}
	case !jsontext.Pointer(w.EndAt).IsValid():
		return w, &OptionError{"end-at", fmt.Sprintf(noPointer, w.EndAt)}
	case w.Unix != "" && w.Unix != "s" && w.Unix != "ms":
		return w, &OptionError{"unix", "the unit is s or ms"}
	}
	return w, nil
}

func (w Windows) String() string {
	spelling := map[string]string{"": "RFC 3339", "s": "Unix seconds", "ms": "Unix milliseconds"}[w.Unix]
	return fmt.Sprintf("%s to %s, as %s", w.StartAt, w.EndAt, spelling)
}

// TimeAt reads the time at a pointer into the text of a window.
func (w Windows) TimeAt(window []byte, pointer string) (t time.Time, err error) {
	value, err := ValueAt(window, pointer)
	switch {
	case err != nil:
		return t, err
	case w.Unix != "":
		t, err = ParseUnix(string(value), w.Unix)
	case value.Kind() == '"':
		t, err = ParseTime(jsontree.Unquote(value))
	default:
		err = errNotRFC3339
	}
	if err != nil {
		return t, fmt.Errorf("%s in its window is %s: %w", pointer, display.Clip(string(value), 60), err)
	}
	return t, nil
}

// ValueAt follows a JSON pointer from the window. A pointer that leads nowhere
// from there may start at the record instead, as /window/host does.
func ValueAt(window []byte, pointer string) (jsontext.Value, error) {
	value := jsontree.At(window, pointer)
	if rest, fromRecord := strings.CutPrefix(pointer, "/window/"); value == nil && fromRecord {
		value = jsontree.At(window, "/"+rest)
	}
	if value != nil {
		return value, nil
	}
	tree, _ := jsontree.Parse(window) // the window of a record that failed may be anything
	members, _ := tree.(jsontree.Object)
	var names []string
	for _, m := range members {
		names = append(names, string(jsontext.Pointer("").AppendToken(m.Name)))
	}
	return nil, fmt.Errorf("%w %s; it has %s", ErrNoMember, pointer, cmp.Or(display.Clip(strings.Join(names, ", "), 120), "no members"))
}

var errNotRFC3339 = errors.New("that is not an RFC 3339 time with a zone, such as 2026-01-31T00:00:00Z")

// ParseTime reads RFC 3339. Unlike package time, it takes small letters, a space
// for the T and a leap second, which the RFC allows, and an offset such as +0000
// or +00. And it refuses an offset that cannot exist.
func ParseTime(text string) (time.Time, error) {
	const separator, second, zone = len("2006-01-02"), len("2006-01-02T15:04:"), len("2006-01-02T15:04:05")
	text = strings.ToUpper(text)
	if len(text) <= zone || text[second-1] != ':' {
		return time.Time{}, errNotRFC3339
	}
	if text[separator] == ' ' {
		text = text[:separator] + "T" + text[separator+1:]
	}
	leap := text[second:zone] == "60"
	if leap {
		text = text[:second] + "59" + text[zone:]
	}
	if sign := strings.LastIndexAny(text, "+-"); sign >= zone {
		hours, minutes, ok := splitOffset(text[sign+1:])
		if !ok {
			return time.Time{}, errors.New("there is no such offset")
		}
		text = text[:sign+1] + hours + ":" + minutes
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, errNotRFC3339
	}
	if leap { // all of it counts as the moment at which the next month starts
		t = t.UTC().Truncate(time.Second).Add(time.Second)
		if t.Day() != 1 || t.Hour() != 0 || t.Minute() != 0 {
			return t, errors.New("a leap second comes only at the end of a month, in UTC")
		}
	}
	return t, CheckYear(t.Unix())
}

// splitOffset cuts 05:30, 0530 or 05 into hours and minutes, and reports whether a clock has them.
func splitOffset(offset string) (hours, minutes string, ok bool) {
	if len(offset) < 2 {
		return "", "", false
	}
	hours, minutes = offset[:2], strings.TrimPrefix(cmp.Or(offset[2:], "00"), ":")
	return hours, minutes, hours <= "23" && minutes <= "59"
}

// ParseUnix reads an integer of seconds, or of milliseconds if unit is "ms".
func ParseUnix(digits, unit string) (time.Time, error) {
	n, err := strconv.ParseInt(digits, 10, 64) // out of range, n is the nearest int64
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return time.Time{}, errors.New("a Unix time is an integer")
	case unit == "ms":
		return time.UnixMilli(n), CheckYear(time.UnixMilli(n).Unix())
	}
	return time.Unix(n, 0), CheckYear(n)
}

// The Unix times of the first and the last second of the years 0000 to 9999.
const FirstSecond, lastSecond = -62_167_219_200, 253_402_300_799

// CheckYear refuses a time that a report could not write as RFC 3339.
func CheckYear(unixSeconds int64) error {
	if unixSeconds < FirstSecond || unixSeconds > lastSecond {
		return errors.New("that is outside the years 0000 to 9999")
	}
	return nil
}
