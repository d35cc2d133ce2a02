package files

import (
	"cmp"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// SameOutput reports whether writing to one path would replace what was written
// to the other. Neither needs to exist yet.
func SameOutput(a, b string) bool { return sameOutput(a, b, os.Stat) }

func sameOutput(a, b string, stat func(string) (fs.FileInfo, error)) bool {
	if IsStdout(a) || IsStdout(b) {
		return IsStdout(a) && IsStdout(b)
	}
	same := func(a, b string) bool {
		x, errX := stat(a)
		y, errY := stat(b)
		return errX == nil && errY == nil && os.SameFile(x, y)
	}
	target := func(path string) string {
		followed, _, _ := followLinks(path) // where that fails, so does CheckOutput
		return cmp.Or(followed, path)
	}
	a, b = target(a), target(b)
	dirA, nameA, dirB, nameB := filepath.Dir(a), filepath.Base(a), filepath.Dir(b), filepath.Base(b)
	if !strings.EqualFold(nameA, nameB) || !same(dirA, dirB) {
		return false
	}
	if nameA == nameB {
		return true
	}
	// Whether case matters depends on the folder, not on the platform, so try it.
	prefix := filepath.Join(dirA, ".conform-"+rand.Text())
	if os.WriteFile(prefix+nameA, nil, 0o600) != nil {
		return same(a, b)
	}
	defer os.Remove(prefix + nameA)
	return same(prefix+nameA, prefix+nameB)
}
