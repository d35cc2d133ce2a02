package show

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/reference/canonical"
)

// overflowing lists the names that stick out of their boxes.
const overflowing = `[...document.querySelectorAll(".node text")].filter(text => {
	const inner = text.getBoundingClientRect(), outer = text.parentNode.querySelector("rect").getBoundingClientRect();
	return inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom;
}).map(text => text.textContent)`

func TestSmallGraphPage(t *testing.T) {
	p := browsertest.Open(t, written(t, summaryOf(t, 3, fiveNodes...).WriteHTML))
	p.CheckLooks("show-small")
	for _, width := range []int64{375, 1200} {
		p.View(width, false)
		const shown = `[...document.querySelectorAll(".arrow .stroke")].filter(e => e.getBoundingClientRect().width)`
		lines := browsertest.Eval[[]string](p, shown+`.map(e => getComputedStyle(e)).map(s => s.strokeWidth + s.strokeDasharray)`)
		slices.Sort(lines)
		if arrows, styles := len(lines), len(slices.Compact(lines)); arrows != len(fiveNodes) || styles != 4 {
			t.Errorf("at %d pixels: %d arrows in %d styles apart from colour, want %d in 4", width, arrows, styles, len(fiveNodes))
		}
	}
	p.Focus(".classes a")
	p.Press(browsertest.Enter)
	if got := p.Texts(".edges tbody .tag"); !slices.Equal(got, []string{"Observed but undeclared", "Observed but undeclared"}) {
		t.Errorf("the first class's link lists %q", got)
	}
}

func TestLargeGraphPage(t *testing.T) {
	s := summaryOf(t, 3, manyEdges(500, 10_000)...)
	p := browsertest.Open(t, written(t, s.WriteHTML))
	p.CheckLooks("show-large")
	for _, c := range s.classes() {
		drawn := p.Count(".wide .arrow." + c.ID)
		for _, text := range p.Texts(".grid." + c.Tone + " td a") {
			n, _ := strconv.Atoi(text)
			drawn += n
		}
		if drawn != len(c.Edges) || drawn == 0 {
			t.Errorf("%s: %d edges drawn of %d", c.Title, drawn, len(c.Edges))
		}
	}
	if got := p.Texts("figcaption a")[0]; got != "mail/tool/op_007" {
		t.Errorf("the busiest drifter is given as %s", got)
	}
	const darkest = ".grid.bad .shade4 a"
	p.Focus(darkest)
	p.Press(browsertest.Enter)
	rows := p.Texts(`.edges [data-label="From"]`)
	if want := p.Texts(darkest)[0]; strconv.Itoa(len(rows)) != want || !strings.HasPrefix(rows[0], "mail/") {
		t.Errorf("a cell of %s edges from mail/ lists %q", want, rows)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	names := []string{browsertest.Hostile, "", " ", strings.Repeat("W", 300), strings.Repeat("漢字", 40), "שלום/a/1", strings.Repeat("/", 50)}
	var few, many []edge
	for i, name := range names {
		few = append(few, edge{name, names[(i+1)%len(names)], "read", "", "deny"})
		for j := range 10 {
			many = append(many, edge{name + fmt.Sprint(j), name, "read", "allow", ""})
		}
	}
	p := browsertest.Open(t, nil)
	for name, edges := range map[string][]edge{"few": few, "many": slices.Concat(few, many)} {
		s, err := Open(browsertest.Hostile, recordOf(t, 1, canonical.Object{browsertest.Hostile: browsertest.Hostile}, edges...))
		if err != nil {
			t.Fatal(err)
		}
		html := written(t, s.WriteHTML)
		if bytes.ContainsAny(html, "\x00\x1b\u202e") {
			t.Errorf("%s: the page holds a raw control character", name)
		}
		p.Load(html)
		p.CheckLooks("show-hostile-" + name)
		if !slices.Contains(p.Texts(".edges code"), nodeName(browsertest.Hostile)) {
			t.Errorf("%s: the table does not spell the name", name)
		}
		for _, width := range []int64{375, 1200} {
			p.View(width, false)
			if got := browsertest.Eval[[]string](p, overflowing); len(got) > 0 {
				t.Errorf("%s, at %d pixels: %q overflow their boxes", name, width, got)
			}
		}
	}
}

func TestPageSaysWhatItLeavesOut(t *testing.T) {
	var edges []edge
	for i := range maxRows + 2 {
		edges = append(edges, edge{fmt.Sprint(i / 200), fmt.Sprint(i % 200), "read", "allow", ""})
	}
	if html := written(t, summaryOf(t, 3, edges...).WriteHTML); !bytes.Contains(html, []byte("the last 2 edges")) {
		t.Error("the page does not say that its table is cut")
	}
}

func TestRangesReadAsNumbers(t *testing.T) {
	edges := map[string]int{}
	for i := range 200 {
		edges[fmt.Sprint("s/tool/t", i)] = 1
	}
	if got, want := newAxis(edges).Bands[1], (band{"s/tool/t10 – t19", 10}); got != want {
		t.Errorf("the second band is %v, want %v", got, want)
	}
}

func TestGroupsAreFewAndHoldEveryID(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var ids []string
		alphabet := []string{"/", "/", "a", "1", "0", "é", "x/"}[:2+random.IntN(6)]
		for range 1 + random.IntN(200) {
			id := ""
			for range random.IntN(14) {
				id += alphabet[random.IntN(len(alphabet))]
			}
			ids = append(ids, id)
		}
		ids = slices.Compact(inReadingOrder(ids))
		var held []string
		bands := group(ids)
		for _, b := range bands {
			held = append(held, b.ids...)
		}
		if len(bands) > maxBands || !slices.Equal(held, ids) || len(ids) <= maxBands && len(bands) != len(ids) {
			t.Fatalf("%q gives %q", ids, bands)
		}
	}
}
