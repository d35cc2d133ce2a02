package browser

import (
	"errors"
	"sync"
)

const (
	blockSize = 256 << 10
	maxBlocks = 512
)

// errUnreadable stands for every failure to read, since browsers do not tell them apart.
var errUnreadable = errors.New("the browser could not read it; if it was changed or moved after you chose it, remove it and choose it again")

// A blockReader reads the host's bytes in blocks, and keeps them. A browser takes
// as long over one byte as over many thousands, and a zip is read a few at a time.
type blockReader struct {
	host   Host
	mu     sync.Mutex
	blocks map[int64][]byte // by where they start
}

func (r *blockReader) ReadAt(p []byte, offset int64) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for n < len(p) {
		at := offset + int64(n)
		block := r.block(at - at%blockSize)
		if int64(len(block)) <= at%blockSize {
			// The fault may be that of another file in the block.
			n += copy(p[n:], r.host.Read(at, offset+int64(len(p))))
			break
		}
		n += copy(p[n:], block[at%blockSize:])
	}
	if n < len(p) {
		return n, errUnreadable
	}
	return n, nil
}

func (r *blockReader) block(start int64) []byte {
	block, ok := r.blocks[start]
	if !ok {
		if len(r.blocks) == maxBlocks {
			clear(r.blocks)
		}
		block = r.host.Read(start, start+blockSize)
		r.blocks[start] = block
	}
	return block
}
