package fuzz

import (
	"bufio"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// saveAll saves a run's vectors into a new folder.
func saveAll(t *testing.T, r *Report) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range append(r.Findings, r.Variants...) {
		if err := f.Save(dir); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// wantReproduced checks the one finding of a run, and that its vector fails on the subject and passes on the reference.
func wantReproduced(t *testing.T, r *Report, dependence result.Dependence, subject *target.Target) {
	t.Helper()
	if len(r.Findings) != 1 || r.Findings[0].Cause.DependsOn != dependence || !strings.Contains(r.Text(), "depends   on "+string(dependence)) {
		t.Fatalf("want one finding that depends on %s:\n%s", dependence, r.Text())
	}
	saved, err := corpus.Open(saveAll(t, r), 1<<26)
	if summary := runSuite(t, saved, err, subject); summary.Failed != 1 {
		t.Errorf("the saved vector should fail: %v", summary)
	}
	if summary := runSuite(t, saved, err, target.Func("reference", adapter.Answer)); summary.Passed != 1 {
		t.Errorf("the reference should pass the saved vector: %v", summary)
	}
}

func TestABugOfSizeIsReportedWithItsLimit(t *testing.T) {
	subject := planted("encode_value", func(r protocol.Request, a *protocol.Answer) {
		if len(r.Object("value")) > 32 {
			*a = protocol.Answer{Refusal: &protocol.Refusal{}}
		}
	})
	r := fuzz(t, Config{Cases: 24, Target: subject})
	wantReproduced(t, r, result.OnSize, subject)
	if !strings.Contains(r.Text(), "right up to 32 members") {
		t.Errorf("the limit is not named:\n%s", r.Text())
	}
}

// TestMain lets the test binary be an adapter, which repeats its bytes when it is asked the same twice in a row.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "remembering-adapter" {
		debug.SetGCPercent(400) // these tests make much garbage, and keep little
		os.Exit(m.Run())
	}
	var last string
	answer := answering(protocol.Claims{Name: "remembering", Abilities: claiming("encode_value")}, func(r protocol.Request, a *protocol.Answer) {
		request := string(jsontree.Compact(r))
		if request == last {
			a.Bytes += a.Bytes
		}
		last = request
	})
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<26)
	for lines.Scan() {
		fmt.Printf("%s\n", answer(lines.Bytes()))
	}
}

func TestABugOfStateIsSavedWithTheRequestsBeforeIt(t *testing.T) {
	subject := target.Command([]string{os.Args[0], "remembering-adapter"})
	r := fuzz(t, Config{Cases: 18, Target: subject})
	wantReproduced(t, r, result.OnState, subject)
	if n := len(r.Findings[0].Vector.Before); n != 1 {
		t.Errorf("the vector has %d earlier requests, want 1", n)
	}
}

func TestAServiceThatIsSpoiledForGoodEndsTheRun(t *testing.T) {
	newService := func() *target.Target {
		asked := 0
		return planted("encode_value", func(_ protocol.Request, a *protocol.Answer) {
			if asked++; asked > 12 {
				*a = protocol.Answer{Bytes: "worn out"}
			}
		})
	}
	r := fuzz(t, Config{Cases: 40, Target: newService()})
	wantReproduced(t, r, result.OnState, newService())
	if !strings.Contains(r.Stopped, "restart") {
		t.Errorf("stopped: %q", r.Stopped)
	}
}
