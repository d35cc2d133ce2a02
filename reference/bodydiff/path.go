package bodydiff

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A place is where a comparison stands. Places share the memory of their
// paths, so one is good only until its parent takes another step.
type place struct {
	path    []byte
	ignore  []string // the ignored paths that start with path, sorted
	entered []Entry
}

func root(sortedIgnore []string) place {
	return place{ignore: sortedIgnore}.extend([]byte("$"))
}

// ignored applies B8. A path sorts before all that start with it.
func (p place) ignored() bool {
	return len(p.ignore) > 0 && len(p.ignore[0]) == len(p.path)
}

// index takes the step [i] (B2).
func (p place) index(i int) place {
	return p.extend(append(strconv.AppendInt(append(p.path, '['), int64(i), 10), ']'))
}

// member takes the step .name (B2) or ["name"] (B14).
func (p place) member(name []byte) place {
	if len(name) == 0 || bytes.ContainsAny(name, `.[]"`) {
		return p.extend(append(appendQuoted(append(p.path, '['), name), ']'))
	}
	return p.extend(append(append(p.path, '.'), name...))
}

// enter goes into a string, which adds no step (B2).
func (p place) enter(k kind) place {
	p.entered = slices.Clip(append(p.entered, Entry{string(p.path), k == form}))
	return p
}

// extend moves to a path that starts with p's. Only the new step is compared
// with the ignored paths, so neither depth nor a long list costs much.
func (p place) extend(path []byte) place {
	ignore, from := p.ignore, len(p.path)
	if len(ignore) > 0 {
		step := string(path[from:])
		ignore = ignore[sort.Search(len(ignore), func(i int) bool { return ignore[i][from:] >= step }):]
		ignore = ignore[:sort.Search(len(ignore), func(i int) bool { return !strings.HasPrefix(ignore[i][from:], step) })]
	}
	return place{path, ignore, p.entered}
}

// appendQuoted quotes s by V5 alone. It neither normalises s nor replaces
// ill-formed bytes, so different strings stay different.
func appendQuoted(dst, s []byte) []byte {
	const special, letters = "\"\\\b\t\n\f\r", `"\btnfr`
	dst = append(dst, '"')
	for _, c := range s {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := strings.IndexByte(special, c); i >= 0 {
			dst = append(dst, '\\', letters[i])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}
