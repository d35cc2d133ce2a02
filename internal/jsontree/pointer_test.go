package jsontree

import "testing"

func TestAt(t *testing.T) {
	const text = `{"a/b": [1, {"": "\u0078"}], "n": null, "cut": [`
	for pointer, want := range map[string]string{
		"/a~1b": `[1, {"": "\u0078"}]`, "/a~1b/1/": `"\u0078"`, "/n": "null",
		"/a~1b/01": "", "/a~1b/2": "", "/n/0": "", "/absent": "", "/cut": "", "": "",
	} {
		if got := At([]byte(text), pointer); string(got) != want {
			t.Errorf("%q gives %q, want %q", pointer, got, want)
		}
	}
}
