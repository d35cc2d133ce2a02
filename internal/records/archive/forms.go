package archive

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/files"
)

// This file names some forms that conform does not read. It decides no verdict
// on a hash, a signature or a key: one that cannot be read is unchecked whether
// or not its form is here.

// namedForms are told by words near their start.
var namedForms = []struct{ words, form string }{
	{"-----BEGIN PGP ", "PGP data: check it with gpg"},
	{"-----BEGIN SSH SIGNATURE", "an OpenSSH signature: check it with ssh-keygen -Y verify"},
	{"ssh-ed25519 AAAA", `an OpenSSH key: "cut -d' ' -f2 KEY | base64 -d | tail -c 32" gives the bare key`},
	{"untrusted comment:", "a minisign or signify file: check it with that tool"},
	{`"kty"`, `a JWK key: of an Ed25519 key, the text of "x" alone is the bare key`},
	{`"keys"`, "a keyring: give it as one, and not as a key"},
	{`"Algorithm","Hash"`, "CSV: ask for the output of Get-FileHash | Format-List"},
}

// NameForm returns an error that names the form of a file that starts with head, or else cause.
func NameForm(head []byte, cause error) error {
	text, _, _ := files.Text(head[:min(len(head), 512)])
	for _, f := range namedForms {
		if bytes.Contains(text, []byte(f.words)) {
			return errors.New("conform does not read it, for it is " + f.form)
		}
	}
	return cause
}

// NotRead is the error for a hash or a signature that its parser refused with cause.
func NotRead(head []byte, cause error) error {
	return NameForm(head, fmt.Errorf("it is damaged, or in a form that conform does not read: %w", cause))
}

// packings may hide records. Each is told by its ending, or by how it starts.
var packings = map[string]string{
	".zst": "\x28\xb5\x2f\xfd", ".xz": "\xfd7zXZ\x00", ".bz2": "BZh91AY&SY", ".lz4": "\x04\x22\x4d\x18", ".lz": "LZIP\x01", ".z": "\x1f\x9d\x90",
	".7z": "7z\xbc\xaf\x27\x1c", ".rar": "Rar!\x1a\x07", ".sqlite": "SQLite format 3\x00", ".parquet": "PAR1\x15", ".age": "age-encryption.org/v",
	".cpio": "07070", ".xar": "xar!", ".gz.gz": "\x1f\x8b", ".zip.gz": "PK\x03\x04", ".pgp": "-----BEGIN PGP MESSAGE",
	".br": "", ".lzma": "", ".iso": "", ".cab": "", ".dmg": "", ".enc": "", ".gpg": "", ".cbor": "",
}

// packedForm returns an error if a file is packed or encrypted in a way that we cannot undo.
func packedForm(name string, content []byte) error {
	for ending, start := range packings {
		if strings.HasSuffix(strings.ToLower(name), ending) || start != "" && bytes.HasPrefix(content, []byte(start)) {
			return errors.New("it may hold records, but is packed in a form that conform does not read: unpack it")
		}
	}
	return nil
}
