package bodydiff

// A budget estimates the memory of a body, for [Reader.Afford]. It changes no answer.
type budget struct {
	ask     func(bytes int64) error
	texts   int64 // the body's, and the documents and forms decoded from it
	scratch int64 // the most that one token or object takes while it is worked on
	granted int64
}

const (
	// bytesPerNode is a node's 20, and up to 29 more while its array is cancelled.
	bytesPerNode = 49
	// bytesPerEntry is what an entry of Body.decoded takes beside its text.
	bytesPerEntry = 64
	// bytesPerName is what a name takes in the decoder's map while that grows.
	bytesPerName = 100
	// askStep is how far the estimate moves before Afford is asked again.
	askStep = 1 << 20
)

// afford asks whether there is room for the body and for more bytes.
func (b *Body) afford(more int64) error {
	needed := b.texts + b.scratch + int64(b.count)*bytesPerNode + more
	if b.ask == nil || max(needed-b.granted, b.granted-needed) < askStep {
		return nil
	}
	if err := b.ask(needed); err != nil {
		return err
	}
	b.granted = needed
	return nil
}

// affordCopies asks for room to make some copies of a token.
func (b *Body) affordCopies(copies int64, token []byte) error {
	b.scratch = max(b.scratch, copies*int64(len(token)))
	return b.afford(0)
}

// affordShowing asks for room for what v.String makes, and for more bytes.
func (v value) affordShowing(more int) error {
	size := 0
	switch {
	case v.absent():
		return nil
	case v.kind == key:
		for part := range v.parts() {
			size += 3 * quotedSize(part.content())
		}
	case v.isString() && !v.quoted:
		size = 2 * quotedSize(v.content())
	default:
		size = len(v.written())
	}
	return v.body.afford(int64(size + more))
}
