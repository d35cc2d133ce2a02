package history

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/verifier"
)

// A reading is what a history takes from a record's bytes.
type reading struct {
	record
	series  string
	edges   *outline.Edges
	signs   []signedLabel // of the declared graph, if that was delivered
	dated   bool          // its window has a start, readable or not
	problem error         // why the record has no place
	hint    string        // the way out of that, if there is one
}

// clockSkew is how far the clock of a record's writer may be ahead of ours.
const clockSkew = time.Minute

// inspect reads a record while the audit holds its bytes, on any goroutine.
func (h *History) inspect(r *audit.Result, data []byte) any {
	if r.Kind != verifier.Diff {
		return nil
	}
	classes, windowText := outline.Split(data)
	read := &reading{edges: h.reader.Read(classes), signs: signedLabelsOf(r.Declared)}
	read.version, read.algorithm = uint8(r.Version), uint8(slices.Index(versions.Algorithms, r.Algorithm))
	if r.Algorithm == "sha256" {
		hex.Decode(read.digest[:], []byte(r.Hash))
	} else {
		read.digest = sha256.Sum256(data)
	}
	if read.series, read.problem = h.seriesOf(r, windowText, read.edges.Servers); read.problem != nil {
		read.hint = HintSeries
	}
	h.readWindow(read, windowText)
	if r.Undecided() && read.problem == nil {
		_, read.problem = verifier.Check(data)
	}
	return read
}

func (h *History) readWindow(read *reading, text []byte) {
	start, err := h.TimeAt(text, h.StartAt)
	read.dated = !errors.Is(err, outline.ErrNoMember)
	var end time.Time
	if err == nil {
		end, err = h.TimeAt(text, h.EndAt)
	}
	switch {
	case err != nil:
		read.problem, read.hint = err, outline.HintWindows
	case end.Before(start):
		read.problem = fmt.Errorf("its window ends before it starts: %s to %s", FormatTime(start), FormatTime(end))
	case end.Sub(h.Now) > clockSkew:
		read.problem = fmt.Errorf("its window ends in the future, at %s, so it vouches for no time", FormatTime(end))
	default:
		read.window = window{instantOf(start), instantOf(end)}
	}
}

// seriesOf returns the name of a record's series. That of a quiet record may have to wait.
func (h *History) seriesOf(r *audit.Result, windowText []byte, servers []string) (string, error) {
	switch {
	case h.SeriesBy == ByNothing, h.SeriesBy == ByServer && len(servers) == 0:
		return "", nil
	case h.SeriesBy == ByServer && len(servers) > 1:
		return "", fmt.Errorf("its ids name several servers (%s), and none is at every edge", firstFew(servers))
	case h.SeriesBy == ByServer:
		return servers[0], nil
	case h.SeriesBy == ByFolder:
		return filepath.ToSlash(filepath.Dir(r.Path)), nil
	}
	value, err := outline.ValueAt(windowText, h.SeriesBy)
	switch {
	case err != nil:
		return "", err
	case value.Kind() == 'n':
		return "", fmt.Errorf("%s in its window is null, which names no series", h.SeriesBy)
	case value.Kind() == '"':
		return jsontree.Unquote(value), nil
	}
	return string(value), nil
}
