package display

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/conform/conform/internal/dev/testenv"
)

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
		{"the text of a marker is not its character", Exact, "<U+00A0>\u00a0<0xFF>\xff", "<U+003C>U+00A0><U+00A0><U+003C>0xFF><0xFF>"},
		{"other brackets stay", Spell, "<a> <U+A0> <0x7f12>", "<a> <U+A0> <0x7f12>"},
		{"a marker of no character is text", Unspell, "<U+D800><U+110000>", "<U+D800><U+110000>"},
		{"a cut falls between characters", func(s string) string { return Clip(s, 2) }, "aéb", "a..."},
	} {
		if got := tt.show(tt.in); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.reason, got, tt.want)
		}
	}
}

func TestSpellingCanBeUndoneAndPrintedAgain(t *testing.T) {
	piece := rapid.SampledFrom([]string{"<", ">", "U+", "003C", "00A0", "0x", "FF", "<U+00A0>", "<U+003C>", "<0xFF>", "\u00a0", "\xff", "\xc2", "é", "\n"})
	testenv.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		for _, shown := range []string{Exact(s), Spell(s)} {
			if Unspell(shown) != s || Text(shown) != shown || Lines(shown) != shown {
				t.Fatalf("%q is shown as %q, which comes back as %q and prints as %q", s, shown, Unspell(shown), Text(shown))
			}
		}
	})
}

func TestExcerpts(t *testing.T) {
	for _, tt := range []struct{ reason, a, b, want string }{
		{"short texts are whole", "ab1", "ab2c", "ab|1|2c"},
		{"each cut is marked", "abcde1234", "abcde2", "...cde|123...|2"},
		{"one text may start the other", "ab", "abc", "ab||c"},
		{"they part at a whole character", "é", "è", "|<U+00E9>|<U+00E8>"},
		{"width is counted as shown", "aé1", "aé2", "...<U+00E9>|1|2"},
	} {
		shared, a, b := Excerpts(tt.a, tt.b, 3, 3, Spell)
		if got := shared + "|" + a + "|" + b; got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.reason, got, tt.want)
		}
	}
}
