package canonical

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
)

// A member is a key and whatever stands for its value.
// Lists point to theirs, since millions in one block of memory may find no room.
type member[V any] struct {
	key, given string // in NFC, and as the caller spelled it
	value      V
}

func appendObject(dst []byte, object reflect.Value, depth int) ([]byte, *fault) {
	if depth > MaxDepth {
		return nil, &fault{tooDeep: true}
	}
	members := make([]*member[any], 0, object.Len())
	key := reflect.New(object.Type().Key()).Elem()
	for entry := object.MapRange(); entry.Next(); {
		key.SetIterKey(entry)
		name, ok := keyName(key)
		if !ok || !utf8.ValidString(name) { // V1, V3
			return nil, refuse("a key is no well-formed string or symbol")
		}
		members = append(members, &member[any]{nfc.String(name), name, entry.Value().Interface()})
	}
	f := sortMembers(members)
	if f != nil {
		return nil, f
	}
	dst = append(dst, '{')
	for i, m := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendQuoted(dst, m.key), ':')
		if dst, f = appendValue(dst, m.value, depth); f != nil {
			return nil, f.under(m.given)
		}
	}
	return append(dst, '}'), nil
}

// keyName returns the text of a key of any string type. Among keys that may be
// of any type, a json.Number is the number that it spells, and so no string.
func keyName(key reflect.Value) (name string, ok bool) {
	if key.Kind() == reflect.Interface {
		if _, isNumber := key.Interface().(json.Number); isNumber {
			return "", false
		}
		key = key.Elem()
	}
	return key.String(), key.Kind() == reflect.String
}

// sortMembers sorts by the NFC keys, and refuses two that are equal (V4).
func sortMembers[V any](members []*member[V]) *fault {
	slices.SortFunc(members, func(a, b *member[V]) int {
		if order := Compare(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(a.given, b.given) // so that the refusal is always worded alike
	})
	for i := 1; i < len(members); i++ {
		if a, b := members[i-1], members[i]; a.key == b.key {
			return refuse(fmt.Sprintf("the keys %+.80q and %+.80q are one key in NFC", a.given, b.given)).under(b.given)
		}
	}
	return nil
}

// Compare orders well-formed strings by their UTF-16 code units, as V4 orders
// keys. It returns -1, 0 or +1.
func Compare(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// utf16Rank reorders UTF-8 bytes where UTF-16 disagrees with them: U+E000 to
// U+FFFF, which start with EE or EF, come after the surrogate pairs (F0 to F4).
func utf16Rank(b byte) int {
	if b == 0xEE || b == 0xEF {
		return int(b) + 0x100
	}
	return int(b)
}
