package archive

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/conform/conform/internal/files"
)

// A FormError says that a file is in a form that conform knows and does not
// read. That is no finding against the file.
type FormError struct{ Form, WayOut string }

func (e *FormError) Error() string {
	return fmt.Sprintf("it is %s, which conform does not read: %s", e.Form, e.WayOut)
}

const unpackIt = "unpack it, and verify what it holds"

var (
	errPGP  = &FormError{"PGP data", "check or decrypt it with gpg, and give conform the plain files; conform's own keys and signatures are bare Ed25519 or ML-DSA-87"}
	errCSV  = &FormError{"CSV", "save records as JSON Lines, and hashes as lines of HASH, two spaces and NAME; if it holds neither, leave it out"}
	errCBOR = &FormError{"the CBOR carrier of beam_mcp_signer", "ask for the bare signature that it wraps"}
)

// binaryForms are told by how they start.
var binaryForms = map[string]*FormError{
	cborCarrier:            errCBOR,
	"\x28\xb5\x2f\xfd":     {"zstd data", unpackIt},
	"\xfd7zXZ\x00":         {"xz data", unpackIt},
	"\x04\x22\x4d\x18":     {"lz4 data", unpackIt},
	"LZIP\x01":             {"lzip data", unpackIt},
	"\x1f\x9d\x90":         {"the output of compress", unpackIt},
	"7z\xbc\xaf\x27\x1c":   {"a 7z file", unpackIt},
	"Rar!\x1a\x07":         {"a RAR file", unpackIt},
	"SQLite format 3\x00":  {"an SQLite database", "export its records as JSON Lines"},
	"PAR1\x15":             {"a Parquet file", "export its records as JSON Lines"},
	"age-encryption.org/v": {"encrypted with age", "decrypt it, and verify what it holds"},
}

const cborCarrier = "\xa3\x00\x1a\xff\xff\x00\x03"

var textForms = []struct {
	start *regexp.Regexp
	err   *FormError
}{
	{regexp.MustCompile(`^BZh[1-9]1AY&SY`), &FormError{"bzip2 data", unpackIt}},
	{regexp.MustCompile(`^\s*-----BEGIN PGP `), errPGP},
	{regexp.MustCompile(`^\s*(?:(?i:a3 ?00 ?1a ?ff ?ff ?00 ?03)|owAa[/_]{2}8AA)`), errCBOR}, // in hexadecimal or base64
	{regexp.MustCompile(`^\s*(?:(?:\S+ )?(?:ssh|ecdsa|sk)-\S+ AAAA|---- BEGIN SSH2 PUBLIC KEY)`), &FormError{"an OpenSSH key",
		"ask for the key in PEM; of an ssh-ed25519 key, \"cut -d' ' -f2 KEY | base64 -d | tail -c 32\" gives the bare key"}},
	{regexp.MustCompile(`^\s*-----BEGIN SSH SIGNATURE`), &FormError{"an OpenSSH signature", "check it with ssh-keygen -Y verify, or ask for a bare signature"}},
	{regexp.MustCompile(`^\s*untrusted comment:`), &FormError{"a minisign or signify file", "check it with that tool, or ask for a bare key and signature"}},
	{regexp.MustCompile(`(?s)^\s*\{.*"kty"\s*:\s*"`), &FormError{"a JWK key", `ask for the key in PEM; of an Ed25519 key, the text of "x" alone is the bare key`}},
	{regexp.MustCompile(`(?i)^\s*(?:#TYPE .*\s+)?(?:"?[\w ]+"?[,;])*(?:"?(?:hash|sha-?\d+)"?[,;]|"?[\w ]+"?[,;]"?(?:hash|sha-?\d+)"?\r?\n)`), errCSV},
}

// formHead is how much of a file ForeignForm looks at.
const formHead = 8 << 10

// ForeignForm names the form of a file that starts with head, if it is one that
// conform knows and does not read. Ask only about what could not be read.
func ForeignForm(head []byte) error {
	head = head[:min(len(head), formHead)]
	for start, err := range binaryForms {
		if bytes.HasPrefix(head, []byte(start)) {
			return err
		}
	}
	if isPGPPacket(head) {
		return errPGP
	}
	text, _, _ := files.Text(head)
	for _, form := range textForms {
		if form.start.Match(text) {
			return form.err
		}
	}
	return nil
}

// isPGPPacket knows the header and version of the packet that starts a binary
// signature, key or message (RFC 9580, section 4.2).
func isPGPPacket(head []byte) bool {
	if len(head) < 8 || head[0] < 0x80 {
		return false
	}
	tag, header, length := head[0]>>2&0xf, 2, int(head[1])
	switch modern := head[0] >= 0xc0; {
	case modern && length >= 192:
		tag, header, length = head[0]&0x3f, 3, (length-192)<<8+int(head[2])+192
	case modern:
		tag = head[0] & 0x3f
	case head[0]&3 == 1:
		header, length = 3, length<<8+int(head[2])
	}
	const sessionKey, signature, password, publicKey = 1, 2, 3, 6
	known := tag == sessionKey || tag == signature || tag == password || tag == publicKey
	// Random bytes, such as a damaged signature's, seldom have a version and a length that fits.
	rest := head[min(header+length, len(head)):]
	fits := header+length <= len(head) && (len(rest) == 0 || rest[0] >= 0x80)
	return known && fits && 3 <= head[header] && head[header] <= 6
}

// foreignName is ForeignForm for the forms that only a name tells.
func foreignName(name string) error {
	switch name = WithoutGzip(name); {
	case hasExt(name, ".csv", ".tsv"):
		return errCSV
	case hasExt(name, ".gpg", ".pgp"):
		return errPGP
	case hasExt(name, ".cbor"):
		return &FormError{"CBOR", "ask for the records as JSON, and for bare signatures"}
	case hasExt(name, otherCompressors...):
		return &FormError{"compressed as " + name[len(withoutExt(name)):], unpackIt}
	case hasExt(name, ".iso", ".cpio", ".cab", ".dmg", ".rar", ".enc", ".age"):
		return &FormError{"a " + name[len(withoutExt(name)):] + " file", unpackIt}
	}
	return nil
}
