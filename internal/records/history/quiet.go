package history

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
	layout := h.layout()
	for _, q := range h.quiet {
		name, found := q.series, true
		if h.SeriesBy == ByServer {
			name, found = layout.seriesAt(h.placesAround(q.source))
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

// A layout tells where the records of each server lie. A place is a folder, a container or a log.
type layout struct {
	servers  []string // that have records
	expected []string
	held     map[string][]string // by place: up to two of the servers within it
	namedAt  map[int]string      // the depths of places that are named after their server, with the extension
}

func (h *History) layout() layout {
	l := layout{expected: h.Expect, held: map[string][]string{}, namedAt: map[int]string{}}
	for _, server := range slices.Sorted(maps.Keys(h.series)) {
		s := h.series[server]
		if server == "" && s.Len() == 0 { // only records that failed, and whose edges cannot be read
			continue
		}
		l.servers = append(l.servers, server)
		for _, file := range s.files() {
			for _, place := range h.placesAround(file) {
				if len(l.held[place]) < 2 && !slices.Contains(l.held[place], server) {
					l.held[place] = append(l.held[place], server)
				}
				if extension, isNamed := strings.CutPrefix(filepath.Base(place), server); isNamed && server != "" && (extension == "" || extension[0] == '.') {
					l.namedAt[depth(place)] = extension
				}
			}
		}
	}
	return l
}

// seriesAt returns the series of a quiet record, from the nearest place around it
// that tells. Where shop's records lie in shop/, those in crm/ beside it are crm's,
// even if crm was quiet all year. If no place tells, it is the only series.
func (l layout) seriesAt(places []string) (name string, found bool) {
	for _, place := range places {
		extension, othersAreNamed := l.namedAt[depth(place)]
		name, isAlike := strings.CutSuffix(filepath.Base(place), extension)
		switch servers := l.held[place]; {
		case len(servers) == 1:
			return servers[0], true
		case slices.Contains(l.servers, name) || slices.Contains(l.expected, name):
			return name, true
		case servers != nil:
			return "", false
		case othersAreNamed && isAlike:
			return name, true
		}
	}
	if len(l.servers) == 1 {
		return l.servers[0], true
	}
	return "", l.servers == nil
}

// placesAround returns a record's log if it is in one, then its folder, and so on outwards.
func (h *History) placesAround(s source) (places []string) {
	path := h.paths[s.path]
	if s.line > 0 {
		places = append(places, path)
	}
	for folder := filepath.Dir(path); folder != path; folder = filepath.Dir(path) {
		path, places = folder, append(places, folder)
	}
	return places
}

func depth(place string) int { return strings.Count(filepath.ToSlash(place), "/") }

// files returns a record from each of a series' files, whether it passed or not.
func (s *Series) files() []source {
	byPath := map[int32]source{}
	for _, r := range s.records {
		byPath[r.path] = r.source
	}
	for _, c := range s.failed {
		byPath[c.path] = c.source
	}
	return slices.SortedFunc(maps.Values(byPath), source.compare)
}
