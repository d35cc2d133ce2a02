package replay

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/reference/bodydiff"
)

// Group B knows two things that a string can carry, documents and forms. Traffic
// has more, which B3 would take for forms or leave opaque. Unless the input is
// exact, this file reads them for the comparison.

// carried returns what a string or a body is, if it is a stream or a URL. The
// media type is that of a whole body, if it was recorded. Unended says that a
// stream ends within an event.
func carried(s []byte, mediaType string) (c bodydiff.Carried, unended bool) {
	if bytes.IndexByte(s, '\n') < 0 && bytes.IndexByte(s, '\r') < 0 && !isJSONLines(mediaType) {
		return readURL(s), false
	}
	if stream := readEvents(s, mediaType == "text/event-stream"); stream.isStream {
		return bodydiff.Carried{Sequence: stream.events}, stream.unended
	}
	return bodydiff.Carried{Sequence: readJSONLines(s, isJSONLines(mediaType))}, false
}

func opensJSON(s []byte) bool { return len(s) > 0 && (s[0] == '{' || s[0] == '[') }

// An eventStream is what a client makes of server-sent events.
type eventStream struct {
	isStream bool
	events   []byte // a JSON array of objects with the members event, data and id
	unended  bool   // it ends within an event, which the client drops
}

// readEvents follows "Interpreting an event stream" in the WHATWG's HTML standard.
// That passes over all that it does not know, so any two texts could agree by it.
// Text is therefore a stream only if it has an event or was declared to be one,
// and only both together excuse an unknown field.
func readEvents(s []byte, declared bool) eventStream {
	if !declared && opensJSON(s) { // it may be one long line, which is not worth scanning
		return eventStream{}
	}
	var (
		events, data, event, lastID []byte
		hasUnknown                  bool
	)
	for line := range eventLines(bytes.TrimPrefix(s, []byte("\ufeff"))) {
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			data = append(append(data, value...), '\n')
		case "event":
			event = value
		case "id":
			if bytes.IndexByte(value, 0) < 0 {
				lastID = value
			}
		case "", "retry": // comments, and the time to wait before reconnecting, are no part of an event
		default:
			if hasUnknown = true; !declared {
				return eventStream{}
			}
		}
		if len(line) == 0 {
			if len(data) > 0 {
				events = appendEvent(append(events, ','), event, data[:len(data)-1], lastID)
			}
			data, event = data[:0], nil
		}
	}
	isEmpty := declared && !hasUnknown && len(data) == 0
	// A client would replace ill-formed bytes, and so make different ones agree.
	if len(events) == 0 && !isEmpty || !utf8.Valid(s) {
		return eventStream{}
	}
	return eventStream{true, arrayOf(events), len(data) > 0}
}

// eventLines yields each line without the CR, LF or CRLF that ends it.
func eventLines(s []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(s) > 0 {
			end := bytes.IndexAny(s, "\r\n")
			if end < 0 {
				yield(s)
				return
			}
			if !yield(s[:end]) {
				return
			}
			if bytes.HasPrefix(s[end:], []byte("\r\n")) {
				end++
			}
			s = s[end+1:]
		}
	}
}

func appendEvent(text, event, data, id []byte) []byte {
	// Quoting fails only on ill-formed bytes, which the caller looks for.
	text, _ = jsontext.AppendQuote(append(text, `{"event":`...), cmp.Or(string(event), "message"))
	text, _ = jsontext.AppendQuote(append(text, `,"data":`...), data)
	if len(id) > 0 {
		text, _ = jsontext.AppendQuote(append(text, `,"id":`...), id)
	}
	return append(text, '}')
}

// arrayOf makes a JSON array of elements that each follow a comma.
func arrayOf(elements []byte) []byte {
	return slices.Concat([]byte("["), bytes.TrimPrefix(elements, []byte(",")), []byte("]"))
}

func isJSONLines(mediaType string) bool {
	if mediaType == "" {
		return false
	}
	subtype := mediaType[strings.LastIndexAny(mediaType, "/+")+1:]
	return slices.Contains([]string{"ndjson", "jsonl", "jsonlines", "json-lines"}, strings.TrimPrefix(subtype, "x-"))
}

// readJSONLines returns the values on the lines of s as a JSON array, or nil. Unless
// s was declared to be JSON Lines, it takes two lines, all objects or arrays: a
// column of numbers may as well be text, in which 1.10 is not 1.1.
func readJSONLines(s []byte, declared bool) []byte {
	var values [][]byte
	for line := range bytes.Lines(s) {
		if line = bytes.Trim(line, " \t\r\n"); len(line) == 0 {
			continue
		}
		if !declared && !opensJSON(line) {
			return nil
		}
		values = append(values, line)
		if !declared && len(values) == 1 {
			continue // most bodies are one line, and that is not worth checking twice
		}
		if !jsontext.Value(line).IsValid() {
			return nil
		}
	}
	if !declared && (len(values) < 2 || !jsontext.Value(values[0]).IsValid()) {
		return nil
	}
	return arrayOf(bytes.Join(values, []byte(",")))
}

// urlPattern splits a URL, absolute or relative, around its query. Text that has a
// space, or a second query, may be several URLs, whose parameters must not mix.
var urlPattern = regexp.MustCompile(`^((?:[A-Za-z][A-Za-z0-9+.-]*:/|/)[^\s"<>?#]*|[\w./~%-]*)\?([^\s"<>?#]+)(#\S*)?$`)

// readURL reads the query of a URL as a form. The rest is text, and with it stays
// any part of the query that is not key=value.
func readURL(s []byte) (c bodydiff.Carried) {
	if opensJSON(s) || bytes.IndexByte(s, '?') < 0 {
		return c
	}
	parts := urlPattern.FindSubmatch(s)
	if parts == nil {
		return c
	}
	var pairs, others [][]byte
	for segment := range bytes.SplitSeq(parts[2], []byte("&")) {
		if bytes.IndexByte(segment, '=') > 0 {
			pairs = append(pairs, segment)
		} else {
			others = append(others, segment)
		}
	}
	c.Form, c.Rest = bytes.Join(pairs, []byte("&")), slices.Concat(parts[1], parts[3])
	if len(others) > 0 {
		c.Rest = slices.Concat(parts[1], []byte("?"), bytes.Join(others, []byte("&")), parts[3])
	}
	return c
}

// looksLikeText reports whether what B3 takes for a form is more likely a page, a
// log or a sentence with links, in which values must not move unseen. A real form
// has these characters encoded.
func looksLikeText(form []byte, _ bool) bool {
	firstKey, _, _ := bytes.Cut(form, []byte("="))
	return bytes.ContainsAny(bytes.TrimRight(form, "\r\n"), "\r\n") || bytes.ContainsAny(firstKey, `<"?`) || bytes.Count(form, []byte("?")) > 1
}
