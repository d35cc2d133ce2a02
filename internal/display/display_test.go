package display

import "testing"

func TestEscapes(t *testing.T) {
	for _, tt := range []struct {
		reason   string
		show     func(string) string
		in, want string
	}{
		{"escape sequences are disarmed", Text, "\x1b[2J\u009b", "<U+001B>[2J<U+009B>"},
		{"bidirectional and invisible characters show", Text, "a\u202eb\u200b\u3164\ufe0f", "a<U+202E>b<U+200B><U+3164><U+FE0F>"},
		{"what XML forbids is spelled", Text, "\x00\ufffe\xff", "<U+0000><U+FFFE><0xFF>"},
		{"ordinary text stays", Text, "écho 名 \ufffd", "écho 名 \ufffd"},
		{"a line cannot be forged", Text, "a\nb", "a<U+000A>b"},
		{"logs keep their lines but cannot overwrite one", Lines, "a\r\nb\rc\n", "a\nb<U+000D>c\n"},
		{"look-alikes differ", Spell, "\u00e9e\u0301", "<U+00E9>e<U+0301>"},
		{"a cut falls between characters", func(s string) string { return Clip(s, 2) }, "aéb", "a..."},
	} {
		if got := tt.show(tt.in); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.reason, got, tt.want)
		}
	}
}
