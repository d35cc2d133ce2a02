package replay

import (
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/conform/conform/internal/files"
)

// The recordings, in the order in which every list here has them. A list without
// a control is one shorter.
const (
	baseline = iota
	candidate
	control
)

var sides = [...]string{"baseline", "candidate", "control"}

// An Input says how recordings are read.
type Input struct {
	Exact    bool  // a body is its bytes, however it was saved
	MaxBytes int64 // of a file, of its content, or of a line
	HAR      HAROptions
}

// A Replay is the pairs of some recordings. It must be closed, even after an error.
type Replay struct {
	Input
	pairs      iter.Seq[pair] // with a control, it can be run through again
	hasControl bool
	single     bool // it is one pair of files
	har        harFindings
	opened     []io.Closer
}

// Close closes the files.
func (r *Replay) Close() (err error) {
	for _, file := range r.opened {
		err = errors.Join(err, file.Close())
	}
	return err
}

// A pair is a baseline and a candidate, and perhaps a control, that are yet to be read.
type pair struct {
	name    string
	number  int    // in its replay, from 0
	route   string // what its request has in common with others to the same endpoint, if that is known
	read    func(*room) ([]body, error)
	held    int    // bytes that are in memory already
	missing string // the side that has no body, if there is one
}

// unreadable stands for the pairs that an error keeps us from finding.
func unreadable(name string, err error) pair {
	return pair{name: name, read: func(*room) ([]body, error) { return nil, err }}
}

// Files takes a file for each side. They are HAR files, or else the bodies of one pair.
func (r *Replay) Files(paths []string) error {
	r.hasControl = len(paths) > control
	inputs, err := r.openAll(paths)
	if err != nil {
		return err
	}
	if !r.Exact && (slices.ContainsFunc(paths, hasHARName) || slices.ContainsFunc(inputs, startsAsHAR)) {
		r.pairs, err = r.harPairs(paths, inputs)
		return err
	}
	r.single = true
	r.pairs = slices.Values([]pair{{
		name: files.Name(paths[baseline]) + " and " + files.Name(paths[candidate]),
		read: eachSide(len(paths), func(side int, afford afford) (body, error) { return r.body(paths[side], inputs[side], afford) }),
	}})
	return nil
}

// open opens a file, or stdin for "-", until the replay is closed.
func (r *Replay) open(path string, maxBytes int64) (files.Input, error) {
	in, err := files.Open(path, maxBytes)
	if err == nil {
		r.opened = append(r.opened, in)
	}
	return in, files.Named(path, err)
}

func (r *Replay) openAll(paths []string) (inputs []files.Input, err error) {
	inputs = make([]files.Input, len(paths))
	for side, path := range paths {
		if inputs[side], err = r.open(path, r.MaxBytes); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// eachSide returns what reads a pair, side by side.
func eachSide(count int, read func(side int, afford afford) (body, error)) func(*room) ([]body, error) {
	return func(memory *room) (bodies []body, err error) {
		bodies = make([]body, count)
		for side := range bodies {
			if bodies[side], err = read(side, memory.of(side)); err != nil {
				return nil, err
			}
		}
		return bodies, nil
	}
}
