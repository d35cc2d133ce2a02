package junit

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/testenv"
)

func written(t *testing.T, suite Suite) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, "all", suite); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestWrite(t *testing.T) {
	got := written(t, Suite{Name: "s", Properties: []Property{{"k", "<v>"}}, Cases: []Case{
		{Name: "a", Outcome: Passed, Time: 1500 * time.Millisecond},
		{Name: "a", Outcome: Failed, Type: "V4", Message: "one\x1b", Detail: "two\nthree"},
		{Name: "a (2)", Message: "no outcome"},
		{Class: "c", Name: "a", Outcome: Skipped, Message: "why"},
	}})
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="all" tests="4" failures="1" errors="1" skipped="1" time="1.500">
  <testsuite name="s" tests="4" failures="1" errors="1" skipped="1" time="1.500">
    <properties>
      <property name="k" value="&lt;v&gt;"></property>
    </properties>
    <testcase classname="s" name="a" time="1.500"></testcase>
    <testcase classname="s" name="a (2)" time="0.000">
      <failure message="one&lt;U+001B&gt;" type="V4"><![CDATA[one<U+001B>

two
three]]></failure>
    </testcase>
    <testcase classname="s" name="a (2) (2)" time="0.000">
      <error message="no outcome"><![CDATA[no outcome]]></error>
    </testcase>
    <testcase classname="c" name="a" time="0.000">
      <skipped message="why"><![CDATA[why]]></skipped>
    </testcase>
  </testsuite>
</testsuites>
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyBytesStayWellFormed(t *testing.T) {
	pieces := []string{"]]>", "]", ">", "<![CDATA[", "&", `"`, "\x00", "\r", "\n", "\ufffe", "\uffff", "\xed\xa0\x80", "\xff", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	var suite Suite
	for i := range 400 {
		s := string([]byte{byte(i)})
		for range 6 {
			s += pieces[random.IntN(len(pieces))]
		}
		suite.Name += s
		suite.Properties = append(suite.Properties, Property{s, s})
		suite.Cases = append(suite.Cases, Case{s, s, Outcome(i % 4), s, s, s, 0})
	}
	document := written(t, suite)
	var back struct {
		Cases []xmlCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(document), &back); err != nil || len(back.Cases) != len(suite.Cases) {
		t.Fatalf("read back %d cases: %v", len(back.Cases), err)
	}
	t.Run("expat", func(t *testing.T) {
		parse := exec.Command(testenv.Program(t, "python3"), "-c", "import sys, xml.dom.minidom as m; m.parse(sys.stdin.buffer)")
		parse.Stdin = strings.NewReader(document)
		if out, err := parse.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, bytes.TrimSpace(out))
		}
	})
}

func TestHugeTextIsCut(t *testing.T) {
	huge := strings.Repeat("x", 11<<20)
	if n := len(written(t, Suite{Cases: []Case{{Name: huge, Message: huge, Detail: huge}}})); n > 1<<20 {
		t.Errorf("%d bytes for one case", n)
	}
}
