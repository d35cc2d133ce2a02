package connectome

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/reference/canonical"
)

// labelsDepth counts what a node's labels stand in: envelope, nodes, node.
const labelsDepth = 3

// normalize runs steps 8 and 9 of G2: it puts ids in NFC and gives labels their bytes.
func (c candidate) normalize(g *admitted) error {
	g.labels = make([][]byte, len(c.Nodes))
	empty := []byte("{}")
	for i, n := range c.Nodes {
		if !utf8.ValidString(n.ID) {
			return place{"nodes", i, "id"}.refuse("uncanonical.invalid_utf8", "the id is not well-formed UTF-8")
		}
		g.ids[i], g.labels[i] = nfc.String(n.ID), empty
		if len(n.Labels) == 0 {
			continue
		}
		var err error
		if g.labels[i], err = encodeAt(n.Labels, labelsDepth); err != nil {
			return behind(labelFault(g.ids[i], n.Labels), "", place{"nodes", i, "labels"}.pointer())
		}
	}
	if _, twice := number(g.ids); twice >= 0 {
		id := g.ids[twice]
		return place{"nodes", twice, "id"}.refuse("uncanonical.duplicate_id_after_nfc",
			fmt.Sprintf("two ids are spelled differently but are both %+.200q in NFC", id), id)
	}
	return nil
}

// Step 8 reads labels in this order of their keys' types.
const (
	otherKey = iota
	symbolKey
	stringKey
)

type label struct {
	keyType int
	key     string
	value   any
}

// labelFault names the first fault, in step 8's order, of labels that have no bytes.
func labelFault(id string, object canonical.Object) error {
	var labels []label
	for key, value := range object {
		switch key := key.(type) {
		case string:
			labels = append(labels, label{stringKey, key, value})
		case canonical.Symbol:
			labels = append(labels, label{symbolKey, string(key), value})
		default:
			labels = append(labels, label{keyType: otherKey})
		}
	}
	slices.SortFunc(labels, func(a, b label) int {
		return cmp.Or(cmp.Compare(a.keyType, b.keyType), strings.Compare(a.key, b.key))
	})
	for _, l := range labels {
		if err := l.fault(id); err != nil {
			return err
		}
	}

	// Each label has bytes by itself, so two keys must be equal.
	keys := make([]string, len(labels))
	for i, l := range labels {
		keys[i] = nfc.String(l.key)
	}
	slices.SortFunc(keys, canonical.Compare)
	for len(keys) > 1 && keys[0] != keys[1] {
		keys = keys[1:]
	}
	return &Refusal{Code: "uncanonical.duplicate_label_key", Subject: []string{id, keys[0]},
		Reason: fmt.Sprintf("two labels have the key %+.200q in NFC", keys[0])}
}

func (l label) fault(id string) error {
	text, _ := l.value.(string)
	switch {
	case l.keyType == otherKey:
		return &Refusal{Code: "uncanonical.label_key", Reason: "a label's key is no string or symbol"}
	case !utf8.ValidString(l.key) || !utf8.ValidString(text):
		return &Refusal{Code: "uncanonical.invalid_utf8", Reason: fmt.Sprintf("the label %+.200q is not well-formed UTF-8", l.key)}
	}
	_, err := encodeAt(canonical.Object{l.key: l.value}, labelsDepth)
	if r, ok := errors.AsType[*Refusal](err); ok {
		r.Subject = []string{id, l.key}
	}
	return err
}
