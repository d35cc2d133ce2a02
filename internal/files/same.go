package files

import (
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
	a, b = linkTarget(a), linkTarget(b)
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

// linkTarget follows symbolic links, dangling ones too. It stops at a device such
// as /dev/stdout, which is written through and so replaces nothing.
func linkTarget(path string) string {
	const maxLinks = 40 // as in Linux
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil || strings.HasPrefix(path, "/dev/") {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
			next = filepath.Join(dir, next)
		}
		path = next
	}
	return path
}
