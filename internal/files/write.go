package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

// unfinished holds, as keys, the open temporary files that Abandon must remove.
var unfinished sync.Map

// Write gives write a buffered writer to path, or to stdout if path is "" or
// "-". A regular file appears only once write has succeeded; until then any
// earlier file stays as it was. A symbolic link stays, and the file that it names
// is written. A failed write is reported even if write ignores it.
func Write(path string, write func(io.Writer) error) error {
	if IsStdout(path) {
		return buffered(os.Stdout, "stdout", write)
	}
	old, _ := os.Stat(path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		// Replacing the file behind /dev/stdout would lose what else was written there.
		if info, err := stream.Stat(); err == nil && old != nil && os.SameFile(info, old) {
			return buffered(stream, path, write)
		}
	}
	target, isDescriptor, err := followLinks(path)
	if err != nil {
		return failure(path, err)
	}
	if isDescriptor || old != nil && !old.Mode().IsRegular() {
		// A device, a pipe or another open file cannot be replaced, only written to.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return failure(path, err)
		}
		defer f.Close()
		return buffered(f, path, write)
	}

	temp := filepath.Join(filepath.Dir(target), ".conform-"+rand.Text()+".tmp")
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return failure(path, err)
	}
	unfinished.Store(f, nil)
	defer discard(f)
	if old != nil {
		f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if err := buffered(f, path, write); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return failure(path, err)
	}
	return failure(path, os.Rename(temp, target))
}

// descriptorFolder matches the folders whose entries are a process's open files.
var descriptorFolder = regexp.MustCompile(`^/(dev|proc/[0-9]+(/task/[0-9]+)?)/fd$`)

// followLinks returns the file that path leads to, which need not exist yet.
func followLinks(path string) (target string, isDescriptor bool, err error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir + "."); err == nil {
			dir = resolved
		} else if _, err := os.Stat(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		next, err := os.Readlink(path)
		if isDescriptor := descriptorFolder.MatchString(dir); isDescriptor || err != nil {
			return path, isDescriptor, nil
		}
		if path = next; !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next // not joined: ".." may follow another link
		}
	}
	return "", false, errors.New("too many levels of symbolic links")
}

// discard closes a temporary file first, since Windows removes no file that is open.
func discard(f *os.File) {
	f.Close()
	os.Remove(f.Name())
	unfinished.Delete(f)
}

// WriteBytes is Write for data that is already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// IsStdout reports whether Write takes path to mean stdout.
func IsStdout(path string) bool { return path == "" || path == "-" }

func buffered(f *os.File, name string, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	err := write(w)
	// The buffer remembers a failed write, so Flush reports that too.
	if flushErr := w.Flush(); flushErr != nil {
		return failure(name, flushErr)
	}
	return err
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, Cause(err))
}

// Abandon removes the temporary files of unfinished writes. It is for a
// process that is about to exit without waiting for them.
func Abandon() {
	for f := range unfinished.Range {
		discard(f.(*os.File))
	}
}

// IsUnfinished reports whether a file is the temporary one of a write that is under way.
func IsUnfinished(info os.FileInfo) bool {
	for f := range unfinished.Range {
		if filepath.Base(f.(*os.File).Name()) == info.Name() {
			return true
		}
	}
	return false
}

// CheckOutput fails, before any work is done, if path is a folder, is in a folder
// that does not exist, or is one of the inputs.
func CheckOutput(path string, inputs ...string) error {
	if IsStdout(path) {
		return nil
	}
	out, err := os.Stat(path)
	if err != nil {
		_, _, err = followLinks(path)
		return failure(path, err)
	}
	if out.IsDir() {
		return failure(path, errors.New("it is a folder"))
	}
	for _, name := range inputs {
		if in, err := os.Stat(name); err == nil && in.Mode().IsRegular() && os.SameFile(in, out) {
			return failure(path, errors.New("it is one of the inputs"))
		}
	}
	return nil
}
