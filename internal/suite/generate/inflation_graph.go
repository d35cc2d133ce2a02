package generate

import (
	"fmt"

	"github.com/conform/conform/internal/suite/protocol"
)

func largeGraphs(p prober) {
	p = p.graphRule("G4 G3", "D7 D2 D4")
	ask := func(label string, nodes, links int, wiring func() ([]string, []link)) {
		p.upTo(2*nodes*nodeBytes+links*edgeBytes*3/2).ask(fmt.Sprintf("%d nodes and %d labels, %s", nodes, links, label), func() request {
			return p.wire(wiring())
		})
	}
	mixed := func(label string, nodes, links int, endings []string) {
		ask(label, nodes, links, func() ([]string, []link) {
			ids := rivals(nodes, endings)
			return ids, scattered(linksAmong(ids, links))
		})
	}
	mixed("in no order", 9, 17, Rivals)
	mixed("in no order", 33, 140, Rivals)
	mixed("in no order", 130, 260, Rivals)
	mixed("in no order", 400, 60, Rivals)
	mixed("in no order", 30, 600, Rivals)
	mixed("of ASCII", 270, 1400, asciiRivals)
	if p.op == protocol.Diff {
		mixed("in no order", 1030, 4140, Rivals) // each class is past 1,024 entries
	} else {
		mixed("in no order", 1030, 1400, Rivals)
	}
	for _, a := range arrangements {
		ask(a.name, 270, 270, func() ([]string, []link) {
			ids := a.arrange(rivals(270, Rivals))
			return ids, listOf(270, func(i int) link { return link{ids[i], ids[0], "read", inBoth} })
		})
	}
	// The edges ascend, except for two that differ only in one field.
	sortedButFor := func(field, later string) {
		p.upTo(1<<16).ask("270 edges that are sorted but for their "+field, func() request {
			g := plainGraph(30, 269, declared)
			g.edges = inserted(g.edges, 157, any(g.edges[157].(object).With(field, later)))
			return p.admit(g, declared)
		})
	}
	sortedButFor("to", name(29))
	sortedButFor("kind", "supervise")
	if p.op == protocol.EncodeGraph {
		sortedButFor("provenance", observed)
		return
	}
	for c := range classCount {
		ask("all but the last four in "+classNames[c], 70, 300, func() ([]string, []link) {
			ids := rivals(70, Rivals)
			links := linksAmong(ids, 300)
			for i := range links[:296] {
				links[i].class = c
			}
			return ids, links
		})
	}
}

func largeGraphOfVersion(p prober) {
	labels := 300
	if p.op == protocol.Diff {
		labels = 700
	}
	p.graphRule("G4 H1", "D2 H1").upTo(1<<18).ask(fmt.Sprintf("version %d, with 270 nodes and %d labels", p.version, labels), func() request {
		ids := rivals(270, Rivals)
		return p.wire(ids, linksAmong(ids, labels))
	})
}

func largeGraphsOfVersionsHeld(p prober) {
	for _, version := range []int{1, 2} {
		largeGraphOfVersion(p.holding(protocol.Diff, version))
		largeGraphOfVersion(p.holding(protocol.EncodeGraph, version))
	}
	writer := p.holding(protocol.EncodeGraph, mainVersion)
	writer.on("G4").upTo(1<<19).ask("1,030 nodes and 1,400 labels", func() request {
		ids := rivals(1030, Rivals)
		return writer.wire(ids, linksAmong(ids, 1400))
	})
	largeGraphOfVersion(p.needing("v4").holding(protocol.EncodeGraph, 4))
}
