package history

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// A loss is a record of the earlier paper that is not there now.
type loss struct {
	listed *listed
	now    *record // that has its window instead, or nil
}

// compareWithPaper looks for each record of the paper, by its series, window and
// digest. Paths play no part, since next year's delivery will have others.
func (h *History) compareWithPaper() {
	p := h.Paper
	// Series whose names say nothing lasting form one group, in which any record may answer for any other.
	groupOf := func(series string) string {
		_, wasThere := p.series[series]
		isThere := h.series[series] != nil && h.series[series].Len() > 0
		namesLast := p.seriesBy == h.SeriesBy && h.SeriesBy != ByFolder && p.series[""] == nil
		if namesLast || wasThere && isThere {
			return "/" + series
		}
		return ""
	}
	then, now := map[string][]*listed{}, map[string][]*record{}
	for name, records := range p.series {
		slices.SortFunc(records, compareListed)
		copies := func(a, b *listed) bool { return compareListed(a, b) == 0 } // removing one loses nothing
		then[groupOf(name)] = append(then[groupOf(name)], slices.CompactFunc(records, copies)...)
	}
	for _, s := range h.Series {
		now[groupOf(s.Name)] = append(now[groupOf(s.Name)], s.records...)
	}
	for group := range then {
		slices.SortFunc(then[group], compareListed)
		slices.SortFunc(now[group], compareRecords)
		h.compareGroup(then[group], now[group])
	}
	slices.SortFunc(p.losses, func(a, b loss) int {
		return cmp.Or(cmp.Compare(p.names.Values[a.listed.series], p.names.Values[b.listed.series]), compareListed(a.listed, b.listed))
	})
}

func compareListed(a, b *listed) int {
	if order := a.window.compare(b.window); order != 0 {
		return order
	}
	return bytes.Compare(a.digest[:], b.digest[:])
}

// compareGroup walks two sorted lists side by side. Each record answers for one of the paper's at most.
func (h *History) compareGroup(then []*listed, now []*record) {
	p := h.Paper
	for len(then) > 0 {
		w := then[0].window
		for len(now) > 0 && now[0].window.compare(w) < 0 {
			now = now[1:]
		}
		var lost []*listed
		var fresh []*record
		for ; len(then) > 0 && then[0].window == w; then = then[1:] {
			for ; len(now) > 0 && now[0].window == w && bytes.Compare(now[0].digest[:], then[0].digest[:]) < 0; now = now[1:] {
				fresh = append(fresh, now[0])
			}
			isThere := len(now) > 0 && now[0].window == w && now[0].digest == then[0].digest
			switch {
			case isThere:
				p.Unchanged++
				now = now[1:]
			case h.inPeriod(w):
				lost = append(lost, then[0])
			default:
				p.Outside++
			}
		}
		for ; len(now) > 0 && now[0].window == w; now = now[1:] {
			fresh = append(fresh, now[0])
		}
		for i, l := range lost {
			p.losses = append(p.losses, loss{listed: l})
			if i < len(fresh) {
				p.losses[len(p.losses)-1].now = fresh[i]
			}
		}
	}
}

// losses yields the records of the earlier paper that were rewritten, or have vanished.
func (h *History) losses(yield func(Finding) bool) {
	if h.Paper == nil {
		return
	}
	for _, loss := range h.Paper.losses {
		l := loss.listed
		name := h.Paper.names.Values[l.series]
		s := cmp.Or(h.series[name], &Series{Name: name, history: h})
		f := s.finding(Vanished, l.window, func() string {
			return fmt.Sprintf("the earlier paper lists a record of %s (SHA-256 %.8x…), which is no longer there%s", l.window, l.digest, s.failedIn(l.window))
		})
		if now := loss.now; now != nil {
			f = s.finding(Rewritten, l.window, func() string {
				return fmt.Sprintf("the record of %s is not the one in the earlier paper: its SHA-256 was %.8x…, and is %.8x…", l.window, l.digest, now.digest)
			}, now.source)
		}
		if !yield(f) {
			return
		}
	}
}
