package report

import (
	"bytes"
	"io"
	"os"
	"regexp"
)

// IsReport reports whether the regular file at path is a report in one of the
// Formats. An empty file is one: the JSON of an audit that found no record.
func IsReport(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return false
	}
	const enough = 32 << 10 // to get past a page's styles
	head, _ := io.ReadAll(io.LimitReader(f, enough))
	tail, _ := io.ReadAll(io.NewSectionReader(f, max(info.Size()-enough, 0), enough))
	return info.Size() == 0 ||
		bytes.HasPrefix(head, []byte(`{"format":1,"path":`)) ||
		bytes.HasPrefix(head, []byte("<?xml")) && bytes.Contains(head, []byte(`<testsuites name="conform verify"`)) ||
		bytes.HasPrefix(head, []byte("<!DOCTYPE")) && bytes.Contains(head, []byte(`<p class="kicker">conform verify</p>`)) ||
		regexp.MustCompile(`\n(PASSED|FAILED|INCOMPLETE)[A-Z, ]*: \d+ passed, \d+ failed.*\n$`).Match(tail)
}
