package replay

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// A Comparison is how pairs are compared.
type Comparison struct {
	Input
	bodydiff.Options
	Masks []bodydiff.Mask
}

// A verdict is what comparing a pair gives, beside its findings.
type verdict struct {
	differences int
	hidden      []int // by each mask, in both bodies
	notes       []note
}

// compare reads and compares a pair, and reports each finding.
func (c Comparison) compare(p Pair, memory *room, report func(bodydiff.Finding)) (v verdict, err error) {
	bodies, err := p.read([2]afford{memory.of(0), memory.of(1)})
	if err != nil {
		return v, err
	}
	// B3 stands for a string inside a body, and under --exact.
	var doubtful atomic.Bool
	read, err := c.read(bodies, memory, func(form []byte, whole bool) bool {
		if !looksLikeText(form) {
			return false
		}
		if whole && !c.Exact {
			return true
		}
		doubtful.Store(true)
		return false
	})
	if err != nil {
		return v, err
	}
	v.notes = readingNotes(bodies, [2]error{read[0].Fault(), read[1].Fault()})
	v.hidden = read[0].Hidden()
	for i, n := range read[1].Hidden() {
		v.hidden[i] += n
	}
	var noRoom error
	err = bodydiff.Walk(read[0], read[1], c.Options, func(f bodydiff.Finding) {
		if !f.Absorbed {
			v.differences++
		}
		noRoom = cmp.Or(noRoom, memory.toPrint(f))
		if noRoom == nil {
			report(f)
		}
	})
	if _, ok := errors.AsType[*bodydiff.LimitError](err); ok {
		return v, cannotCompare(bodies, err)
	}
	if err := cmp.Or(err, noRoom); err != nil {
		return v, err
	}
	if v.differences == 0 && doubtful.Load() {
		v.notes = append(v.notes, c.doubt(bodies, memory)...)
	}
	return v, nil
}

// read reads both bodies, at once if that is worth a goroutine.
func (c Comparison) read(bodies [2]body, memory *room, isText func([]byte, bool) bool) (read [2]*bodydiff.Body, err error) {
	var errs [2]error
	readSide := func(side int) {
		b := bodies[side]
		read[side], errs[side] = bodydiff.Reader{Masks: c.Masks, IsText: isText, Afford: memory.of(side)}.Read(b.text)
		if limit, ok := errors.AsType[*bodydiff.LimitError](errs[side]); ok {
			limit.Body = sides[side]
			errs[side] = cannotCompare(bodies, limit)
		} else if errs[side] == nil && b.isValue && read[side].Fault() != nil {
			errs[side] = fmt.Errorf("%s is not JSON: in it, %s", b.name, b.fault(read[side].Fault()))
		}
	}
	var other sync.WaitGroup
	if len(bodies[0].text) > small {
		other.Go(func() { readSide(0) })
	} else {
		readSide(0)
	}
	readSide(1)
	other.Wait()
	return read, cmp.Or(errs[0], errs[1])
}

func cannotCompare(bodies [2]body, err error) error {
	return fmt.Errorf("cannot compare %s with %s: %w", bodies[0].name, bodies[1].name, err)
}

// doubt returns a note if two bodies agree only because strings that look like
// text were read as forms. It compares them again to find out.
func (c Comparison) doubt(bodies [2]body, memory *room) []note {
	var path string
	read, err := c.read(bodies, memory, func(form []byte, _ bool) bool { return looksLikeText(form) })
	if err == nil {
		err = bodydiff.Walk(read[0], read[1], c.Options, func(f bodydiff.Finding) {
			if path == "" && !f.Absorbed {
				path = f.Path
			}
		})
	}
	if err == nil && path == "" {
		return nil
	}
	return []note{{formReading, fmt.Sprintf("%s and %s agree only because text with a line break or markup was read as a form (B3); as text they differ at %s",
		bodies[0].name, bodies[1].name, printed(display.Clip(cmp.Or(path, "$"), longestPath)))}}
}

// Notes returns what the user may not have meant by a path or a mask.
func (c Comparison) Notes() []string {
	notes := ignoreNotes(c.Ignore)
	for _, m := range c.Masks {
		switch m.String() {
		case "$", "$.*", "$[*]", "$..*", "$..[*]":
			notes = append(notes, fmt.Sprintf("--mask '%s' hides all that a body holds", m))
		}
	}
	return notes
}
