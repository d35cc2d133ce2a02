package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestCellsStayText(t *testing.T) {
	for _, c := range []struct{ why, cell, want string }{
		{"ordinary text is untouched", `a-b, "c"=é; -d`, `a-b, "c"=é; -d`},
		{"a formula", "=1+1", "'=1+1"},
		{"a formula that starts with a sign", "+cmd|' /C calc'!A0", "'+cmd|' /C calc'!A0"},
		{"a formula that starts as a number", "-2+3", "'-2+3"},
		{"Lotus's spelling", "@SUM(A1)", "'@SUM(A1)"},
		{"a full-width sign", "＝1", "'＝1"},
		{"spaces may be trimmed", "  =1", "'  =1"},
		{"a tab may be trimmed", "\t=1", "<U+0009>=1"},
		{"a line end would start a row", "a\r\n=1", "a<U+000D><U+000A>=1"},
		{"a semicolon may be the separator", `a;=1;"@b`, `a;'=1;'"@b`},
		{"bytes that are not UTF-8", "\xff", "<0xFF>"},
	} {
		var out strings.Builder
		s := New(&out, c.cell, "b")
		if err := errors.Join(s.Row("a", c.cell), s.Flush()); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil || len(rows) != 2 || rows[0][0] != c.want || rows[1][1] != c.want {
			t.Errorf("%s: got %q (%v), want %q", c.why, rows, err, c.want)
		}
	}
}

func TestFlushReportsAFailedHeader(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := New(w, strings.Repeat("x", 1<<16)).Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
