package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/conform/conform/reference/connectome"
)

// maxArrows is the most edges that one drawing shows as arrows.
const maxArrows = 24

// A geometry fits a drawing to a window. Lengths are in pixels.
type geometry struct {
	Name            string
	Width, BoxWidth int
	run             int // the straight end of an arrow, which bears its label
}

var geometries = []geometry{{"wide", 1038, 280, 220}, {"medium", 680, 170, 220}, {"narrow", 344, 104, 84}}

const (
	columnWidth = 7.3 // of a character in a box
	lineHeight  = 15
	portHeight  = 30
	padding     = 7
	gap         = 10
	headerSpace = 22
	maxLines    = 4
)

// arrows is a drawing with senders on the left and receivers on the right.
// Each arrow has a place of its own on both boxes, so none hides another.
type arrows struct {
	geometry
	Height int
	Boxes  []*box
	Arrows []arrow
}

type box struct {
	Name         string
	X, Y, Height int
	Lines        []string
	ports, used  int
}

type arrow struct {
	connectome.Entry
	Class       class
	Path        string
	MarkX, TipX int
	Y           int
}

func drawArrows(g geometry, classes ...class) arrows {
	d := arrows{geometry: g}
	for _, c := range classes {
		for _, e := range c.Edges {
			d.Arrows = append(d.Arrows, arrow{Entry: e, Class: c})
		}
	}
	// Receivers come in the order of their first senders, which saves crossings.
	slices.SortStableFunc(d.Arrows, func(a, b arrow) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	left := d.column(0, func(a arrow) string { return a.From })
	right := d.column(g.Width-g.BoxWidth, func(a arrow) string { return a.To })
	d.Height = max(left.height, right.height) + headerSpace
	left.place(d.Height)
	right.place(d.Height)
	d.Boxes = append(left.boxes, right.boxes...)

	for i, a := range d.Arrows {
		d.Arrows[i].Y = right.byID[a.To].nextPort()
	}
	slices.SortStableFunc(d.Arrows, func(a, b arrow) int { return cmp.Compare(a.Y, b.Y) })
	for i := range d.Arrows {
		a := &d.Arrows[i]
		a.TipX = g.Width - g.BoxWidth
		a.MarkX = a.TipX - g.run
		middle := (g.BoxWidth + a.MarkX) / 2
		fromY := left.byID[a.From].nextPort()
		a.Path = fmt.Sprintf("M%d %dC%d %[2]d %[3]d %d %d %[4]dH%[6]d", g.BoxWidth, fromY, middle, a.Y, a.MarkX, a.TipX-8)
	}
	return d
}

type column struct {
	boxes  []*box
	byID   map[string]*box
	height int
}

// column makes a box for each node at one end of the arrows.
func (d *arrows) column(x int, end func(arrow) string) column {
	c := column{byID: map[string]*box{}}
	for _, a := range d.Arrows {
		id := end(a)
		if c.byID[id] == nil {
			name := nodeName(id)
			c.byID[id] = &box{Name: name, X: x, Lines: wrap(name, int(float64(d.BoxWidth-2*padding)/columnWidth))}
			c.boxes = append(c.boxes, c.byID[id])
		}
		c.byID[id].ports++
	}
	for _, b := range c.boxes {
		b.Height = max(b.ports*portHeight, len(b.Lines)*lineHeight+2*padding)
		c.height += b.Height + gap
	}
	return c
}

// place spreads the boxes evenly over the drawing's height.
func (c column) place(height int) {
	spare := (height - headerSpace - c.height) / max(len(c.boxes), 1)
	y := headerSpace + spare/2
	for _, b := range c.boxes {
		b.Y = y
		y += b.Height + gap + spare
	}
}

func (b *box) nextPort() int {
	b.used++
	return b.Y + b.Height*(2*b.used-1)/(2*b.ports)
}

// Baseline is where line i of the box's name stands.
func (b *box) Baseline(i int) int {
	return b.Y + (b.Height-len(b.Lines)*lineHeight)/2 + i*lineHeight + 11
}

// wrap breaks name into lines, after a slash where it can. Of too many lines
// it keeps the first and the last, since names tend to differ at their ends.
func wrap(name string, columns int) []string {
	var lines []string
	for name != "" {
		end := fit(name, columns)
		if slash := strings.LastIndexByte(name[:end], '/'); end < len(name) && slash >= end/3 {
			end = slash + 1
		}
		lines, name = append(lines, name[:end]), name[end:]
	}
	if len(lines) > maxLines {
		return []string{lines[0], "…", lines[len(lines)-2], lines[len(lines)-1]}
	}
	return lines
}

// fit returns how many bytes of s fill the columns.
func fit(s string, columns int) int {
	for i, r := range s {
		columns--
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns--
		}
		if columns < 0 {
			return i
		}
	}
	return len(s)
}
