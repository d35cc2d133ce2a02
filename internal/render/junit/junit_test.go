package junit

import (
	"bytes"
	"encoding/xml"
	"fmt"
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
<testsuites name="all" tests="4" failures="1" errors="1" time="1.500">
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
		suite.Name = s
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

func TestAnyNumberOfCasesFitsGitLab(t *testing.T) {
	const each = 7500
	long := strings.Repeat("x", 4000)
	s := Stream{Name: "s"}
	var properties []Property
	add := func(c Case) {
		if err := s.Add(c); err != nil {
			t.Fatal(err)
		}
	}
	for i := range each {
		add(Case{Name: fmt.Sprint(i, long), Outcome: Passed, Detail: long})
		properties = append(properties, Property{"p", long})
	}
	add(Case{Name: "after all the passes", Outcome: Failed, Message: "why", Detail: "at length"})
	for i := range each {
		add(Case{Name: fmt.Sprint("f", i), Outcome: Failed, Type: fmt.Sprint("kind ", i), Message: long, Detail: long})
	}
	add(Case{Name: "after all the failures", Outcome: Errored})
	var out bytes.Buffer
	if err := s.Finish(&out, properties); err != nil || out.Len() >= 30e6 {
		t.Fatalf("%d bytes: %v", out.Len(), err)
	}

	var back struct {
		Tests    int       `xml:"tests,attr"`
		Failures int       `xml:"failures,attr"`
		Errors   int       `xml:"errors,attr"`
		Cases    []xmlCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(out.Bytes(), &back); err != nil {
		t.Fatal(err)
	}
	if back.Tests != 2*each+2 || back.Failures != each+1 || back.Errors != 1 {
		t.Errorf("the totals are %d, %d and %d", back.Tests, back.Failures, back.Errors)
	}
	if first := back.Cases[0]; first.Name != "after all the passes" || first.Failure.Text != "why\n\nat length" {
		t.Errorf("the first case is %.100v", first)
	}
	var counts [Passed + 1]int
	for _, c := range back.Cases {
		n, outcome := 1, Passed
		if c.Class == "not listed" {
			fmt.Sscan(c.Name, &n)
		}
		if c.Failure != nil {
			outcome = Failed
		} else if c.Error != nil {
			outcome = Errored
		}
		counts[outcome] += n
	}
	if want := [...]int{Errored: 1, Failed: each + 1, Passed: each}; counts != want {
		t.Errorf("the cases stand for %v, want %v", counts, want)
	}
}
