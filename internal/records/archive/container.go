package archive

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/conform/conform/internal/budget"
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
	repeats []repeat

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

// A repeat is a member under a name that another may have too.
type repeat struct {
	name string
	member
}

const repeated = "its name is repeated in the archive, so tools may unpack either entry"

// cleanName takes a backslash for a slash, as some Windows tools write it.
func cleanName(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// A fault is a member that no folder could hold, or that tools unpack in different ways.
type fault struct{ name, reason string }

func hasContainerName(name string) bool {
	return hasExt(name, ".zip", ".tgz") || hasExt(WithoutGzip(name), ".tar")
}

// isContainer reports whether a file, whose content starts with head, is a zip or a tar.
func isContainer(s *Stored, head []byte, name string) bool {
	return hasContainerName(name) || isZip(s) || isTar(head)
}

func looksLikeContainer(r Ref) bool {
	s, err := r.Open()
	if err != nil {
		return hasContainerName(r.name) // so that the error is not lost
	}
	defer s.Close()
	return isContainer(s, s.ContentHead(tarBlock), r.name)
}

// enter returns the top folder of the container at s, or marks it as unreadable.
func (inv *Inventory) enter(s site, key string) *folder {
	if s.note().inside != nil {
		return s.inside
	}
	room := inv.MaxBytes
	c := &container{folders: map[string][]entry{".": nil}, members: map[string]member{}, depth: 1, room: &room}
	if outer := s.dir.container; outer != nil {
		c.depth, c.room = outer.depth+1, outer.room
	}
	inv.containers = append(inv.containers, c)
	if err := c.read(s.ref(), &inv.tars); err != nil {
		s.fail(err)
		inv.unopened = true
		return nil
	}
	c.compareRepeats(inv.MaxBytes)
	s.inside = inv.folderByKey(key, ".", c)
	return s.inside
}

func (c *container) read(r Ref, tars *files.Spool) error {
	if c.depth > maxNesting {
		return fmt.Errorf("it lies within %d other zip or tar files, which is the limit; unpack them first", maxNesting)
	}
	s, err := r.Open()
	if err != nil {
		return err
	}
	if isZip(s) || hasExt(r.name, ".zip") && !isTar(s.ContentHead(tarBlock)) {
		c.zipFile = s
		return c.readZip(s)
	}
	defer s.Close()
	return c.readTar(s, tars)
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
	if err := budget.Check("its table of contents", int64(len(c.members)+len(c.folders)+len(c.faults)+len(c.repeats))*nameCost); err != nil {
		return err
	}
	name := cleanName(given)
	_, isFolder := c.folders[name]
	_, isFile := c.members[name]
	var reason string
	switch {
	case isAnchored(name) || name == ".." || strings.HasPrefix(name, "../"):
		reason = "its path leaves the archive; if it was packed with full paths, unpack it and verify the folder"
	case mode&fs.ModeSymlink != 0:
		reason = "it is a link, which is not followed: ask for an archive that holds the file itself"
	case !mode.IsRegular() && !mode.IsDir():
		reason = "it is neither a file nor a folder"
	case isFile && !mode.IsDir():
		c.repeats = append(c.repeats, repeat{given, m})
	case isFile || isFolder && !mode.IsDir() || c.belowFile(name):
		reason = repeated
	case mode.IsDir():
		c.addFolder(name)
	default:
		c.members[name] = m
		c.addEntry(name, kindOfName(path.Base(name)))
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
		c.addEntry(name, kindFolder)
	}
}

func (c *container) addEntry(name string, k kind) {
	dir := path.Dir(name)
	c.addFolder(dir)
	c.folders[dir] = append(c.folders[dir], entry{name: path.Base(name), kind: k})
}

func (c *container) open(name string, limit int64) (files.Input, error) {
	m, ok := c.members[name]
	if !ok {
		return files.Input{}, fs.ErrNotExist
	}
	return c.openMember(m, limit)
}

func (c *container) openMember(m member, limit int64) (files.Input, error) {
	if m.zipped != nil {
		return unzip(m.zipped, limit)
	}
	return files.Input{SectionReader: io.NewSectionReader(c.tarData, m.offset, m.size), Closer: io.NopCloser(nil)}, nil
}

// compareRepeats faults each name that stands for two contents. A file that is
// stored twice over, as find | tar -T - does it, hides nothing.
func (c *container) compareRepeats(limit int64) {
	hashOf := func(m member) Hash {
		in, err := c.openMember(m, limit)
		if err != nil {
			return ""
		}
		defer in.Close()
		h, _ := Digest("sha256", in.Raw())
		return h
	}
	firsts := map[string]Hash{}
	for _, r := range c.repeats {
		name := cleanName(r.name)
		first, isThere := c.members[name]
		if !isThere || first == r.member {
			continue
		}
		if firsts[name] == "" {
			firsts[name] = hashOf(first)
		}
		if firsts[name] == "" || firsts[name] != hashOf(r.member) {
			c.faults = append(c.faults, fault{r.name, repeated})
		}
	}
	c.repeats = nil
}

func (c *container) close() {
	if c.zipFile != nil {
		c.zipFile.Close()
	}
}
