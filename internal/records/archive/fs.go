package archive

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/conform/conform/internal/files"
)

// ErrOutput is the error for opening the file that the report goes to.
var ErrOutput = errors.New("the report would be written over it; choose another place")

// An FS is the machine's files, for reading only, in which a container can be
// entered as a folder: q3.zip/r.json is a member of q3.zip. It never waits on a
// pipe that the user did not name.
//
// Open, and the methods that start with Is or Has, are safe for concurrent use. The rest is for one goroutine.
type FS struct {
	MaxBytes int64
	Output   fs.FileInfo // where the report goes, if that file exists

	mounts sync.Map // of *container, by each path that it was entered by
	pipes  sync.Map // of files.Input, by path

	containers map[identity]*container
	tars       files.Spool // the members of every tar file, end to end
	folders    map[string]folderID

	// onDisk lets a test stand in for a file system that ignores case.
	onDisk func(path string) string
}

// Close releases the pipes and containers.
func (fsys *FS) Close() {
	for _, in := range fsys.pipes.Range {
		in.(files.Input).Close()
	}
	for _, c := range fsys.containers {
		c.close()
	}
	fsys.tars.Close()
}

func (fsys *FS) diskPath(path string) string {
	if fsys.onDisk != nil {
		return fsys.onDisk(path)
	}
	return path
}

// Admit prepares a path that the user gave. If it is a pipe, or "-" for stdin,
// it is read to its end. If it leads into a container, that is entered.
func (fsys *FS) Admit(path string) error {
	if _, held := fsys.pipes.Load(path); held {
		return nil
	}
	if path != "-" {
		mode, err := fsys.reach(path)
		if err != nil || mode.IsRegular() || mode.IsDir() {
			return err
		}
	}
	in, err := files.Open(path, fsys.MaxBytes)
	if err == nil {
		fsys.pipes.Store(path, in)
	}
	return err
}

// IsPipe reports whether Admit found path to be a pipe, a device or stdin.
func (fsys *FS) IsPipe(path string) bool {
	_, held := fsys.pipes.Load(path)
	return held
}

// reach is stat, but first enters the containers that path leads through.
func (fsys *FS) reach(path string) (fs.FileMode, error) {
	mode, err := fsys.stat(path)
	parent := filepath.Dir(path)
	if err == nil || parent == path {
		return mode, err
	}
	if above, _ := fsys.reach(parent); !above.IsRegular() || !fsys.isContainer(parent) {
		return fsys.stat(path)
	}
	if _, err := fsys.enter(parent); err != nil {
		return 0, err
	}
	return fsys.stat(path)
}

// locate returns the container that holds path, if one does, and path's name in it.
func (fsys *FS) locate(path string) (c *container, name string) {
	path = filepath.Clean(path)
	for i := len(path) - 1; i > 0; i-- {
		if !os.IsPathSeparator(path[i]) {
			continue
		}
		if c, ok := fsys.mounts.Load(path[:i]); ok {
			return c.(*container), filepath.ToSlash(path[i+1:])
		}
	}
	return nil, ""
}

// stat returns the type of what path leads to. A container is a file.
func (fsys *FS) stat(path string) (fs.FileMode, error) {
	if c, name := fsys.locate(path); c != nil {
		return c.stat(name)
	}
	info, err := os.Stat(fsys.diskPath(path))
	if err != nil {
		return fs.ModeIrregular, err
	}
	return info.Mode().Type(), nil
}

// IsFile reports whether there is something at path, and it is no folder.
func (fsys *FS) IsFile(path string) bool {
	mode, err := fsys.stat(path)
	return err == nil && !mode.IsDir()
}

// IsFolder reports whether path leads to a folder.
func (fsys *FS) IsFolder(path string) bool {
	mode, err := fsys.stat(path)
	return err == nil && mode.IsDir()
}

// list returns what a folder or a container holds, in the byte order of the
// names. After an error, it returns those that could be read.
func (fsys *FS) list(path string) (entries []entry, err error) {
	if c, ok := fsys.mounts.Load(filepath.Clean(path)); ok {
		entries = c.(*container).folders["."]
	} else if c, name := fsys.locate(path); c != nil {
		entries = c.folders[name]
	} else {
		entries, err = fsys.readDisk(path, -1)
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries, err
}

// readDisk returns the entries of a folder, or about so many if most is not negative.
func (fsys *FS) readDisk(path string, most int) (entries []entry, err error) {
	dir, err := fsys.openDisk(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	for err == nil && (most < 0 || len(entries) < most) {
		var some []os.DirEntry
		some, err = dir.ReadDir(64)
		for _, e := range some {
			entries = append(entries, entry{e.Name(), e.Type()})
		}
	}
	if err == io.EOF {
		return entries, nil
	}
	return entries, err
}

func (fsys *FS) openDisk(path string) (*os.File, error) {
	return os.OpenFile(fsys.diskPath(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Open opens a regular file, a member of a container, or a pipe that was admitted.
func (fsys *FS) Open(path string) (s *Stored, err error) {
	s = &Stored{limit: fsys.MaxBytes}
	if pipe, ok := fsys.pipes.Load(path); ok {
		s.Input = files.Input{SectionReader: pipe.(files.Input).SectionReader, Closer: io.NopCloser(nil)}
	} else if c, name := fsys.locate(path); c != nil {
		s.Input, err = c.open(name, fsys.MaxBytes)
	} else {
		s.Input, err = fsys.openRegular(path)
	}
	if err != nil {
		return nil, err
	}
	// Only a name that says nothing leaves it to the content.
	s.Gzip = WithoutGzip(path) != path || !hasRecordExt(path) && !IsCompanion(path) && IsGzip(s.Head(2))
	return s, nil
}

var errFolder = errors.New("it is a folder")

func (fsys *FS) openRegular(path string) (files.Input, error) {
	f, err := fsys.openDisk(path)
	if err != nil {
		return files.Input{}, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errFolder
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file but a named pipe (FIFO) or a device")
	case fsys.Output != nil && os.SameFile(info, fsys.Output):
		err = ErrOutput
	default:
		return files.Section(f, 0, info.Size(), fsys.MaxBytes)
	}
	f.Close()
	return files.Input{}, err
}
