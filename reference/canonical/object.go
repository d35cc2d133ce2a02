package canonical

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
)

type member struct {
	key, given string // in NFC, and as the caller spelled it
	value      any
}

func appendObject(dst []byte, object reflect.Value, depth int) ([]byte, *fault) {
	if depth > MaxDepth {
		return nil, &fault{tooDeep: true}
	}
	members, f := sortedMembers(object)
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

// sortedMembers normalizes the keys and sorts by them (V4).
func sortedMembers(object reflect.Value) ([]member, *fault) {
	members := make([]member, 0, object.Len())
	for key, value := range object.Seq2() {
		name, ok := keyName(key)
		if !ok {
			return nil, refuse("a key is no well-formed string or symbol")
		}
		members = append(members, member{nfc.String(name), name, value.Interface()})
	}
	slices.SortFunc(members, func(a, b member) int {
		if order := Compare(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(a.given, b.given)
	})
	for i := 1; i < len(members); i++ {
		if a, b := members[i-1], members[i]; a.key == b.key {
			return nil, refuse(fmt.Sprintf("the keys %+.80q and %+.80q are one key in NFC", a.given, b.given)).under(b.given)
		}
	}
	return members, nil
}

func keyName(key reflect.Value) (name string, ok bool) {
	if key.Kind() != reflect.Interface {
		name, ok = key.String(), key.Kind() == reflect.String
	} else if symbol, isSymbol := key.Interface().(Symbol); isSymbol {
		name, ok = string(symbol), true
	} else {
		name, ok = key.Interface().(string)
	}
	return name, ok && utf8.ValidString(name)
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
