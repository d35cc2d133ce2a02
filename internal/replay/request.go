package replay

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
)

// A request is what is kept of an entry of a HAR file to pair it.
type request struct {
	key                 requestKey
	name, route, origin string
	bodyLeftOut         bool
	answered            bool
}

// A requestKey is the same for requests that differ only in how they are spelled,
// and in what the options ignore.
type requestKey [sha256.Size]byte

var (
	urlParts = regexp.MustCompile(`(?s)^([^:/?#]+://[^/?#]*)?([^?#]*)\??([^#]*)`)
	// idInPath matches a step of a path that has a digit, other than a version.
	idInPath = regexp.MustCompile(`/(?:[^/v][^/]*)?[0-9][^/]*`)
)

func (h *harFile) request(saved savedEntry) (r request, err error) {
	asked, posted := saved.Request, saved.Request.PostData
	if asked.Method == "" || asked.URL == "" {
		return r, undecodable{errors.New("its request has no method or no URL")}
	}
	body, err := h.content(posted.savedContent)
	if err != nil {
		return r, err
	}
	if len(body) == 0 && posted.Params.Kind() == '[' { // HAR allows a form's parameters in place of its text
		var params []struct{ Name, Value, FileName string }
		if err := json.Unmarshal(posted.Params, &params, json.MatchCaseInsensitiveNames(true), harJSON); err != nil {
			return r, notHAR(err)
		}
		for _, p := range params {
			body = fmt.Appendf(body, "%s=%s&", url.QueryEscape(p.Name), url.QueryEscape(p.Value+p.FileName))
		}
		posted.MimeType = formType
	}
	parts := urlParts.FindStringSubmatch(asked.URL)
	origin, path, query := strings.Clone(parts[1]), parts[2], parts[3]
	host := origin
	if h.HAR.IgnoreHost {
		host = ""
	}
	key := fmt.Appendf(nil, "%q %q %q %q ", asked.Method, host, path, h.HAR.sortedForm(query))
	return request{
		key:         sha256.Sum256(append(key, h.HAR.plainBody(body, posted.MimeType)...)),
		name:        asked.Method + " " + display.Clip(asked.URL, 200),
		route:       asked.Method + " " + display.Clip(idInPath.ReplaceAllString(path, "/*"), 200),
		origin:      origin,
		bodyLeftOut: len(body) == 0 && asked.BodySize > 0,
		answered:    saved.Response.Status > 0,
	}, nil
}

const formType = "application/x-www-form-urlencoded"

// plainBody spells the body of a request in one way.
func (o HAROptions) plainBody(body []byte, contentType string) []byte {
	if _, params, _ := mime.ParseMediaType(contentType); params["boundary"] != "" {
		return bytes.ReplaceAll(body, []byte(params["boundary"]), nil) // it is new each time
	}
	var members map[string]jsontext.Value
	if len(o.IgnoreParams) > 0 && json.Unmarshal(body, &members) == nil {
		for _, name := range o.IgnoreParams {
			delete(members, name)
		}
		body, _ = json.Marshal(members)
	}
	if sorted, err := jsontext.AppendFormat(nil, body, jsontext.ReorderRawObjects(true)); err == nil {
		return sorted
	}
	if mediaType(contentType) == formType || contentType == "" && !looksLikeText(body, true) {
		return []byte(o.sortedForm(string(body)))
	}
	return body
}

// sortedForm spells a query or a form in one way. The values of a key keep their order (B5).
func (o HAROptions) sortedForm(form string) string {
	keyOf := func(segment string) string {
		key, _, _ := strings.Cut(segment, "=")
		return key
	}
	var segments []string
	for segment := range strings.SplitSeq(form, "&") {
		key, value, hasValue := strings.Cut(segment, "=")
		if segment == "" || slices.Contains(o.IgnoreParams, decoded(key)) {
			continue
		}
		if segment = url.QueryEscape(decoded(key)); hasValue {
			segment += "=" + url.QueryEscape(decoded(value))
		}
		segments = append(segments, segment)
	}
	slices.SortStableFunc(segments, func(a, b string) int { return strings.Compare(keyOf(a), keyOf(b)) })
	return strings.Join(segments, "&")
}

// decoded undoes the encoding of a form's key or value, if it is well-formed.
func decoded(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}
