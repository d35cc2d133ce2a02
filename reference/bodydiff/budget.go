package bodydiff

// A budget estimates the memory of a reading, for [Reader.Afford].
type budget struct {
	copies   int64 // bytes of text
	afforded int64
}

const (
	// bytesPerNode is a node's 20, and up to 29 more while its array is cancelled.
	bytesPerNode = 49
	// bytesPerCopy is what an entry of Body.decoded takes beside its text.
	bytesPerCopy = 64
	// affordStep is how far the estimate grows before Afford is asked again.
	affordStep = 1 << 20
)

// hold counts the content of a string if it is a copy, and returns what it counted.
func (b *budget) hold(content, written []byte) (bytes int64) {
	if len(content) < len(written)-len(`""`) {
		bytes = int64(cap(content)) + bytesPerCopy
	}
	b.copies += bytes
	return bytes
}

func (r *reading) afford() error { return r.affordNodes(0) }

// affordNodes asks whether there is room for what is held and for more nodes.
func (r *reading) affordNodes(more int) error {
	needed := r.copies + (int64(r.count)+int64(more))*bytesPerNode
	if r.Afford == nil || needed < r.afforded+affordStep {
		return nil
	}
	err := r.Afford(needed)
	if err == nil {
		r.afforded = needed
	}
	return err
}
