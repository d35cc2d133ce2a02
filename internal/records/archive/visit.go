package archive

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// visit decides on one file, which the user may have named.
func (w *walker) visit(f *folder, name string, named bool) {
	id := f.identify(name)
	if visited, tracked := w.named[id]; visited {
		return
	} else if tracked {
		w.named[id] = true
	}
	file := File{Path: join(f.path, name), Listings: w.listed.take(id)}
	sidecars, signatures := f.companions(name)
	sidecars, file.Signatures = slices.DeleteFunc(sidecars, w.isAppleDouble), slices.DeleteFunc(signatures, w.isAppleDouble)
	if w.Sidecars {
		file.Sidecars = sidecars
	}
	hashed := len(file.Listings)+len(file.Sidecars) > 0
	vouched := hashed || w.Signatures && len(file.Signatures) > 0
	hasEvidence := len(file.Listings)+len(sidecars)+len(file.Signatures) > 0
	original, dotted := strings.CutPrefix(name, "._")

	switch {
	case w.lists[id] && w.flagFiles[id] && !named:
		return // the file of --sums, whose signature was checked as it was read
	case vouched && w.isAppleDouble(file.Path):
		file.Role = Attachment
	case dotted && !named && !hasEvidence && (!IsCompanion(name) || w.isAppleDouble(file.Path)):
		file.Role, file.Reason = PassedOver, "macOS's notes on "+original
	case w.flagFiles[id] && !named && !(hashed && isRecord(name)):
		if vouched {
			file.Role = Attachment
		} else if isRecord(name) {
			file.Role, file.Reason = PassedOver, "the file of a flag, and so not taken for a record"
		} else {
			return
		}
	case IsCompanion(name):
		if !w.lists[id] {
			w.companion(f, name)
		}
		if !vouched {
			return
		}
		file.Role = Attachment
	case !named && strings.HasPrefix(name, ".conform-") && filepath.Ext(name) == ".tmp":
		return // the report, as it is being written
	default:
		file.Role, file.Reason = w.classify(file.Path, name, standing{named, w.globbed[id.dir], vouched, w.container.hasEvidence()})
	}
	if file.Role == Records {
		w.markHasRecords(f.key)
	}
	if (file.Role == Records || file.Role == Container) && !isRecord(name) {
		w.named[id] = true // for its signature to find
	}
	w.dispatch(file, named)
}

// hasEvidence reports whether a container, or one around it, has a hash or signature.
func (f *File) hasEvidence() bool {
	return f != nil && (len(f.Listings)+len(f.Sidecars)+len(f.Signatures) > 0 || f.Container.hasEvidence())
}

// isAppleDouble reports whether path is a file of macOS's notes (RFC 1740). No name
// can say whether ._r.sha256 is the notes on r.sha256 or the sidecar of ._r.
func (w *walker) isAppleDouble(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), "._") {
		return false
	}
	s, err := w.FS.Open(path)
	if err != nil {
		return false
	}
	defer s.Close()
	return string(s.Head(4)) == "\x00\x05\x16\x07"
}

// companion accounts for a sidecar or signature that no other file will read.
func (w *walker) companion(f *folder, name string) {
	path, stem, owners := join(f.path, name), withoutExt(name), f.owners(name)
	switch {
	case isSidecar(name) && !w.Sidecars:
		w.send(File{Path: path, Role: Ignored})
	case isSidecar(name) && len(owners) == 0:
		w.send(File{Path: path, Role: Missing, Reason: fmt.Sprintf("an orphan sidecar: no record %s is beside it (if this is a list of other files, give it to --sums)", stem)})
	case isSidecar(name) || slices.ContainsFunc(owners, isRecord):
	case len(owners) == 0 && (w.Signatures || isRecord(stem)):
		w.send(File{Path: path, Role: Missing, Reason: fmt.Sprintf("an orphan signature: no record %s is beside it", stem)})
	case !w.Signatures && (!w.named[f.identify(stem)] || w.flagFiles[f.identify(stem)]):
		w.send(File{Path: path, Role: PassedOver, Reason: "not the signature of a record, and no --key was given"})
	}
}
