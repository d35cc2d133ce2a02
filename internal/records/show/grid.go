package show

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/reference/connectome"
)

const (
	maxBands   = 20 // rows, and columns
	maxDepth   = 8  // slashes that grouping looks at
	maxBusiest = 3
	shades     = 4
)

// A grid counts the edges of one class, by sender and receiver. It stays the
// same size however many there are, because neighbouring names share a band.
type grid struct {
	From, To axis
	Cells    [][]cell
}

type cell struct {
	Count, Shade int
	Word         string // finds the cell's edges in the table
}

type axis struct {
	Bands   []band
	Grouped bool // some band has several nodes
	Busiest []nodeEdges
	bandOf  map[string]int
}

type band struct {
	Label string
	Nodes int
}

type nodeEdges struct {
	ID    string
	Edges int
}

func drawGrid(c class) *grid {
	from, to := map[string]int{}, map[string]int{}
	for _, e := range c.Edges {
		from[e.From]++
		to[e.To]++
	}
	g := &grid{From: newAxis(from), To: newAxis(to)}
	for range g.From.Bands {
		g.Cells = append(g.Cells, make([]cell, len(g.To.Bands)))
	}
	most := 0
	for _, e := range c.Edges {
		cell := g.cell(e)
		cell.Count++
		most = max(most, cell.Count)
	}
	for i, row := range g.Cells {
		for j := range row {
			row[j].Shade = (row[j].Count*shades + most - 1) / most
			row[j].Word = fmt.Sprintf("cell:%s:%02d:%02d", c.ID, i+1, j+1)
		}
	}
	return g
}

func (g *grid) cell(e connectome.Entry) *cell {
	return &g.Cells[g.From.bandOf[e.From]][g.To.bandOf[e.To]]
}

// newAxis takes the number of edges at each node.
func newAxis(edges map[string]int) axis {
	ids := inReadingOrder(slices.Collect(maps.Keys(edges)))
	a := axis{bandOf: map[string]int{}}
	for i, b := range group(ids) {
		a.Bands = append(a.Bands, band{b.label, len(b.ids)})
		for _, id := range b.ids {
			a.bandOf[id] = i
		}
	}
	a.Grouped = len(a.Bands) < len(ids)
	if a.Grouped { // a band could hide a hub
		slices.SortStableFunc(ids, func(x, y string) int { return cmp.Compare(edges[y], edges[x]) })
		for _, id := range ids[:maxBusiest] {
			if edges[id] > 1 {
				a.Busiest = append(a.Busiest, nodeEdges{id, edges[id]})
			}
		}
	}
	return a
}

var digits = regexp.MustCompile(`[0-9]+`)

// inReadingOrder sorts ids with t9 before t10, so that a range of them means
// what it seems to. Ids that agree up to a slash stay together.
func inReadingOrder(ids []string) []string {
	keys := make(map[string]string, len(ids))
	for _, id := range ids {
		keys[id] = digits.ReplaceAllStringFunc(id, func(number string) string { return fmt.Sprintf("%010d%s", len(number), number) })
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
	return ids
}

// A family is a run of sorted ids with a label.
type family struct {
	label string
	ids   []string
}

// group divides sorted ids into at most maxBands families. It follows their
// slashes as deep as it can, so that a band is one server or one kind of node,
// and spends the bands that are left on ranges at the next depth.
func group(ids []string) []family {
	depth := 0
	for depth <= maxDepth && len(byPrefix(ids, depth+1)) <= maxBands {
		depth++
	}
	parents := byPrefix(ids, depth)
	children := make([][]family, len(parents))
	for i, parent := range parents {
		children[i] = byPrefix(parent.ids, depth+1)
	}
	var bands []family
	for i, n := range shareBands(children) {
		for j := range n {
			bands = append(bands, merge(parents[i], children[i][j*len(children[i])/n:(j+1)*len(children[i])/n]))
		}
	}
	return bands
}

// byPrefix joins the ids that agree up to their depth'th slash. Beyond
// maxDepth every id stands alone.
func byPrefix(ids []string, depth int) []family {
	var families []family
	for _, id := range ids {
		prefix := id
		if parts := strings.SplitAfterN(id, "/", depth+1); depth <= maxDepth && len(parts) > depth {
			prefix = id[:len(id)-len(parts[depth])]
		}
		if len(families) == 0 || families[len(families)-1].label != prefix {
			families = append(families, family{label: prefix})
		}
		last := &families[len(families)-1]
		last.ids = append(last.ids, id)
	}
	return families
}

// shareBands gives each parent one band. It splits them further only while
// they are few: a grid of whole servers reads better than one of ranges.
func shareBands(children [][]family) []int {
	shares := slices.Repeat([]int{1}, len(children))
	if len(children) > maxBands/2 {
		return shares
	}
	for range maxBands - len(children) {
		fullest := 0
		for i := range children {
			if len(children[i])*shares[fullest] > len(children[fullest])*shares[i] {
				fullest = i
			}
		}
		if shares[fullest] < len(children[fullest]) {
			shares[fullest]++
		}
	}
	return shares
}

func merge(parent family, run []family) family {
	var f family
	for _, child := range run {
		f.ids = append(f.ids, child.ids...)
	}
	first, last := run[0].label, run[len(run)-1].label
	switch {
	case len(f.ids) == 1:
		f.label = shorten(nodeName(f.ids[0]), labelLength)
	case len(run) == 1:
		f.label = shorten(nodeName(first+"*"), labelLength)
	case len(f.ids) == len(parent.ids):
		f.label = shorten(nodeName(parent.label+"*"), labelLength)
	default:
		f.label = shorten(nodeName(first), labelLength*2/3) + " – " + shorten(nodeName(last[len(parent.label):]), labelLength/3)
	}
	return f
}

const labelLength = 36

// shorten cuts characters from near the start, since names tend to differ at their ends.
func shorten(s string, length int) string {
	r := []rune(s)
	if len(r) <= length {
		return s
	}
	head := length / 3
	return string(r[:head]) + "…" + string(r[len(r)-(length-head-1):])
}
