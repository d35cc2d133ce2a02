package bodytest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/conform/conform/reference/bodydiff"
)

// A Case is one comparison.
type Case struct {
	Baseline, Candidate string
	bodydiff.Options
}

// Random returns the case of a seed: two writings of one value, each with a
// few changes, from so few parts that elements often nearly agree.
func Random(seed uint64) Case {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), paths: []string{"$.a"}}
	root := []func(string, int) func() string{g.array, g.array, g.object, g.value}[g.IntN(4)]
	write := root("$", 2+g.IntN(2))
	g.noise = 2 + g.IntN(40)
	c := Case{Baseline: write(), Candidate: write()}
	c.Arrays = []bodydiff.Engine{bodydiff.Unordered, bodydiff.Unordered, bodydiff.Ordered}[g.IntN(3)]
	for range g.IntN(2) * g.IntN(6) {
		c.Ignore = append(c.Ignore, g.pick(g.paths...))
	}
	return c
}

type generator struct {
	*rand.Rand
	noise int // one choice in so many is a change
	paths []string
}

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }
func (g *generator) rarely() bool               { return g.IntN(g.noise) == 0 }

// nearScalars has rows of values that some engine takes for one another.
var nearScalars = [][]string{
	{"null"}, {"null", "0"}, {"1", "2"}, {"1", "true", `"1"`, "1.0"}, {"1.0", "1e0", "10e-1"},
	{"0", "-0", "0.0", "-0.0"}, {"9007199254740993", "9007199254740992"}, {"0.1", "0.10000000000000001"},
	{`"a"`, `"\u0061"`, `"b"`}, {`"a"`}, {`"a"`, `"a"`, `"a"`, `"\ud800"`},
	{`"a=1&b=2"`, `"b=2&a=1"`, `"a=1&b=3"`, `"a=1"`}, {`"a=1&a=2"`, `"a=2&a=1"`, `"a=1&a=2&x.y="`},
}

// value returns a function that writes one value, a little differently each time.
func (g *generator) value(path string, depth int) func() string {
	if path != "$" {
		g.paths = append(g.paths, path)
	}
	switch choice := g.IntN(4 + 4*depth); {
	case depth == 0 || choice < 4:
		row := nearScalars[g.IntN(len(nearScalars))]
		usual := g.pick(row...)
		return func() string {
			if g.IntN(g.noise) < 2 {
				return g.pick(row...)
			}
			return usual
		}
	case choice%6 == 0:
		inner := g.value(path, depth-1)
		return func() string { return strconv.Quote(inner()) } // JSON too, as it is ASCII
	case choice%3 == 1:
		return g.object(path, depth)
	}
	return g.array(path, depth)
}

func (g *generator) array(path string, depth int) func() string {
	var elements []func() string
	for i := range 1 + g.IntN(4) {
		if i > 0 && g.IntN(3) == 0 {
			elements = append(elements, elements[0])
			g.paths = append(g.paths, fmt.Sprintf("%s[%d]", path, i))
		} else {
			elements = append(elements, g.value(fmt.Sprintf("%s[%d]", path, i), depth-1))
		}
	}
	return func() string { return "[" + g.join(elements) + "]" }
}

func (g *generator) object(path string, depth int) func() string {
	var members []func() string
	for i := range g.IntN(4) {
		name := []string{"a", "ab", g.pick("b", "b", "b", "a.a", "a")}[i]
		step := "." + name
		if name == "a.a" {
			step = `["a.a"]`
		}
		value := g.value(path+step, depth-1)
		members = append(members, func() string { return `"` + name + `":` + value() })
	}
	return func() string { return "{" + g.join(members) + "}" }
}

func (g *generator) join(parts []func() string) string {
	var texts []string
	for _, write := range parts {
		if !g.rarely() || g.IntN(2) == 0 {
			texts = append(texts, write())
		}
	}
	if g.IntN(2) == 0 {
		g.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	}
	return strings.Join(texts, ",")
}
