package archive

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/conform/conform/internal/files"
)

// maxNesting is how many containers may lie one in another. A zip file can hold itself.
const maxNesting = 4

// maxName is the longest path of a member. It is Linux's, and bounds the folders that one name implies.
const maxName = 4096

// nameCost is about how many bytes it takes to know a member or a folder.
const nameCost = 250

// A container is the table of contents of a zip or tar file. Its members are
// never written under their own names, so a name can do no harm.
type container struct {
	folders map[string][]entry // by clean name with slashes; "." is the top
	members map[string]member
	faults  []fault
	err     error // why it cannot be read at all

	zipFile io.Closer
	tarData *io.SectionReader // where a tar file's members were copied to

	depth int
	room  *int64 // how much more may be decompressed, by it and the containers in it
}

// A member is a zip file's, or else a part of tarData.
type member struct {
	zipped       *zip.File
	offset, size int64
}

// A fault is a member that no folder could hold, or that tools unpack in different ways.
type fault struct{ name, reason string }

// enter makes the container at path a folder.
func (fsys *FS) enter(path string) (*container, error) {
	id := fsys.identify(path)
	c := fsys.containers[id]
	if c == nil {
		room := fsys.MaxBytes
		c = &container{folders: map[string][]entry{".": nil}, members: map[string]member{}, depth: 1, room: &room}
		if outer, _ := fsys.locate(path); outer != nil {
			c.depth, c.room = outer.depth+1, outer.room
		}
		c.err = fsys.readContainer(c, path)
		if fsys.containers == nil {
			fsys.containers = map[identity]*container{}
		}
		fsys.containers[id] = c
	}
	if c.err != nil {
		return nil, c.err
	}
	fsys.mounts.Store(filepath.Clean(path), c)
	return c, nil
}

func (fsys *FS) readContainer(c *container, path string) error {
	if c.depth > maxNesting {
		return fmt.Errorf("it lies within %d other zip or tar files, which is the limit; unpack them first", maxNesting)
	}
	s, err := fsys.Open(path)
	if err != nil {
		return err
	}
	if isZip(s.Head(4)) || hasExt(path, ".zip") && !isTar(s.contentHead(tarBlock)) {
		c.zipFile = s
		return c.readZip(s)
	}
	defer s.Close()
	return c.readTar(s, &fsys.tars)
}

// spend counts decompressed bytes against the limit.
func (c *container) spend(size, limit int64) error {
	if size > *c.room {
		return tooMuch(limit)
	}
	*c.room -= size
	return nil
}

func tooMuch(limit int64) error {
	return fmt.Errorf("what it holds is %w", &files.LimitError{Max: limit})
}

// add notes a file, a folder or a fault, under the name that the container gives it.
func (c *container) add(given string, mode fs.FileMode, m member) error {
	if len(given) > maxName {
		return fmt.Errorf("it holds a name of %d bytes, and the limit is %d", len(given), maxName)
	}
	if err := files.Afford("its table of contents", int64(len(c.members)+len(c.folders)+len(c.faults))*nameCost); err != nil {
		return err
	}
	name := path.Clean(strings.ReplaceAll(given, `\`, "/")) // as some Windows tools write it
	_, isFolder := c.folders[name]
	_, isFile := c.members[name]
	var reason string
	switch {
	case isAnchored(name, true) || name == ".." || strings.HasPrefix(name, "../"):
		reason = "its path leaves the archive"
	case mode&fs.ModeSymlink != 0:
		reason = "it is a link, which is not followed: ask for an archive that holds the file itself"
	case !mode.IsRegular() && !mode.IsDir():
		reason = "it is neither a file nor a folder"
	case isFile || isFolder && !mode.IsDir() || c.belowFile(name):
		reason = "its name is repeated in the archive, so tools may unpack either entry"
	case mode.IsDir():
		c.addFolder(name)
	default:
		c.members[name] = m
		c.addEntry(name, 0)
	}
	if reason != "" {
		c.faults = append(c.faults, fault{given, reason})
	}
	return nil
}

// belowFile reports whether one of the folders on the way to name is a file too.
func (c *container) belowFile(name string) bool {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if _, isFolder := c.folders[dir]; isFolder {
			return false
		}
		if _, isFile := c.members[dir]; isFile {
			return true
		}
	}
}

func (c *container) addFolder(name string) {
	if _, known := c.folders[name]; !known {
		c.folders[name] = nil
		c.addEntry(name, fs.ModeDir)
	}
}

func (c *container) addEntry(name string, mode fs.FileMode) {
	dir := path.Dir(name)
	c.addFolder(dir)
	c.folders[dir] = append(c.folders[dir], entry{path.Base(name), mode})
}

func (c *container) stat(name string) (fs.FileMode, error) {
	if _, ok := c.folders[name]; ok {
		return fs.ModeDir, nil
	}
	if _, ok := c.members[name]; ok {
		return 0, nil
	}
	return fs.ModeIrregular, fs.ErrNotExist
}

func (c *container) open(name string, limit int64) (files.Input, error) {
	m, ok := c.members[name]
	switch {
	case !ok:
		_, err := c.stat(name)
		return files.Input{}, cmp.Or(err, errFolder)
	case m.zipped != nil:
		return unzip(m.zipped, limit)
	}
	return files.Input{SectionReader: io.NewSectionReader(c.tarData, m.offset, m.size), Closer: io.NopCloser(nil)}, nil
}

func (c *container) close() {
	if c.zipFile != nil {
		c.zipFile.Close()
	}
}
