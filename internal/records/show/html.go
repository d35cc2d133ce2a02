package show

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/conform/conform/internal/render/page"
	"github.com/conform/conform/reference/connectome"
)

var (
	//go:embed show.html
	body string
	//go:embed show.css
	style string

	recordPage = page.New(page.Source{Body: body, Style: style, Funcs: template.FuncMap{
		"node": nodeName,
		"add":  func(a, b int) int { return a + b },
	}})
)

// maxRows is the most edges of one class that the table lists: a browser
// would not open a page with many more.
const maxRows = 25_000

// A section is one class on the page.
type section struct {
	Class   class
	Arrows  []arrows // at each geometry, if the class has few edges
	Grid    *grid    // if it has many
	Rows    []connectome.Entry
	Omitted int
}

// Word finds the edges of e's cell in the table.
func (s section) Word(e connectome.Entry) string { return s.Grid.cell(e).Word }

// WriteHTML writes one page. A small graph is drawn whole. A larger one is drawn
// class by class, so that three drifted edges stand clear of ten thousand others.
func (s *Summary) WriteHTML(w io.Writer) error {
	classes, small := s.classes(), s.edgeCount() <= maxArrows
	var whole []arrows
	if small {
		whole = atEachGeometry(classes...)
	}
	var sections []section
	for _, c := range classes {
		listed := min(len(c.Edges), maxRows)
		sec := section{Class: c, Rows: c.Edges[:listed], Omitted: len(c.Edges) - listed}
		if len(c.Edges) > maxArrows {
			sec.Grid = drawGrid(c)
		} else if !small {
			sec.Arrows = atEachGeometry(c)
		}
		sections = append(sections, sec)
	}
	return recordPage.Write(w, s.Name+": diff record", map[string]any{
		"Name": s.Name, "Headline": s.headline(), "Tone": s.tone(), "Evidence": s.Evidence,
		"Edges": s.edgeCount(), "Whole": whole, "Sections": sections, "Fractions": s.fractions(), "Facts": s.facts(),
	})
}

func atEachGeometry(classes ...class) []arrows {
	var all []arrows
	for _, g := range geometries {
		all = append(all, drawArrows(g, classes...))
	}
	return all
}

func (s *Summary) tone() string {
	switch {
	case s.Classes.Drifted():
		return "bad"
	case s.Coverage.ObservedEdges == 0 || len(s.Classes.DeclaredNeverObserved) > 0:
		return "info"
	}
	return "good"
}
