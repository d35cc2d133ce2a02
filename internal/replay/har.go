package replay

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
)

// HAROptions say how the entries of HAR files are paired, and what counts in them.
type HAROptions struct {
	IgnoreHost   bool
	IgnoreParams []string // of queries, forms and JSON requests
	SkipURLs     []string // an entry whose URL holds one of these is left out
	Headers      []string // of responses, which count beside the status and the media type
}

// harFindings are what a replay's HAR files showed beside their pairs.
type harFindings struct {
	read    bool
	skipped map[string]int  // entries, by the file's name
	headers map[string]bool // those of the options that some response has
}

// checkHAROptions fails if an option had nothing to act on, and so checked nothing.
func (r *Replay) checkHAROptions() error {
	if o := r.HAR; !r.har.read && (o.IgnoreHost || len(o.IgnoreParams)+len(o.SkipURLs)+len(o.Headers) > 0) {
		return errors.New("--header, --ignore-host, --ignore-param and --skip-url are for HAR files, and none was read")
	}
	for _, name := range r.HAR.Headers {
		if !r.har.headers[name] {
			return fmt.Errorf("no response has the header %q", name)
		}
	}
	return nil
}

// hasHARName also knows the compressed files of mitmproxy and of Playwright.
func hasHARName(path string) bool {
	return slices.ContainsFunc([]string{".har", ".har.gz", ".har.zip", ".zhar"}, func(end string) bool { return strings.HasSuffix(strings.ToLower(path), end) })
}

// harStart asks for more than a member log, which any body may have.
var harStart = regexp.MustCompile(`(?s)^\s*\{\s*"log"\s*:\s*\{.*(` +
	`"creator"\s*:\s*\{.*"(entries|pages)"\s*:\s*\[|` +
	`"entries"\s*:\s*\[\s*\{.*"request"\s*:\s*\{.*"url"\s*:)`)

func startsAsHAR(file files.Input) bool {
	if _, name := zippedHAR(file); name != "" {
		return true
	}
	text, err := textOf(file.Raw())
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(text, 64<<10))
	return harStart.Match(head)
}

// zippedHAR returns a zip file as Playwright writes it, and the name of the one HAR file in it.
func zippedHAR(file files.Input) (fs.FS, string) {
	if !bytes.Equal(file.Head(2), []byte("PK")) {
		return nil, ""
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, ""
	}
	if names, _ := fs.Glob(archive, "*.har"); len(names) == 1 {
		return archive, names[0]
	}
	return nil, ""
}

// A harFile is a HAR file whose entries are read when their turn comes.
type harFile struct {
	Input
	name     string
	text     files.Input
	attached func(name string) (io.ReadCloser, error) // opens a body that is saved beside it
	entries  []harEntry
	// byRequest has the entries of each request, in their order.
	byRequest map[requestKey][]int
}

// A harEntry is where an entry is, and what pairs it.
type harEntry struct {
	request
	start, end int64
	repeat     int // how many entries before it have the same request
}

// harPairs pairs the entries of a HAR file for each side by their requests, and
// repeats in their order.
func (r *Replay) harPairs(paths []string, inputs []files.Input) (iter.Seq[pair], error) {
	if !r.har.read {
		r.har = harFindings{true, map[string]int{}, map[string]bool{}}
	}
	var hars []*harFile
	for side, path := range paths {
		h, err := r.openHAR(path, inputs[side])
		if err == nil {
			err = h.index(&r.har)
		}
		if err != nil {
			return nil, files.Named(path, err)
		}
		hars = append(hars, h)
	}
	return func(yield func(pair) bool) {
		named := map[string]int{}
		for side, h := range hars[:control] {
			for _, e := range h.entries {
				if side == candidate && hars[baseline].partner(e) != nil {
					continue
				}
				p := pairOf(hars, e)
				if named[p.name]++; named[p.name] > 1 {
					p.name += fmt.Sprintf(" (%d)", named[p.name])
				}
				if !yield(p) {
					return
				}
			}
		}
	}, nil
}

func (h *harFile) partner(e harEntry) *harEntry {
	if repeats := h.byRequest[e.key]; e.repeat < len(repeats) {
		return &h.entries[repeats[e.repeat]]
	}
	return nil
}

