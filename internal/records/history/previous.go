package history

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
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
			if isThere {
				p.Unchanged++
				now = now[1:]
			} else {
				lost = append(lost, then[0])
			}
		}
		for ; len(now) > 0 && now[0].window == w; now = now[1:] {
			fresh = append(fresh, now[0])
		}
		for i, l := range lost {
			loss := loss{listed: l}
			if i < len(fresh) {
				loss.now = fresh[i]
			}
			h.addLoss(loss)
		}
	}
}

func (h *History) addLoss(l loss) {
	switch p := h.Paper; {
	case h.inPeriod(l.listed.window):
		s := h.seriesNamed(p.names.Values[l.listed.series])
		s.losses = append(s.losses, l)
		if h.Start == nil && len(h.Series) > 0 && l.listed.start.time().Before(h.Series[0].Start) {
			h.addHint(HintPeriod)
		}
	case l.now != nil:
		p.RewrittenOutside++
	default:
		p.GoneOutside++
	}
}

// lost yields the series' records in the earlier paper that were rewritten, or have vanished.
func (s *Series) lost(yield func(Finding) bool) {
	for _, loss := range s.losses {
		l := loss.listed
		record := strings.TrimSuffix("record of "+s.Name, " of ") + " for "
		f := s.finding(Vanished, l.window, func() string {
			fate := "is no longer there"
			if failed := s.failedIn(l.window); failed != "" {
				fate = "is not among those that passed" + failed
			}
			return fmt.Sprintf("the earlier paper's %s%s (SHA-256 %.8x...) %s", record, l.window, l.digest, fate)
		})
		if now := loss.now; now != nil {
			f = s.finding(Rewritten, l.window, func() string {
				return fmt.Sprintf("the %s%s is not the earlier paper's: its SHA-256 was %.8x..., and is %.8x...", record, l.window, l.digest, now.digest)
			}, now.source)
		}
		if !yield(f) {
			return
		}
	}
}
