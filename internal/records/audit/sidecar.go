package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
)

func (r *run) readSidecar(h *hashes, file, sidecar string) Failure {
	s, err := r.opener.Open(sidecar, false)
	if err != nil {
		return r.cannotRead(sidecar, "sidecar", err)
	}
	defer s.Close()
	defer r.queue.reserve(s.Size())()
	entries, err := archive.ReadSums(s.Input)
	if _, unread := errors.AsType[*fs.PathError](err); unread {
		return r.cannotRead(sidecar, "sidecar", err)
	} else if err != nil {
		return hashFailure("its sidecar %s cannot be used: %v", sidecar, err)
	}
	if list := newHashList(FromSidecar, sidecar, entries); list != nil {
		h.bare = append(h.bare, list)
	}
	return h.addNamed(file, sidecar, entries)
}

// addNamed takes the lines of a sidecar that name file.
func (h *hashes) addNamed(file, sidecar string, entries []archive.SumsEntry) Failure {
	dir, own := filepath.Split(file)
	gone := goneFrom(dir, own, entries)
	for _, e := range entries {
		// The folders are wherever sha256sum happened to be run from.
		name := strings.TrimSpace(e.Name[strings.LastIndexAny(e.Name, `/\`)+1:])
		c := claim{Hash: e.Hash, Source: Source{Kind: FromSidecar, File: sidecar, Line: e.Line}}
		switch {
		case e.Bare():
		case gone[listedPath(e)]:
			h.gone = append(h.gone, &Result{Path: resolve(dir, listedPath(e)), Source: c.Source, Failure: Failure{
				Code: Missing, Message: fmt.Sprintf("line %d of %s lists this file, but it is gone", e.Line, sidecar)}})
		case sameName(name, own) || e.Name == own || strings.HasSuffix(e.Name, "/"+own):
			h.named = append(h.named, c)
		case sameName(name, archive.WithoutGzip(own)):
			c.unzipped = true
			h.named = append(h.named, c)
		case !archive.Owns(name, filepath.Base(sidecar)) || !exists(dir+name):
			return hashFailure("line %d of its sidecar %s is for another file, %s: something was renamed, or this is a list to give to --sums",
				e.Line, sidecar, display.Clip(e.Name, 200))
		}
	}
	return Failure{}
}

func listedPath(e archive.SumsEntry) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(e.Name), `\`, "/"))
}

// goneFrom returns the paths that lead to no file, of those that the sidecar of
// dir's file own lists. A lone path is own's, from wherever that was hashed.
func goneFrom(dir, own string, entries []archive.SumsEntry) map[string]bool {
	var paths []string
	for _, e := range entries {
		if !e.Bare() {
			paths = append(paths, listedPath(e))
		}
	}
	paths = slices.Compact(paths)
	if len(paths) < 2 {
		return nil
	}
	oneFolder := !slices.ContainsFunc(paths, func(p string) bool { return path.Dir(p) != path.Dir(paths[0]) })
	origins, gone := originsOf(dir, paths), map[string]bool{}
	for _, listed := range paths {
		p := listed
		if oneFolder {
			p = path.Base(p)
		}
		gone[listed] = !sameName(p, own) && !slices.ContainsFunc(origins, func(origin string) bool {
			return exists(resolve(origin, p)) || exists(resolve(origin, p)+".gz")
		})
	}
	return gone
}

// originsOf returns what paths may be relative to: dir, and any folder above it
// from which one of them leads into dir.
func originsOf(dir string, paths []string) []string {
	origins := []string{dir}
	absolute, _ := filepath.Abs(dir)
	for _, p := range paths {
		if above, ok := strings.CutSuffix(filepath.ToSlash(absolute), "/"+path.Dir(p)); ok && !slices.Contains(origins, above+"/") {
			origins = append(origins, above+"/")
		}
	}
	return origins
}

func resolve(dir, listed string) string {
	listed = filepath.FromSlash(listed)
	if filepath.IsAbs(listed) {
		return listed
	}
	return dir + listed
}

// sameName compares as the file systems of Windows and macOS do.
func sameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

func exists(file string) bool {
	info, err := os.Stat(file)
	return err == nil && !info.IsDir()
}
