package archive

import (
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// This file pairs NAME.json, or NAME.diff.json, with NAME.declared.json and NAME.observed.json.
//
// A graph belongs to the nearest record of its name: the one beside it, or else
// one in a parallel folder, whose path differs in one name, or else any that has no other.

// A Pair is the graphs that were delivered for a record.
type Pair struct {
	Declared, Observed Ref
	IsFar              bool  // they are neither beside the record nor parallel to it, and so may be another's
	Err                error // set if it is not clear which they are
}

var sides = [2]string{".declared", ".observed"}

// isGraph also knows declared.json, which belongs to no record by its name.
func isGraph(name string) bool {
	const shortest = len("declared.json")
	return len(name) >= shortest && hasExt(WithoutGzip(name), ".json") && hasExt("."+withoutExt(WithoutGzip(name)), sides[:]...)
}

// recordName returns the NAME of a record or of its graph, or "".
func recordName(name string) string {
	if name = WithoutGzip(name); !hasExt(name, ".json") {
		return ""
	}
	if name = withoutExt(name); hasExt(name, ".diff", sides[0], sides[1]) {
		return withoutExt(name)
	}
	return name
}

// graphsOf yields the graphs beside a record.
func (f *folder) graphsOf(record string) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		name := recordName(record)
		if name == "" || isGraph(record) {
			return
		}
		for e := range f.startingWith(name + ".") {
			if isGraph(e.name) && recordName(e.name) == name && !yield(e) {
				return
			}
		}
	}
}

func (inv *Inventory) addGraph(s site) {
	s.dir.pin()
	inv.graphs[recordName(s.name)] = append(inv.graphs[recordName(s.name)], s)
}

// A claimant is the records of one name in one folder, and the graphs that may be theirs.
type claimant struct {
	records []site
	graphs  [2][]site
	rival   *claimant // another that has the same right to one of them
	isFar   bool
}

func (inv *Inventory) pairGraphs() {
	if len(inv.graphs) == 0 {
		return
	}
	records := map[string][]site{}
	for s := range inv.sites {
		if name := recordName(s.name); inv.graphs[name] != nil && s.kind == kindRecords && !isGraph(s.name) {
			s.dir.pin()
			records[name] = append(records[name], s)
		}
	}
	var lost []File
	hasPairs := false
	for _, name := range slices.Sorted(maps.Keys(inv.graphs)) {
		graphs := inv.graphs[name]
		hasNoRecord := pair(records[name], graphs)
		for i, g := range graphs {
			if hasPairs = hasPairs || g.isPaired; !g.isPaired && !g.isGiven {
				inv.UnusedGraphs = append(inv.UnusedGraphs, g.path)
			}
			if i > 0 && g.dir.home != "" && graphs[i-1].dir == g.dir && hasNoRecord[g.entry] {
				lost = append(lost, File{Ref: Ref{Path: g.path}, Role: Missing, Err: fmt.Errorf("the graphs of %s were delivered, but unlike others they have no record", name)})
			}
		}
	}
	if inv.graphs = nil; hasPairs { // graphs alone are a delivery like any other
		inv.lost = append(inv.lost, lost...)
	}
}

// pair gives the records of one name their graphs, and returns the graphs that have no record.
func pair(records, graphs []site) (orphans map[*entry]bool) {
	var all []*claimant
	beside := map[*folder]*claimant{}
	for _, s := range records {
		if beside[s.dir] == nil {
			beside[s.dir] = new(claimant)
			all = append(all, beside[s.dir])
		}
		beside[s.dir].records = append(beside[s.dir].records, s)
	}
	var apart, far []site
	for _, g := range graphs {
		if c := beside[g.dir]; c != nil {
			give(g, []*claimant{c})
		} else {
			apart = append(apart, g)
		}
	}
	if len(apart) > 0 {
		far = giveParallel(all, apart)
	}
	var lacking [2][]*claimant
	for _, c := range all {
		for side := range sides {
			if c.graphs[side] == nil {
				lacking[side] = append(lacking[side], c)
			}
		}
	}
	for _, g := range far {
		if orphans == nil {
			orphans = map[*entry]bool{}
		}
		rest := lacking[sideOf(g)]
		if orphans[g.entry] = len(rest) == 0; len(rest) > 0 {
			rest[0].isFar = true
			give(g, rest)
		}
	}
	for _, c := range all {
		c.settle()
	}
	return orphans
}

// giveParallel gives graphs to the records in parallel folders, and returns those that have none.
func giveParallel(all []*claimant, graphs []site) (far []site) {
	byKey := map[string][]*claimant{}
	for _, c := range all {
		for _, key := range parallelKeys(c.records[0].dir) {
			byKey[key] = append(byKey[key], c)
		}
	}
	for _, g := range graphs {
		var near []*claimant
		for _, key := range parallelKeys(g.dir) {
			for _, c := range byKey[key][:min(len(byKey[key]), 2)] { // two are enough to be in doubt
				if !slices.Contains(near, c) {
					near = append(near, c)
				}
			}
		}
		if give(g, near); near == nil {
			far = append(far, g)
		}
	}
	return far
}

// parallelKeys returns a folder's path, and that path without each of its names
// in turn. So records/shop and graphs/shop have a key in common.
func parallelKeys(f *folder) []string {
	names := strings.Split(strings.TrimPrefix(filepath.ToSlash(f.key), "."), "/")
	keys := []string{strings.Join(names, "/")}
	for i := range names {
		keys = append(keys, strings.Join(slices.Concat(names[:i], names[i+1:]), "/"))
	}
	return slices.Compact(keys)
}

func sideOf(graph site) int {
	if hasExt("."+withoutExt(WithoutGzip(graph.name)), sides[0]) {
		return 0
	}
	return 1
}

// give hands a graph to the first two of those who have a right to it.
func give(graph site, to []*claimant) {
	to = to[:min(len(to), 2)]
	for i, c := range to {
		c.graphs[sideOf(graph)] = append(c.graphs[sideOf(graph)], graph)
		if len(to) > 1 {
			c.rival = to[1-i]
		}
	}
}

func (c *claimant) settle() {
	declared, observed := c.graphs[0], c.graphs[1]
	if declared == nil || observed == nil {
		return
	}
	p := &Pair{Declared: declared[0].ref(), Observed: observed[0].ref(), IsFar: c.isFar}
	switch {
	case c.rival != nil:
		p.Err = fmt.Errorf("it is ambiguous whether %s is its graph, or that of %s", p.Declared.Path, c.rival.records[0].path)
	case len(declared) > 1:
		p.Err = fmt.Errorf("it is ambiguous whether %s or %s is its graph, or one has lost its record", declared[0].path, declared[1].path)
	case len(observed) > 1:
		p.Err = fmt.Errorf("it is ambiguous whether %s or %s is its graph, or one has lost its record", observed[0].path, observed[1].path)
	}
	for _, g := range slices.Concat(declared, observed) {
		g.isPaired = true
	}
	for _, s := range c.records {
		s.note().pair = p
	}
}
