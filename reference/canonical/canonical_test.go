package canonical

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"net"
	"slices"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/conform/conform/internal/dev/testenv"
)

// The vectors test the format. These cases test what only Go callers can pass.
func TestGoValues(t *testing.T) {
	type word string
	for _, tt := range []struct {
		reason string
		in     any
		want   string
	}{
		{"every integer type is an integer", []any{int8(-1), uint64(1 << 63), time.Second}, `[-1,9223372036854775808,1000000000]`},
		{"so is a big.Int", new(big.Int).Lsh(big.NewInt(-1), 64), `-18446744073709551616`},
		{"digits are copied, less a needless sign or zero", []json.Number{"-0", "007", "-12"}, `[0,7,-12]`},
		{"typed maps and slices need no conversion", map[word][]word{"b": {"x"}, "a": nil}, `{"a":[],"b":["x"]}`},
		{"a key of a named string type is a string in an Object too", Object{word("b"): 1, "a": 2}, `{"a":2,"b":1}`},
		{"a RawMessage is the JSON that it holds", map[string]any{"w": json.RawMessage(` {"b":1, "a":{}}`)}, `{"w":{"a":{},"b":1}}`},
		{"a nil map is empty, not null", Object(nil), `{}`},
		{"symbols sort among strings", Object{Symbol("b"): Symbol("e\u0301"), "a": true}, `{"a":true,"b":"é"}`},
	} {
		if got, err := Append(nil, tt.in); string(got) != tt.want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", tt.reason, got, err, tt.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct {
		reason  string
		in      any
		pointer string
	}{
		{"only an object is encoded", []any{}, ""},
		{"nil is no object", nil, ""},
		{"a whole float is a float", Object{"a/b": []any{0, 1.0}}, "/a~1b/1"},
		{"an exponent makes a float", Object{"n": json.Number("1e3")}, "/n"},
		{"digits must be digits", Object{"n": json.Number("-")}, "/n"},
		{"a struct is a host value", Object{"t": time.Time{}}, "/t"},
		{"a nil big.Int is no number", Object{"n": (*big.Int)(nil)}, "/n"},
		{"bytes could be meant as text or as an array", Object{"b": []byte("x")}, "/b"},
		{"so could a named byte slice", Object{"ip": net.IP{1, 2, 3, 4}}, "/ip"},
		{"a RawMessage must be JSON", Object{"w": json.RawMessage(`{`)}, "/w"},
		{"a fault in a RawMessage has its place", json.RawMessage(`{"w":[0,0.5]}`), "/w/1"},
		{"a json.Number is no key", Object{json.Number("1"): 1}, ""},
		{"an integer is no key", Object{"m": map[int]any{1: 1}}, "/m"},
		{"nil is no key", Object{nil: 1}, ""},
		{"twins are named by the later spelling", Object{"e\u0301": 1, "é": 2}, "/é"},
	} {
		_, err := Encode(tt.in)
		if r, ok := errors.AsType[*Refusal](err); !ok || r.Code != "uncanonical.label_value" || r.Pointer != tt.pointer {
			t.Errorf("%s: got %v, want a refusal at %q", tt.reason, err, tt.pointer)
		}
	}
}

func TestDepth(t *testing.T) {
	var v any
	for range MaxDepth {
		v = []any{v}
	}
	if _, err := Append(nil, v); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	cycle := Object{}
	cycle["self"] = cycle
	for _, deep := range []any{Object{"k": v}, cycle} {
		if got, err := Append([]byte("kept"), deep); err != ErrTooDeep || string(got) != "kept" {
			t.Errorf("past the limit: got %.20q, %v", got, err)
		}
	}
}

var text = rapid.StringOfN(rapid.RuneFrom([]rune("aB\"\\\n\x00\x7f/ée\u0301\u0316\u1100\u1161\u212a\ud7ff\ue000\uffff\U00010000\U0001f600")), 0, 5, -1)

func values(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int64().AsAny(), text.AsAny()}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(values(depth-1), 0, 3).AsAny(), rapid.MapOfN(text, values(depth-1), 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestEncodingIsIdempotent(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		first, err := Append(nil, values(3).Draw(t, "value"))
		if err != nil {
			t.Skip("twin keys")
		}
		d := json.NewDecoder(bytes.NewReader(first))
		d.UseNumber()
		var decoded any
		if err := d.Decode(&decoded); err != nil {
			t.Fatal(err)
		}
		if second, err := Append(nil, decoded); !bytes.Equal(first, second) {
			t.Fatalf("%s became %s, %v", first, second, err)
		}
	})
}

func TestCompareIsUTF16Order(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		all := rapid.SliceOf(text).Draw(t, "strings")
		for _, a := range all {
			for _, b := range all {
				if got, want := Compare(a, b), slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))); got != want {
					t.Fatalf("Compare(%+q, %+q) = %d, want %d", a, b, got, want)
				}
			}
		}
	})
}
