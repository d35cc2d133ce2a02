package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/dev/mutants/mutant"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// What a mutant may use before it counts as having run away, besides mutant.MaxSteps.
const (
	maxTime  = time.Minute
	maxHeap  = 2 << 30
	maxStack = 64 << 20
)

// A fate is what became of a mutant.
type fate string

const (
	survived    fate = "survived"
	wrongAnswer fate = "wrong answer"
	crashed     fate = "panic or error"
	ranAway     fate = "ran away"
	// needsRestart is for a function that ran while its package was initialized.
	needsRestart fate = "needs a restart"
)

// A question asks the judging process about one mutant.
type question struct{ Mutant, Function int }

// A verdict is its answer.
type verdict struct {
	Fate fate
	Case string // the one that killed it
}

// A judge runs cases against the mutants that are built into this process.
type judge struct {
	client *target.Client
	active int
}

// serveVerdicts answers questions from stdin with the embedded suite or, if
// dir is given, its vectors. With a mutant in the environment it judges only that one.
func serveVerdicts(dir string) error {
	initializers, fromStart := mutant.Entered, mutant.Active
	mutant.Active = 0
	debug.SetMaxStack(maxStack)
	go watchHeap()
	cases, err := corpus.Embedded()
	if err == nil {
		cases = cases.Stored() // the generated cases are too large to put to thousands of mutants
	}
	if dir != "" {
		cases, err = corpus.Open(dir, files.DefaultMaxBytes)
	}
	if err != nil {
		return err
	}
	j := &judge{}
	if j.client, err = target.Dial(context.Background(), target.Func("mutant", j.answer), maxTime); err != nil {
		return err
	}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if fromStart != 0 {
		return out.Encode(j.try(fromStart, cases.Cases))
	}
	reaching, err := j.trace(cases.Cases)
	// The first verdict is on no mutant, and says that the process is ready.
	for v := (verdict{Fate: survived}); err == nil; {
		var q question
		if err = cmp.Or(out.Encode(v), in.Decode(&q)); err == io.EOF {
			return nil
		}
		if v = (verdict{Fate: needsRestart}); !initializers[q.Function] {
			v = j.try(q.Mutant, reaching[q.Function])
		}
	}
	return err
}

// answer has the mutant active for the adapter alone, so that it cannot sway its own judging.
func (j *judge) answer(request []byte) []byte {
	mutant.Active, mutant.Steps = j.active, 0
	defer func() { mutant.Active = 0 }()
	answer := adapter.Answer(request)
	// The adapter hands the reference text where it can, and a Go caller hands it values. Both must be right.
	v, _ := jsontree.Parse(request)
	if r, _ := v.(jsontree.Object); r.Get("value") != nil || r.Get("schema_version") != nil {
		decoded, err := adapter.Solve(r)
		if other := protocol.Message(r.Get("id"), decoded.Tree(r.Text("op"))); err != nil || !bytes.Equal(other, answer) {
			return protocol.Message(r.Get("id"), jsontree.Obj("bytes", "the two ways disagree"))
		}
	}
	return answer
}

// trace runs the cases without a mutant. It returns, for each function, those
// that call it, the quickest first.
func (j *judge) trace(cases []suite.Case) (map[int][]suite.Case, error) {
	reaching, steps := map[int][]suite.Case{}, map[string]int{}
	for _, c := range cases {
		clear(mutant.Entered[:])
		if v := c.Run(context.Background(), j.client); !v.Passed() {
			return nil, fmt.Errorf("%s fails without a mutant: %s %v", c.Name, v.Failure, v.Err)
		}
		if steps[c.Name] = mutant.Steps; mutant.Steps > mutant.MaxSteps/10 {
			return nil, fmt.Errorf("%s takes %d steps without a mutant; raise mutant.MaxSteps", c.Name, mutant.Steps)
		}
		for function, entered := range mutant.Entered {
			if entered {
				reaching[function] = append(reaching[function], c)
			}
		}
	}
	for _, cases := range reaching {
		slices.SortStableFunc(cases, func(a, b suite.Case) int { return cmp.Compare(steps[a.Name], steps[b.Name]) })
	}
	return reaching, nil
}

// try stops at the first case that fails.
func (j *judge) try(number int, cases []suite.Case) verdict {
	j.active = number
	for _, c := range cases {
		switch v := c.Run(context.Background(), j.client); {
		case v.Passed():
		case v.Err == nil:
			return verdict{wrongAnswer, c.Name}
		case errors.Is(v.Err, target.ErrTimeout):
			log.Fatal(mutant.Runaway) // nothing else stops its goroutine
		case strings.Contains(v.Err.Error(), mutant.Runaway):
			runtime.GC() // or its garbage would count against the next one
			return verdict{ranAway, c.Name}
		default:
			return verdict{crashed, c.Name}
		}
	}
	return verdict{Fate: survived}
}

func watchHeap() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxHeap {
			log.Fatal(mutant.Runaway)
		}
	}
}