func pairOf(hars []*harFile, e harEntry) pair {
	var (
		entries []*harEntry
		origins []string
	)
	for side, h := range hars {
		partner := h.partner(e)
		switch {
		case partner == nil && side != control:
			return pair{name: e.name, missing: sides[side]}
		case partner == nil:
		case e.bodyLeftOut && len(h.byRequest[e.key]) > 1:
			return unreadable(e.name, leftOut{fmt.Errorf("%s: the request's body was left out, so its repeats cannot be told apart", h.name)})
		default:
			entries, origins = append(entries, partner), append(origins, partner.origin)
		}
	}
	if !entries[baseline].answered && !entries[candidate].answered {
		return unreadable(e.name, leftOut{errors.New("neither recording has a response")})
	}
	return pair{name: e.name, route: e.route, read: eachSide(len(entries), func(side int, afford afford) (body, error) {
		b, err := hars[side].response(entries[side], origins, afford)
		b.name = hars[side].name + " " + e.name
		return b, files.Named(hars[side].name, err)
	})}
}

// openHAR undoes how a HAR file was packed.
func (r *Replay) openHAR(path string, file files.Input) (h *harFile, err error) {
	h = &harFile{Input: r.Input, name: files.Name(path), text: file, byRequest: map[requestKey][]int{}}
	h.attached = func(name string) (io.ReadCloser, error) { return os.OpenInRoot(filepath.Dir(path), name) }
	var text io.Reader
	switch archive, name := zippedHAR(file); {
	case name != "":
		h.attached = func(name string) (io.ReadCloser, error) { return archive.Open(name) }
		text, err = archive.Open(name)
	case strings.HasSuffix(path, ".zhar"):
		text, err = zlib.NewReader(file.Raw())
	case isGzip(file.Head(3)) || files.Encoding(file.Head(3)) != "":
		text, err = textOf(file.Raw())
	default:
		return h, nil
	}
	if err == nil {
		h.text, err = files.Hold(text, r.MaxBytes)
	}
	if err == nil {
		r.opened = append(r.opened, h.text)
	}
	return h, err
}

// harJSON lets a lone surrogate through, as which mitmproxy saves a byte that is not UTF-8.
var harJSON = jsontext.AllowInvalidUTF8(true)

// index finds the entries, and keeps no body.
func (h *harFile) index(found *harFindings) error {
	file := &metered{Reader: h.text.Raw()}
	dec := jsontext.NewDecoder(file, harJSON)
	skipped, hasEntries := 0, false
	for {
		token, err := dec.ReadToken()
		switch depth := dec.StackDepth(); {
		case err == io.EOF && hasEntries:
			found.skipped[h.name] = skipped
			return nil
		case err == io.EOF:
			return undecodable{errors.New("it is no HAR file: it has no log.entries")}
		case err != nil:
			return notHAR(err)
		case token.Kind() != '[' || depth != 3 || dec.StackPointer() != "/log/entries":
			continue
		}
		for hasEntries = true; dec.PeekKind() != ']'; file.count = 0 {
			var saved savedEntry
			text, err := dec.ReadValue()
			if err == nil {
				err = json.Unmarshal(text, &saved, harJSON)
			}
			if err != nil {
				return notHAR(fmt.Errorf("entry %d: %w", len(h.entries)+skipped+1, err))
			}
			if slices.ContainsFunc(h.HAR.SkipURLs, func(part string) bool { return strings.Contains(saved.Request.URL, part) }) {
				skipped++
				continue
			}
			e := harEntry{start: dec.InputOffset() - int64(len(text)), end: dec.InputOffset()}
			if e.request, err = h.request(saved); err != nil {
				return fmt.Errorf("entry %d: %w", len(h.entries)+skipped+1, err)
			}
			e.repeat = len(h.byRequest[e.key])
			h.entries, h.byRequest[e.key] = append(h.entries, e), append(h.byRequest[e.key], len(h.entries))
			for _, name := range h.HAR.Headers {
				found.headers[name] = found.headers[name] || saved.Response.Headers.get(name) != nil
			}
		}
	}
}

func notHAR(err error) error {
	if _, ok := errors.AsType[*budget.Error](err); ok {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the HAR file is cut short")
	}
	return undecodable{fmt.Errorf("it is no HAR file: %s", display.Clip(err.Error(), 300))}
}

// copiesOfEntry is how many times an entry is in memory while it is decoded.
const copiesOfEntry = 5

// A metered reader asks for memory before an entry outgrows it.
type metered struct {
	io.Reader
	count int64 // since the last entry
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.count += int64(n)
	return n, cmp.Or(budget.Check("an entry", copiesOfEntry*m.count), err)
}
