package nfc

import (
	"bytes"
	"compress/bzip2"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"

	"github.com/conform/conform/internal/dev/testenv"
)

func TestString(t *testing.T) {
	marks := strings.Repeat("\u0316", 30)
	for _, tt := range []struct{ reason, in, want string }{
		{"a long run of marks gets no U+034F", "a" + marks + "\u0301", "\u00e1" + marks},
		{"nor does a long run of letters", strings.Repeat("\u3160", 31), strings.Repeat("\u3160", 31)},
		{"a real U+034F stays and blocks", "a\u034f\u0301", "a\u034f\u0301"},
		{"an astral base is not cut to 16 bits", "\U00010041\u0300", "\U00010041\u0300"},
		{"a starter blocks later marks", "i\u09be\u0316\u0300", "i\u09be\u0316\u0300"},
		{"U+11A7 is no trailing consonant", "\uac00\u11a7", "\uac00\u11a7"},
		{"a syllable after a prefix stays whole", "\u0600\uac00", "\u0600\uac00"},
		{"two-part vowels stay whole", "\u0995\u09cb", "\u0995\u09cb"},
		{"a non-joiner blocks", "A\u200c\u0301", "A\u200c\u0301"},
		{"jamo compose", "\u1112\u1161\u11ab", "\ud55c"},
		{"an excluded composite comes apart", "\u0958", "\u0915\u093c"},
		{"a Unicode 16 base does not compose", "\U000105d2\u0307", "\U000105d2\u0307"},
		{"a Unicode 16 mark is not reordered", "a\u0897\u0316", "a\u0897\u0316"},
	} {
		if got := String(tt.in); got != tt.want {
			t.Errorf("%s: String(%+q) = %+q, want %+q", tt.reason, tt.in, got, tt.want)
		}
		if got := IsNormal([]byte(tt.in)); got != (tt.in == tt.want) {
			t.Errorf("%s: IsNormal(%+q) = %v", tt.reason, tt.in, got)
		}
	}
}

func TestNormalizationTestFile(t *testing.T) {
	f, err := os.Open(testenv.File(t, "/usr/share/unicode/NormalizationTest.txt.bz2"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	data, err := io.ReadAll(bzip2.NewReader(f))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(data)) {
		if line[0] == '#' || line[0] == '@' {
			continue
		}
		var c [5]string
		for i, column := range strings.Split(line, ";")[:5] {
			for field := range strings.FieldsSeq(column) {
				r, _ := strconv.ParseInt(field, 16, 32)
				c[i] += string(rune(r))
			}
		}
		if strings.ContainsFunc(c[0], func(r rune) bool { return !isAssigned(r) }) {
			continue // the file may be of a later Unicode version
		}
		checked++
		for i, want := range []string{c[1], c[1], c[1], c[3], c[3]} {
			if got := String(c[i]); got != want {
				t.Errorf("String(%+q) = %+q, want %+q", c[i], got, want)
			}
		}
	}
	if checked < 18000 {
		t.Errorf("only %d lines were checked", checked)
	}
}

func TestAgainstPython(t *testing.T) {
	python := testenv.Program(t, "python3")
	// Unicode 13.0 is what any supported Python knows.
	var starters, seconds []rune
	rangetable.Visit(rangetable.Assigned("13.0.0"), func(r rune) {
		switch p := norm.NFC.PropertiesString(string(r)); {
		case !p.BoundaryBefore():
			seconds = append(seconds, r)
		case !p.BoundaryAfter() && (!within(r, syllableBase, syllables) || r < syllableBase+60):
			starters = append(starters, r)
		}
	})
	pools := [][]rune{starters, seconds, []rune("aeoAU\u0300\u0301\u0308\u0316\u0323\u0327\u034f\u1100\u1161\u11a7\u11a8\u09c7\u09be")}
	random := rand.New(rand.NewPCG(1, 2))
	inputs := make([]string, 50000)
	for i := range inputs {
		for range 1 + random.IntN(1<<random.IntN(7)) {
			pool := pools[random.IntN(len(pools))]
			inputs[i] += string(pool[random.IntN(len(pool))])
		}
	}
	sent, _ := json.Marshal(inputs)
	cmd := exec.Command(python, "-c", `import json, sys, unicodedata
json.dump([unicodedata.normalize("NFC", s) for s in json.load(sys.stdin.buffer)], sys.stdout)`)
	cmd.Stdin = bytes.NewReader(sent)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	if err := json.Unmarshal(out, &want); err != nil {
		t.Fatal(err)
	}
	for i, in := range inputs {
		if got := String(in); got != want[i] {
			t.Fatalf("String(%+q) = %+q, Python has %+q", in, got, want[i])
		}
	}
}

func FuzzString(f *testing.F) {
	for _, s := range []string{"e\u0301", "\u1112\u1161\u11ab", "\u0f73\u0344\u0323", "\u212b\u0316"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) {
			return
		}
		got := String(s)
		if !IsNormal([]byte(got)) {
			t.Errorf("String(%+q) = %+q, which is not normal", s, got)
		}
		// Package norm is right where it inserts nothing and knows no more than 15.0.
		want := norm.NFC.String(s)
		if strings.Contains(want, "\u034f") || strings.ContainsFunc(s, func(r rune) bool { return !isAssigned(r) }) {
			return
		}
		if got != want {
			t.Errorf("String(%+q) = %+q, package norm has %+q", s, got, want)
		}
	})
}
