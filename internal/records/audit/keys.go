package audit

import (
	"fmt"
	"io/fs"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// A Key is a public key and the file that it came from.
type Key struct {
	File, Algorithm, Fingerprint string
	public                       *verifier.PublicKey
}

// maxKeyFile is many times the longest public key, in any spelling.
const maxKeyFile = 1 << 20

// ReadKeys returns the keys in the file at path, which may lead into containers.
func ReadKeys(fsys fs.FS, path string) ([]*Key, error) {
	inventory, _ := archive.Take(archive.Options{FS: fsys, MaxBytes: files.DefaultMaxBytes}) // of nothing, which cannot fail
	defer inventory.Close()
	ref, err := inventory.Find(path)
	if err != nil {
		return nil, files.Named(path, err)
	}
	return readKeys(ref)
}

func readKeys(ref archive.Ref) (keys []*Key, err error) {
	s, err := ref.Open()
	if err != nil {
		return nil, files.Named(ref.Path, err)
	}
	defer s.Close()
	name, data := files.Name(ref.Path), s.Head(int(min(s.Size(), maxKeyFile)))
	if s.Size() > maxKeyFile {
		return nil, fmt.Errorf("%s: not a public key: it holds %d bytes, far more than any key", name, s.Size())
	}
	parsed, err := parseRawOrText(data, verifier.ParsePublicKeys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, archive.NameForm(data, err))
	}
	for _, key := range parsed {
		keys = append(keys, &Key{name, key.Algorithm(), key.Fingerprint(), key})
	}
	return keys, nil
}

// parseRawOrText reads a key or a signature. Raw bytes may by chance start as a byte-order mark does.
func parseRawOrText[T any](data []byte, parse func([]byte) (T, error)) (T, error) {
	if text, encoding, err := files.Text(data); encoding != "" && err == nil {
		if parsed, err := parse(text); err == nil {
			return parsed, nil
		}
	}
	return parse(data)
}

func (a *Audit) loadKeys() error {
	known := map[string]bool{}
	for _, path := range a.Keys {
		ref, _ := a.inventory.Find(path) // the inventory has found it
		keys, err := readKeys(ref)
		if err != nil {
			return err
		}
		for _, key := range keys {
			if !known[key.Fingerprint] {
				known[key.Fingerprint], a.Signers = true, append(a.Signers, key)
			}
		}
	}
	return nil
}

// foundKeys returns the keys that came with the delivery.
func (a *Audit) foundKeys() (found []*Key) {
	for _, ref := range a.inventory.Keys {
		keys, _ := readKeys(ref) // it only looked like one
		found = append(found, keys...)
	}
	return found
}
