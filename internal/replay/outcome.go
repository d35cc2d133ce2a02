package replay

import (
	"hash/maphash"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// An outcome is what is kept of one pair among many.
type outcome struct {
	name    string
	missing string // the side that has no body
	err     error
	verdict
	paths, absorbed []string // the first of each
	changes         map[string]*change
	ungrouped       bool // it has differences that are not among its changes
}

// What an outcome keeps is bounded, whatever the pair holds.
const (
	pathsPerPair   = 100
	changesPerPair = 1000
	longestPath    = 2000
)

// A change is the differences of one pair that one mask would hide.
type change struct {
	example example
	order   int // among the changes of its pair
	// sums has the sum of the hashes of each side's values. They are equal if the
	// values only changed places, as they seem to when noise keeps the right
	// elements from being paired.
	sums [2]uint64
	// first has the hash of each side's first value, and noisy whether those look like noise.
	first [2]uint64
	noisy bool
}

// An example is a difference, cut and spelled to be shown.
type example struct{ pair, path, baseline, candidate string }

var seed = maphash.MakeSeed()

// outcome compares a pair. Its error is in the outcome too.
func (c Comparison) outcome(p pair, memory *room) (*outcome, error) {
	o := &outcome{name: p.name, missing: p.missing, changes: map[string]*change{}}
	if p.missing != "" {
		return o, nil
	}
	v, err := c.compare(p, memory, func(f bodydiff.Finding) error {
		o.add(f, c.Input)
		return nil
	})
	if err != nil {
		return &outcome{name: p.name, err: err}, err
	}
	o.verdict = v
	return o, nil
}

func (o *outcome) add(f bodydiff.Finding, in Input) {
	if f.Absorbed {
		o.absorbed = keep(o.absorbed, f.Path)
		return
	}
	if !f.Repeated {
		o.paths = keep(o.paths, f.Path)
	}
	mask := maskOf(f.Path)
	c, hashes := o.changes[mask], [2]uint64{maphash.String(seed, f.Baseline), maphash.String(seed, f.Candidate)}
	if c == nil {
		if len(o.changes) == changesPerPair || len(mask) > longestPath {
			o.ungrouped = true
			return
		}
		c = &change{example: example{pair: o.name, path: f.Path}, order: len(o.changes), first: hashes}
		c.noisy = looksLikeNoise(f.Path, f.Baseline, f.Candidate)
		c.example.baseline, c.example.candidate = in.excerpts(f.Difference)
		o.changes[mask] = c
	}
	c.sums[baseline] += hashes[baseline]
	c.sums[candidate] += hashes[candidate]
}

func keep(paths []string, path string) []string {
	if len(paths) == pathsPerPair {
		return paths
	}
	return append(paths, display.Clip(path, longestPath))
}

func (o *outcome) agrees() bool { return o.err == nil && o.missing == "" && o.differences == 0 }

// inOrder returns the masks of the changes, in the order that they were found.
func (o *outcome) inOrder() []string {
	masks := make([]string, len(o.changes))
	for mask, c := range o.changes {
		masks[c.order] = mask
	}
	return masks
}
