package canonical

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// Text must give what its decoded value gives.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		`{"b":[1,-0,{"\uff01":null,"\ud83d\ude00":true}], "a":"e\u0301\n\/"}`, `{"é":1,"e\u0301":2}`, `[1.0]`, `{"a":}`, `{} {}`, `"\ud800"`, ``,
		strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth), strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := Append([]byte("kept"), json.RawMessage(text))
		if !jsontext.Value(text).IsValid() {
			if err == nil {
				t.Fatalf("text that is not JSON gave %s", got)
			}
			return
		}
		var v any
		d := json.NewDecoder(bytes.NewReader(text))
		d.UseNumber()
		if err := d.Decode(&v); err != nil {
			t.Fatal(err)
		}
		if want, wantErr := Append([]byte("kept"), v); !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) {
			t.Errorf("got %s, %v; want %s, %v", got, err, want, wantErr)
		}
	})
}
