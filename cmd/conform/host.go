package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
)

// A hostFS is the machine's files, by any path that a user can type, and stdin as "-".
type hostFS struct {
	maxBytes int64
	output   fs.FileInfo // of the report, if that exists

	// A pipe can be read only once, so those that the user named are held. No other is opened.
	pipes map[string]func() (files.Input, error)
}

// admit notes which of the user's paths are pipes.
func (h *hostFS) admit(paths []string) {
	h.pipes = map[string]func() (files.Input, error){}
	for _, path := range paths {
		if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			h.pipes[path] = sync.OnceValues(func() (files.Input, error) { return files.Open(path, h.maxBytes) })
		}
	}
}

func (h *hostFS) Stat(path string) (fs.FileInfo, error) {
	if h.pipes[path] != nil {
		return heldPipe{mode: fs.ModeNamedPipe}, nil
	}
	return os.Stat(path)
}

func (h *hostFS) Open(path string) (fs.File, error) {
	if read := h.pipes[path]; read != nil {
		in, err := read()
		if err != nil {
			return nil, err
		}
		return heldPipe{SectionReader: io.NewSectionReader(in, 0, in.Size())}, nil
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return hostFile{f, h}, nil
}

// RealPath returns path as absolute, with its links resolved if it exists.
func (h *hostFS) RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil { // first, since Abs would misread "link/.."
		path = resolved
	}
	if cwd, err := os.Getwd(); err == nil && filepath.VolumeName(cwd) == "" && !filepath.IsAbs(path) {
		if cwd, err = filepath.EvalSymlinks(cwd); err == nil {
			return filepath.Join(cwd, path)
		}
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

type hostFile struct {
	*os.File
	host *hostFS
}

// Stat fails for the report, and for the temporary file in which it is being written.
func (f hostFile) Stat() (fs.FileInfo, error) {
	info, err := f.File.Stat()
	if err == nil && info.Mode().IsRegular() && (os.SameFile(info, f.host.output) || files.IsUnfinished(info)) {
		return nil, archive.ErrOutput
	}
	return info, err
}

// A heldPipe is what a pipe gave, as a file and as its own description.
type heldPipe struct {
	*io.SectionReader
	fs.FileInfo // nil: only Size, Mode and IsDir are asked for
	mode        fs.FileMode
}

func (p heldPipe) Stat() (fs.FileInfo, error) { return p, nil }
func (p heldPipe) Size() int64                { return p.SectionReader.Size() }
func (p heldPipe) Mode() fs.FileMode          { return p.mode }
func (p heldPipe) IsDir() bool                { return false }
func (p heldPipe) Close() error               { return nil }

// expandWildcards does for the paths what a Unix shell would have done, and the
// shells of Windows leave to each program. It knows * and ?, and ignores case.
// A pattern that matches nothing stays as it is, to be reported.
func expandWildcards(paths []string) (expanded []string) {
	for _, path := range paths {
		matches := expand(path)
		if len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func expand(path string) (matches []string) {
	volume := filepath.VolumeName(path) // which may be \\?\C:
	if !strings.ContainsAny(path[len(volume):], "*?") {
		return []string{path}
	}
	pattern := strings.ToLower(strings.ReplaceAll(filepath.Base(path), "[", "[[]"))
	for _, dir := range expand(filepath.Dir(filepath.Clean(path))) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if ok, _ := filepath.Match(pattern, strings.ToLower(e.Name())); ok {
				matches = append(matches, filepath.Join(dir, e.Name()))
			}
		}
	}
	return slices.Clip(matches)
}
