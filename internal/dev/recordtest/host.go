package recordtest

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Host is the machine's files by any path, as the command gives them to an audit.
type Host struct{}

// Open is os.Open.
func (Host) Open(path string) (fs.File, error) { return os.Open(path) }

// RealPath returns path as absolute, without links.
func (Host) RealPath(path string) string {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	return path
}
