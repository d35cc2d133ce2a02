package history

import (
	"path/filepath"
	"slices"

	"github.com/conform/conform/internal/records/audit"
)

// A quiet is a record with no edges. No id names its server, so it waits until
// the other records have shown which series there are, and where they lie.
type quiet struct {
	*record
	series string        // unless series are by server
	result *audit.Result // kept if the keyring may yet fail it
}

func (h *History) addQuiet(r *audit.Result, read *reading) {
	q := quiet{record: h.keep(r, read), series: read.series}
	if r.OK() && h.Keyring.Limits(r.Signer) != nil {
		q.result = r
	}
	h.quiet = append(h.quiet, q)
}

// placeQuiet adds each quiet record to its series, if its key may sign for that.
func (h *History) placeQuiet(fail func(*audit.Result, audit.Failure)) {
	if len(h.quiet) == 0 {
		return
	}
	seriesAt := h.seriesFinder()
	for _, q := range h.quiet {
		name, found := q.series, true
		if h.SeriesBy == ByServer {
			name, found = seriesAt(h.paths[q.path])
		}
		if !found {
			const reason = "it has no edges, so no id names its server, and its folder is not that of one series"
			h.unplaced = append(h.unplaced, unplaced{q.source, "", appendNew(&h.reasons, reason)})
			h.addHint(HintSeries)
			continue
		}
		s := h.seriesNamed(name)
		if h.SeriesBy == ByServer && name != "" {
			s.addServers([]string{name})
		}
		if failure := h.askKeyring(q, s.servers); failure.OK() {
			s.records = append(s.records, q.record)
		} else {
			h.failures++
			s.failed = append(s.failed, claim{q.window, q.source})
			fail(q.result, failure)
		}
	}
}

// askKeyring fails a quiet record unless its key may sign for one of the servers of its series.
func (h *History) askKeyring(q quiet, servers []string) (failure audit.Failure) {
	if q.result == nil {
		return failure
	}
	for _, server := range servers {
		if failure = h.Keyring.Check(q.result.Signer, q.start.time(), server); failure.OK() {
			break
		}
	}
	return failure
}

// seriesFinder returns a function that gives the series of a quiet record in some
// file. That is the only series, or else that of the nearest place which tells:
// the file or a folder around it that holds records of just one, or has its name.
func (h *History) seriesFinder() func(path string) (name string, found bool) {
	names := map[string]bool{}
	for _, name := range h.Expect {
		names[name] = true
	}
	held := map[string][]string{} // by file or folder: up to two of the series within it
	for name, s := range h.series {
		if name == "" && s.Len() == 0 { // only records that failed, and whose edges cannot be read
			continue
		}
		names[name] = true
		for path := range s.files() {
			for _, place := range placesAround(h.paths[path]) {
				if len(held[place]) < 2 && !slices.Contains(held[place], name) {
					held[place] = append(held[place], name)
				}
			}
		}
	}
	return func(path string) (string, bool) {
		if len(names) <= 1 {
			for name := range names {
				return name, true
			}
			return "", true
		}
		for _, place := range placesAround(path) {
			switch series, name := held[place], filepath.Base(place); {
			case len(series) == 1:
				return series[0], true
			case names[name]:
				return name, true
			case series != nil:
				return "", false
			}
		}
		return "", false
	}
}

// placesAround returns a path, its folder, and so on outwards.
func placesAround(path string) []string {
	places := []string{path}
	for folder := filepath.Dir(path); folder != path; folder = filepath.Dir(path) {
		path, places = folder, append(places, folder)
	}
	return places
}

// files returns the files of a series' records, whether they passed or not.
func (s *Series) files() map[int32]bool {
	paths := map[int32]bool{}
	for _, r := range s.records {
		paths[r.path] = true
	}
	for _, c := range s.failed {
		paths[c.path] = true
	}
	return paths
}
