package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestExpandWildcards(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"q1/a.JSON", "q1/[b].json", "q1/c.txt", "q2/d.json"} {
		os.MkdirAll(filepath.Dir(name), 0o777)
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := expandWildcards([]string{filepath.FromSlash("q?/*.json"), "q1/[b]*", "-", "*.zip"})
	for i := range got {
		got[i] = filepath.ToSlash(got[i])
	}
	if want := []string{"q1/[b].json", "q1/a.JSON", "q2/d.json", "q1/[b].json", "-", "*.zip"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
