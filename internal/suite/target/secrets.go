package target

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
)

// secrets are what a server might repeat and no report may hold, longest first.
type secrets []string

// shortestSecret keeps a value such as "1" from blotting out a whole report.
const shortestSecret = 4

func secretsOf(u *url.URL, header http.Header) secrets {
	var all secrets
	add := func(values ...string) {
		for _, v := range values {
			// A service may repeat it as it came, or inside a URL or JSON of its own.
			quoted, _ := json.Marshal(v)
			all = append(all, v, url.QueryEscape(v), url.PathEscape(v), strings.ReplaceAll(v, "/", `\/`), string(quoted[1:len(quoted)-1]))
			if decoded, err := url.QueryUnescape(v); err == nil {
				all = append(all, decoded)
			}
		}
	}
	if u.User != nil {
		password, _ := u.User.Password()
		add(u.User.Username(), password, base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	if u.RawQuery != "" {
		add(u.RawQuery)
		for pair := range strings.SplitSeq(u.RawQuery, "&") {
			add(pair, pair[strings.Index(pair, "=")+1:])
		}
	}
	for _, values := range header {
		for _, value := range values {
			add(value)
			// The token of "Bearer token", and each value of a cookie.
			add(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` ;,="`, r) })...)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// Redact blots the target's secrets out of text that it sent. It spares any that
// stand in the public texts too, as a header's value "sha256" would in a record.
func (t *Target) Redact(text string, public ...string) string {
	for _, secret := range t.secrets {
		if len(secret) >= shortestSecret && !slices.ContainsFunc(public, func(p string) bool { return strings.Contains(p, secret) }) {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}

const quoteSize = 200

// quote returns the start of raw output, to follow a message. A raw body could
// spell a secret in any way, so where there are secrets it is left out.
func (s secrets) quote(raw []byte) string {
	switch raw = bytes.TrimSpace(raw); {
	case len(raw) == 0:
		return ""
	case len(s) > 0:
		return " (the body is not shown, since it could repeat a credential)"
	}
	return ": " + display.Clip(string(raw[:min(len(raw), quoteSize+1)]), quoteSize)
}

// HasSecrets reports whether Redact could change anything.
func (t *Target) HasSecrets() bool { return len(t.secrets) > 0 }
