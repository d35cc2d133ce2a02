package page

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/display"
)

var list = New(Source{
	Style: "h1 { letter-spacing: 3px; }\r\n",
	Body: `<h1>{{text .Name}}</h1>
<a id="odd" href="#rows" data-choose="odd" data-search="row-1">odd</a> <a id="last" href="#row-249">last</a>
<div id="rows" data-filter="rows"><table>
{{range .Rows}}<tr id="{{.Name}}" data-category="{{.Category}}"><td>{{.Name}}{{end}}
</table></div>`,
})

func listPage(t *testing.T) []byte {
	type row struct{ Name, Category string }
	var rows []row
	for i := range 250 {
		rows = append(rows, row{fmt.Sprintf("row-%03d", i), []string{"even", "odd"}[i%2]})
	}
	var html bytes.Buffer
	if err := list.Write(&html, browsertest.Hostile, map[string]any{"Name": browsertest.Hostile, "Rows": rows}); err != nil {
		t.Fatal(err)
	}
	return html.Bytes()
}

func TestShell(t *testing.T) {
	html := listPage(t)
	p := browsertest.Open(t, html)
	want := display.Text(browsertest.Hostile)
	if title, heading := browsertest.Eval[string](p, "document.title"), p.Text("h1"); title != want || heading != want {
		t.Errorf("title %q and heading %q, want %q", title, heading, want)
	}
	if got := browsertest.Eval[string](p, "getComputedStyle(document.querySelector('h1')).letterSpacing"); got != "3px" {
		t.Errorf("the page's own style gives %q, want 3px", got)
	}
	const background = "getComputedStyle(document.body).backgroundColor"
	light := browsertest.Eval[string](p, background)
	if p.View(1200, true); browsertest.Eval[string](p, background) == light {
		t.Error("dark mode has the light background")
	}
	p.CheckLooks("shell")

	p.Load(bytes.Replace(html, []byte("<main>"), []byte("<main><script>alert(1)</script>"), 1))
	p.Count("main")
	if got := p.Problems(); len(got) != 1 || !strings.Contains(got[0], "Content Security Policy") {
		t.Errorf("a foreign script gives %q, want it blocked", got)
	}

	p.DisableScripts()
	p.Load(html)
	if rows, controls := p.Count("tr"), p.Count("input, select, button"); rows != 250 || controls != 0 {
		t.Errorf("without scripts: %d rows and %d controls, want 250 and 0", rows, controls)
	}
}

func TestFilterByKeyboard(t *testing.T) {
	p := browsertest.Open(t, listPage(t))
	for _, step := range []struct {
		why, focus, keys string
		rows             int
	}{
		{"a long list is folded", "input", "", 100},
		{"the button unfolds it", "button", browsertest.Enter, 250},
		{"every word must match, in any case", "input", "ROW -02", 10},
		{"category and text combine", "input", browsertest.Tab + browsertest.Down, 5},
		{"a link sets the filter", "#odd", browsertest.Enter, 50},
		{"nothing matches", "input", "x", 0},
		{"a link reveals a hidden row", "#last", browsertest.Enter, 250},
	} {
		p.Focus(step.focus)
		p.Press(step.keys)
		if got := p.Count("tr"); got != step.rows {
			t.Errorf("%s: %d rows, want %d", step.why, got, step.rows)
		}
	}
}
