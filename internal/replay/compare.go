package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/conform/conform/reference/bodydiff"
)

// A Comparison is how pairs are compared.
type Comparison struct {
	Input
	bodydiff.Options
	Masks []Mask
	noise *noise // nil without a control
}

// A verdict is what comparing a pair gives, beside its findings.
type verdict struct {
	differences int
	reordered   int        // arrays that were absorbed
	hidden      []int      // by each of the user's masks, in both responses
	learnt      []maskName // the masks from the control that hid something
	notes       []note
}

// A response is a body and a head that have been read.
type response struct {
	parts   [len(roots)]*bodydiff.Body
	unended bool // it has a stream that ends within an event
}

// nothing stands for a part that was not recorded.
var nothing = func() *bodydiff.Body {
	all, _ := bodydiff.ParseMask("$")
	b, _ := bodydiff.Reader{Masks: []bodydiff.Mask{all}}.Read(nil)
	return b
}()

// compare reads and compares a pair, and reports each finding.
func (c Comparison) compare(p pair, memory *room, report func(bodydiff.Finding) error) (v verdict, err error) {
	bodies, err := p.read(memory)
	if err != nil {
		return v, err
	}
	read, err := c.readAll(bodies[:control], memory)
	if err != nil {
		return v, err
	}
	v.notes, v.hidden = c.readingNotes(bodies, read), hiddenBy(c.Masks, read)
	if c.noise != nil {
		if read, v.learnt, err = c.hideNoise(p, bodies, read, memory); err != nil {
			return v, err
		}
	}
	var stop error
	err = c.walk(read[baseline], read[candidate], func(f bodydiff.Finding) {
		if f.Absorbed {
			v.reordered++
		} else {
			v.differences++
		}
		if stop = cmp.Or(stop, memory.toPrint(f)); stop == nil {
			stop = report(f)
		}
	})
	if _, ok := errors.AsType[*bodydiff.LimitError](err); ok {
		return v, cannotCompare(bodies, err)
	}
	return v, cmp.Or(err, stop)
}

// walk compares two responses, the heads first.
func (c Comparison) walk(a, b response, report func(bodydiff.Finding)) error {
	if a.parts[headPart] != nothing || b.parts[headPart] != nothing {
		err := bodydiff.Walk(a.parts[headPart], b.parts[headPart], bodydiff.Options{Ignore: ignoredInHead(c.Ignore)}, func(f bodydiff.Finding) {
			f.Path, f.Entered = "@"+f.Path[1:], slices.Clone(f.Entered)
			for i := range f.Entered {
				f.Entered[i].Path = "@" + f.Entered[i].Path[1:]
			}
			report(f)
		})
		if err != nil {
			return err
		}
	}
	return bodydiff.Walk(a.parts[bodyPart], b.parts[bodyPart], c.Options, report)
}

// readAll reads some bodies, at once if that is worth goroutines.
func (c Comparison) readAll(bodies []body, memory *room) ([]response, error) {
	read, errs := make([]response, len(bodies)), make([]error, len(bodies))
	var large sync.WaitGroup
	for side, b := range bodies {
		if len(b.text) > small {
			large.Go(func() { read[side], errs[side] = c.read(bodies, side, memory) })
		} else {
			read[side], errs[side] = c.read(bodies, side, memory)
		}
	}
	large.Wait()
	return read, cmp.Or(errs...)
}

// read reads one side of a pair, with the user's masks.
func (c Comparison) read(bodies []body, side int, memory *room) (r response, err error) {
	b, afford := bodies[side], memory.of(side)
	reader := bodydiff.Reader{Afford: afford}
	if c.noise != nil {
		reader.Afford = func(bytes int64) error { return afford(copiesToLearn * bytes) }
	}
	if !c.Exact {
		reader.IsText = looksLikeText
		reader.Carries = func(s []byte, whole bool) bodydiff.Carried {
			mediaType := ""
			if whole {
				mediaType = b.mediaType
			}
			carries, unended := carried(s, mediaType)
			r.unended = r.unended || unended
			return carries
		}
	}
	r.parts = [...]*bodydiff.Body{nothing, nothing}
	if !b.absent {
		reader.Masks = rulesFor(bodyPart, c.Masks)
		r.parts[bodyPart], err = reader.Read(b.text)
	}
	if b.head != nil && err == nil {
		reader.Masks, reader.Afford, b.mediaType = rulesFor(headPart, c.Masks), nil, ""
		r.parts[headPart], err = reader.Read(b.head)
	}
	if limit, ok := errors.AsType[*bodydiff.LimitError](err); ok {
		limit.Body = sides[side]
		return r, cannotCompare(bodies, limit)
	}
	if err == nil && b.isValue && !b.absent && r.parts[bodyPart].Fault() != nil {
		return r, fmt.Errorf("%s is not JSON: in it, %s", b.name, b.fault(r.parts[bodyPart].Fault()))
	}
	return r, err
}

func cannotCompare(bodies []body, err error) error {
	return fmt.Errorf("cannot compare %s with %s: %w", bodies[baseline].name, bodies[candidate].name, err)
}

// masked returns copies of some responses, in which masks have hidden what they match.
func masked(responses []response, masks []Mask) []response {
	responses = slices.Clone(responses)
	for part := range roots {
		rules := rulesFor(part, masks)
		for i, r := range responses {
			if len(rules) > 0 && r.parts[part] != nothing {
				responses[i].parts[part] = r.parts[part].With(rules...)
			}
		}
	}
	return responses
}

// hiddenBy returns how many values each mask hid in the responses to which it was last applied.
func hiddenBy(masks []Mask, responses []response) []int {
	hidden := make([]int, len(masks))
	for _, r := range responses {
		for part, b := range r.parts {
			if b == nothing || len(masks) == 0 {
				continue
			}
			counts := b.Hidden()
			for i, m := range masks {
				if m.pattern[0] == roots[part] {
					hidden[i], counts = hidden[i]+counts[0], counts[1:]
				}
			}
		}
	}
	return hidden
}
