package connectome

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/reference/canonical"
)

// This file is the part of G2's step 8 that checks a node's labels.

// Labels are read in this order of their keys' types. Keys of other types come
// first and are always a fault, so they need no place here.
const (
	symbolKey = iota
	stringKey
)

type nodeLabel struct {
	keyType int
	key     string
	value   any
}

func checkLabels(n Node) error {
	if len(n.Labels) == 0 || encodeLabels(n.Labels) == nil {
		return nil
	}
	// The labels have no bytes. What follows finds the first fault, in G2's order.
	labels := make([]nodeLabel, 0, len(n.Labels))
	for key, value := range n.Labels {
		_, isSymbol := key.(canonical.Symbol)
		_, isNumber := key.(json.Number)
		switch name := reflect.ValueOf(key); {
		case isSymbol:
			labels = append(labels, nodeLabel{symbolKey, name.String(), value})
		case name.Kind() == reflect.String && !isNumber:
			labels = append(labels, nodeLabel{stringKey, name.String(), value})
		default:
			return &Refusal{Code: CodeLabelKey, Reason: "a label's key is no string or symbol"}
		}
	}
	slices.SortFunc(labels, func(a, b nodeLabel) int {
		return cmp.Or(cmp.Compare(a.keyType, b.keyType), cmp.Compare(a.key, b.key))
	})
	for _, l := range labels {
		if err := l.check(n.ID); err != nil {
			return err
		}
	}
	// Each label has bytes by itself, so two keys must be equal.
	key, _ := leastRepeated(labels, func(l nodeLabel) string { return nfc.String(l.key) }, canonical.Compare)
	return &Refusal{Code: CodeDuplicateLabelKey, Subject: []string{nfc.String(n.ID), key}, Reason: fmt.Sprintf("two labels have the key %+.200q in NFC", key)}
}

func (l nodeLabel) check(id string) error {
	text, _ := l.value.(string)
	if !utf8.ValidString(l.key) || !utf8.ValidString(text) {
		return &Refusal{Code: CodeInvalidUTF8, Reason: fmt.Sprintf("the label %+.200q is not well-formed UTF-8", l.key)}
	}
	err := encodeLabels(canonical.Object{l.key: l.value})
	if r, ok := errors.AsType[*Refusal](err); ok {
		r.Subject = []string{nfc.String(id), l.key}
	}
	return err
}

// encodeLabels tries labels as deep as they will stand (envelope, nodes, node),
// since the limit on nesting holds for the finished envelope.
func encodeLabels(labels canonical.Object) error {
	_, err := canonical.Append(nil, []any{[]any{[]any{labels}}})
	if r, ok := errors.AsType[*Refusal](err); ok {
		r.Pointer = r.Pointer[len("/0/0/0"):]
	}
	return err
}
