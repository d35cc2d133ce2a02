package bodydiff

import "testing"

// KeepDigestBits makes digests collide until the test ends.
func KeepDigestBits(t *testing.T, bits uint32) {
	all := digestBits
	digestBits = bits
	t.Cleanup(func() { digestBits = all })
}
