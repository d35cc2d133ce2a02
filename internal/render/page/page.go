// Package page is the shell of every HTML page that the kit writes: one file
// that works offline and may load nothing.
//
// A page supplies the html/template for the inside of <main>, and uses the
// classes of page.css. Its Content-Security-Policy forbids style attributes
// and event handlers, so a drawing is inline SVG, coloured by class.
//
// Other people's text goes through one of these template functions:
//
//	text    display.Text: one line, with hidden characters shown
//	exact   display.Exact: the same, for a raw name or value; apply it once
//	lines   display.Lines: the same, but line ends and tabs stay
//	spell   display.Spell: only printable ASCII stays
//
// {{count 2 "case"}} is "2 cases". For filters, see filter.js.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/release"
)

var (
	//go:embed shell.html
	shell string
	//go:embed page.css
	sharedStyle string
	//go:embed filter.js
	filterScript string
)

// A Source is what one kind of page adds to the shell. None of it may come
// from input.
type Source struct {
	Body  string // a template for the inside of <main>
	Style string // CSS, after the shared stylesheet
	Funcs template.FuncMap
}

// A Template writes pages of one kind.
type Template struct {
	html  *template.Template
	style string
}

// New parses src, and panics if it is no valid template.
func New(src Source) *Template {
	html := template.New("shell").Funcs(template.FuncMap{
		"text":  display.Text,
		"exact": display.Exact,
		"lines": display.Lines,
		"spell": display.Spell,
		"count": display.Count[int],
	}).Funcs(src.Funcs)
	template.Must(html.Parse(shell))
	template.Must(html.New("body").Parse(src.Body))
	return &Template{html, sharedStyle + src.Style}
}

// Write writes a whole page, with data as the body's dot. The title is
// escaped, so it may come from input.
func (t *Template) Write(w io.Writer, title string, data any) error {
	return t.html.Execute(w, map[string]any{
		"Title":   title,
		"Policy":  fmt.Sprintf(policy, digest(t.style), digest(filterScript)),
		"Style":   template.CSS(t.style),
		"Script":  template.JS(filterScript),
		"Version": release.Version,
		"Body":    data,
	})
}

// policy admits the page's own stylesheet and script, and its empty icon.
const policy = "default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; " +
	"img-src data:; base-uri 'none'; form-action 'none'"

// digest hashes source as a browser will, after its parser has dropped the
// carriage returns of a Windows checkout.
func digest(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return base64.StdEncoding.EncodeToString(sum[:])
}
