package replay

import "github.com/conform/conform/internal/files"

// The sides of a pair, in the order of its arrays.
var sides = [2]string{"baseline", "candidate"}

// A Pair is a baseline and a candidate that are yet to be read.
type Pair struct {
	name    string
	read    func(afford [2]afford) ([2]body, error)
	held    int    // bytes that are in memory already
	once    bool   // it may come from pipes, which cannot be read again
	missing string // the side that has no body, if there is one
}

// unreadable stands for the pairs that an error keeps us from finding.
func unreadable(name string, err error) Pair {
	return Pair{name: name, read: func([2]afford) ([2]body, error) { return [2]body{}, err }}
}

// Files returns the pair of bodies that two files hold.
func (in Input) Files(baseline, candidate string) Pair {
	p := in.files(files.Name(baseline)+" and "+files.Name(candidate), [2]string{baseline, candidate})
	p.once = true
	return p
}

func (in Input) files(name string, paths [2]string) Pair {
	return Pair{name: name, read: func(afford [2]afford) (bodies [2]body, err error) {
		for side, path := range paths {
			if bodies[side], err = in.file(path, afford[side]); err != nil {
				break
			}
		}
		return bodies, err
	}}
}
