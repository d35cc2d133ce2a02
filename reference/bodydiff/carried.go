package bodydiff

import "slices"

// Carried is what [Reader.Carries] finds in a string. The zero value leaves the
// string to group B.
type Carried struct {
	// Sequence is the text of a JSON array. It is compared as a document is (B4),
	// but index by index under both engines.
	Sequence []byte
	// Form is one or more key=value pairs, compared by B5. Rest is what else the
	// string says, such as a URL without its query. It is compared as text, at the
	// string's own path. To a mask it is the key "", which * does not match.
	Form, Rest []byte
}

// isRest reports whether a name in a value of a kind stands for [Carried.Rest].
// No key of a form is empty (B3).
func isRest(k kind, name []byte) bool { return k == form && len(name) == 0 }

// asTold reads the opaque string n as the reader's Carries tells it to, if it does.
// The string's content is s, and it is the node that was added last.
func (r *reading) asTold(n *node, s []byte, d depth) (told bool, err error) {
	if r.Carries == nil {
		return false, nil
	}
	id, c := r.count-1, r.Carries(s, !n.quoted)
	text := c.Sequence
	switch {
	case uint64(len(c.Sequence)+len(c.Form)+len(c.Rest)) > maxSize:
		return true, &LimitError{Size, "body"}
	case len(c.Sequence) > 0 && c.Sequence[0] == '[':
		d.documents++
		if fault, err := r.json(text, d); fault != nil || err != nil {
			return fault == nil, err
		}
		n.kind, n.after, r.node(id+1).kind = document, r.count, sequence
	case allPairs(c.Form):
		text = slices.Concat(c.Rest, c.Form)
		r.add(key, 0, 0).after++
		r.add(opaque, 0, len(c.Rest))
		err = r.keys(n, text, len(c.Rest))
	default:
		return false, nil
	}
	if r.carried == nil {
		r.carried = map[uint32][]byte{}
	}
	r.carried[id] = text
	r.texts += int64(len(text))
	return true, err
}
