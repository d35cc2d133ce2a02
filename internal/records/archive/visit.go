package archive

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// visit decides on one file. A wanted file holds records whatever its name,
// unless that is a sidecar's or a signature's.
func (w *walker) visit(f *folder, name string, wanted bool) {
	id := identity{f.real, name}
	if visited, named := w.named[id]; visited {
		return
	} else if named {
		w.named[id] = true
	}
	file := File{Path: join(f.path, name), Listings: w.listed.take(id)}
	sidecars, signatures := f.companions(name)
	sidecars, file.Signatures = slices.DeleteFunc(sidecars, w.isAppleDouble), slices.DeleteFunc(signatures, w.isAppleDouble)
	if w.Sidecars {
		file.Sidecars = sidecars
	}
	hashed := len(file.Listings)+len(file.Sidecars) > 0
	vouchedFor := len(file.Listings)+len(sidecars)+len(file.Signatures) > 0
	original, dotted := strings.CutPrefix(name, "._")

	switch {
	case hashed && w.isAppleDouble(file.Path):
		file.Role = Attachment
	case dotted && !wanted && !vouchedFor && (!IsCompanion(name) || w.isAppleDouble(file.Path)):
		file.Role, file.Reason = PassedOver, "macOS's notes on "+original
	case w.flagFiles[id] && !wanted && !hashed && isRecord(name):
		file.Role, file.Reason = PassedOver, "the file of a flag, and so not taken for a record"
	case w.flagFiles[id] && !wanted && !hashed:
		return
	case IsCompanion(name):
		if !w.flagFiles[id] {
			w.companion(f, name)
		}
		if !hashed {
			return
		}
		file.Role = Attachment
	case w.flagFiles[id] && !isRecord(name) && hashed:
		file.Role = Attachment
	case wanted || hashed || isRecord(name):
		w.markHasRecords(f.real)
		file.Role = Records
		if !isRecord(name) {
			w.named[id] = true // for its signature to find
		}
	case strings.HasPrefix(name, ".conform-") && filepath.Ext(name) == ".tmp":
		return // the report, as it is being written
	default:
		file.Role, file.Reason = PassedOver, "not a record by its name"
	}
	w.send(file)
}

// isAppleDouble reports whether path is a file of macOS's notes (RFC 1740). No name
// can say whether ._r.sha256 is the notes on r.sha256 or the sidecar of ._r.
func (w *walker) isAppleDouble(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), "._") {
		return false
	}
	s, err := w.Opener.Open(path, false)
	if err != nil {
		return false
	}
	defer s.Close()
	return string(s.Head(4)) == "\x00\x05\x16\x07"
}

// companion accounts for a sidecar or signature that no record will read.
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
	case !w.named[identity{f.real, stem}] || w.flagFiles[identity{f.real, stem}]:
		w.send(File{Path: path, Role: PassedOver, Reason: "not the signature of a record"})
	}
}
