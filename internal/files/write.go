package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// unfinished holds the temporary files that Abandon must remove.
var unfinished sync.Map

// Write gives write a buffered writer to path, or to stdout if path is "" or
// "-". A regular file appears only once write has succeeded; until then any
// earlier file stays as it was. A failed write is reported even if write
// ignores it.
func Write(path string, write func(io.Writer) error) error {
	if IsStdout(path) {
		return buffered(os.Stdout, "stdout", write)
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A device or a pipe cannot be replaced, only written to.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return failure(path, err)
		}
		defer f.Close()
		return buffered(f, path, write)
	}

	temp := filepath.Join(filepath.Dir(target), ".conform-"+rand.Text()+".tmp")
	unfinished.Store(temp, nil)
	defer unfinished.Delete(temp)
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return failure(path, err)
	}
	defer os.Remove(temp)
	defer f.Close()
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
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Abandon removes the temporary files of unfinished writes. It is for a
// process that is about to exit without waiting for them.
func Abandon() {
	for temp := range unfinished.Range {
		os.Remove(temp.(string))
	}
}

// CheckOutput fails, before any work is done, if path is a folder, is in a folder
// that does not exist, or is one of the inputs.
func CheckOutput(path string, inputs ...string) error {
	if IsStdout(path) {
		return nil
	}
	out, err := os.Stat(path)
	if err != nil {
		_, err = os.Stat(filepath.Dir(path))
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
