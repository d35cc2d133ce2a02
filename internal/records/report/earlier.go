package report

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
)

// IsReport reports whether the regular file at path is a report of an audit or a
// history. An empty file is one: the JSON of an audit that found no record.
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
		regexp.MustCompile(`\A\{"format":1,"(path|findings)":`).Match(head) ||
		bytes.HasPrefix(head, []byte(strings.Join(auditColumns, ","))) ||
		bytes.HasPrefix(head, []byte(strings.Join(historyColumns, ","))) ||
		regexp.MustCompile(`\A<\?xml.*\n<testsuites name="conform (verify|history)"`).Match(head) ||
		regexp.MustCompile(`(?s)\A<!DOCTYPE.*<p class="kicker">conform (verify|history)</p>`).Match(head) ||
		regexp.MustCompile(`\n(PASSED|FAILED|INCOMPLETE)[A-Z, ]*: \d+ passed, \d+ failed.*\n$`).Match(tail)
}
