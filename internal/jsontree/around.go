package jsontree

import "slices"

// ParseAround is Parse for the way to every object that has one of the names, and for two
// levels below it. All other arrays and objects are left as ParseTop leaves them.
func ParseAround(text []byte, names []string) (any, error) {
	wanted := startsAround(text, names)
	return parse(text, func(start int64, _ int) bool { return wanted[start] })
}

// startsAround returns the offsets at which ParseAround's arrays and objects start.
func startsAround(text []byte, names []string) map[int64]bool {
	type container struct {
		start int64
		below int // how many levels inside it are wanted
	}
	wanted, open := map[int64]bool{}, []container{{start: -1}}
	for d := looseDecoder(text); ; {
		token, err := d.ReadToken()
		if err != nil {
			return wanted // the parser says what is wrong, if anything is
		}
		inner := &open[len(open)-1]
		switch within, read := d.StackIndex(d.StackDepth()); {
		case token.Kind() == '[' || token.Kind() == '{':
			if inner.below > 0 {
				wanted[d.InputOffset()-1] = true
			}
			open = append(open, container{d.InputOffset() - 1, inner.below - 1})
		case token.Kind() == ']' || token.Kind() == '}':
			open = open[:len(open)-1]
		case within == '{' && read%2 == 1 && slices.Contains(names, token.String()):
			inner.below = 2
			for i := len(open) - 1; i > 0 && !wanted[open[i].start]; i-- {
				wanted[open[i].start] = true
			}
		}
	}
}
