package browsertest

import (
	"strings"
	"testing"
)

// Every other browser test passes by the absence of these.
func TestProblemsAreNoticed(t *testing.T) {
	p := Open(t, []byte("<p>quiet"))
	if got := p.Problems(); len(got) > 0 {
		t.Errorf("a quiet page has problems: %q", got)
	}
	for html, want := range map[string]string{
		`<script>missing()</script>`: "script error: ",
		`<script>alert(7)</script>`:  "dialog: 7",
		`<img src="other.png">`:      "request: file:",
		`<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p style="color:red">`: "Content Security Policy",
		Hostile: "dialog: 1",
	} {
		p.Load([]byte(html))
		p.Count("p") // a round trip, so that earlier events have arrived
		if got := strings.Join(p.Problems(), "\n"); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", html, got, want)
		}
	}
}
