package jsontree

import (
	"unicode"
	"unicode/utf8"

	"github.com/conform/conform/internal/budget"
)

// This file estimates, from JSON text alone, the memory that work on it takes at
// its peak. The costs are in bytes. They are the sizes of the Go values involved,
// with room for a slice to grow, checked against BenchmarkDenseInput.
const (
	costOfValueByte  = 4   // of a value's text: its output, the output's copy, and a spare
	costOfOpenMember = 110 // while its object is checked for repeated names and sorted
	costOfMark       = 22  // in a run of combining marks, while the run is sorted
	costOfEdge       = 190 // through admission and sorting
	costOfNode       = 260 // more than that, for the tables of ids
	costOfMap        = 350 // a Go map that is not empty
	costOfMapMember  = 120
	costOfTreeValue  = 60 // decoded, and copied once
)

// WorstCost is the most that any of the estimates gives for one byte of text.
const WorstCost = 300

// A Census counts what takes memory in JSON text, which need not be valid.
type Census struct {
	size                     int64 // of the text
	values, objects, members int64 // objects that are not empty

	// Above the level that TakeCensus was given, the text is a graph's structure.
	structureBytes, elements, nodes, longestID int64
	// At that level objects become Go maps, and from there on the text is written as values.
	maps, mapMembers, valueBytes int64

	mostOpenMembers, longestMarkRun int64
}

// TakeCensus counts text in which labels, or a window, stand inside mapLevel-1 arrays and objects.
func TakeCensus(text []byte, mapLevel int) Census {
	c := Census{size: int64(len(text))}
	var open []int64 // the members so far of each array and object that is open
	var openMembers int64
	for i := 0; i < len(text) && len(open) <= maxDepth; i++ {
		start, last := i, len(open)-1
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			i = c.skipString(text, i)
			if len(open) == mapLevel-1 && string(text[start:min(i, len(text))]) == `"id` {
				c.nodes++
			}
		case '[', '{':
			open = append(open, 0)
			c.values++
		case ',':
			c.values++
		case ':':
			if last >= 0 {
				open[last]++
				openMembers++
				c.mostOpenMembers = max(c.mostOpenMembers, openMembers)
				c.countMember(open[last], len(open), mapLevel)
			}
		case ']', '}':
			if last >= 0 {
				open, openMembers = open[:last], openMembers-open[last]
			}
		}
		if n := int64(i + 1 - start); len(open) < mapLevel {
			c.structureBytes, c.longestID = c.structureBytes+n, max(c.longestID, n)
		} else {
			c.valueBytes += n
		}
	}
	return c
}

// countMember counts the nth member of an object at a level.
func (c *Census) countMember(nth int64, level, mapLevel int) {
	c.members++
	if nth == 1 {
		c.objects++
	}
	switch {
	case level == mapLevel && nth == 1:
		c.maps++
	case level == mapLevel:
		c.mapMembers++
	case level == mapLevel-1 && nth == 1:
		c.elements++
	}
}

// skipString returns the index of the quote that ends the string at start.
func (c *Census) skipString(text []byte, start int) int {
	i, marks := start+1, int64(0)
	for i < len(text) && text[i] != '"' {
		r, size := utf8.DecodeRune(text[i:])
		if r == '\\' {
			size = 2
		}
		if marks++; r < utf8.RuneSelf || !unicode.IsMark(r) {
			marks = 0
		}
		c.longestMarkRun = max(c.longestMarkRun, marks)
		i += size
	}
	return i
}

// ToEncode is the memory that the reference takes to read the text and write its bytes.
func (c Census) ToEncode() int64 {
	return c.size + c.structureBytes + c.elements*costOfEdge + c.nodes*costOfNode +
		(c.valueBytes+c.longestID)*costOfValueByte + c.maps*costOfMap + c.mapMembers*costOfMapMember +
		c.mostOpenMembers*costOfOpenMember + c.longestMarkRun*costOfMark
}

// ToCopy is the memory of one more copy of the output, as it grows, and of the graph.
func (c Census) ToCopy() int64 { return 2*(c.structureBytes+c.valueBytes) + c.elements*costOfEdge }

// ToDecode is the memory that Parse takes, with a copy of its tree in which objects are Go maps.
func (c Census) ToDecode() int64 {
	return c.size + c.values*costOfTreeValue + c.objects*costOfMap + c.members*costOfMapMember
}

// CheckMemory is [budget.Check] for work on size bytes of text. It calls estimate,
// which takes a pass over the text, only if the worst case would not fit.
func CheckMemory(name string, size int, estimate func() int64) error {
	if budget.Check(name, int64(size)*WorstCost) == nil {
		return nil
	}
	return budget.Check(name, estimate())
}
