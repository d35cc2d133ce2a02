// Mistakes measures the suite and the diagnosis on realistic bugs: the patches
// in examples/mistakes, each applied to a temporary copy of an example.
//
//	go run ./internal/dev/mistakes [-v] [GLOB]
//
// It fails unless every bug is caught and nine in ten are named rightly.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/target"
)

var verbose = flag.Bool("v", false, "print each bug's diagnosis")

func main() {
	log.SetFlags(0)
	flag.Parse()
	var mistakes []mistake
	for _, e := range examples {
		loaded, err := e.load()
		if err != nil {
			log.Fatal(err)
		}
		// A bug counts as caught only if the example passes without it.
		if clean, err := measure(mistake{example: e}); err != nil || clean.full.Verdict != result.Conformant {
			log.Fatalf("the %s example does not pass as it is (%v)", e.language, err)
		}
		mistakes = append(mistakes, slices.DeleteFunc(loaded, func(m mistake) bool {
			return flag.NArg() > 0 && !suite.Match(flag.Arg(0), m.name)
		})...)
	}

	outcomes := make([]outcome, len(mistakes))
	bar := display.StartProgress("mistakes", len(mistakes))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range mistakes {
		group.Go(func() (err error) {
			defer bar.Step()
			outcomes[i], err = measure(m)
			return err
		})
	}
	err := group.Wait()
	bar.Stop()
	if err != nil {
		log.Fatal(err)
	}
	if !tally(outcomes) {
		os.Exit(1)
	}
}

type outcome struct {
	mistake
	full, narrow *result.Report // narrow claims only diff at version 3, and may be nil
}

func measure(m mistake) (o outcome, err error) {
	dir, err := os.MkdirTemp("", "mistake")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(dir)
	command, err := m.plant(dir)
	if err != nil {
		return o, err
	}
	config := runner.Config{Target: target.Command(command), Timeout: time.Minute, Jobs: 1}
	if config.Corpus, err = corpus.Embedded(); err != nil {
		return o, err
	}
	o.mistake = m
	if o.full, err = runner.Run(context.Background(), config); err == nil && m.showsInDiff() {
		config.Target = config.Target.Claiming(protocol.Abilities{Ops: []string{protocol.Diff}, Versions: []int{3}, Features: m.needs})
		o.narrow, err = runner.Run(context.Background(), config)
	}
	if err != nil {
		return o, fmt.Errorf("%s: %w", m.name, err)
	}
	return o, nil
}

// leading returns the rules of the first n causes, sorted.
func leading(r *result.Report, n int) []string {
	var rules []string
	for _, c := range r.Causes[:min(n, len(r.Causes))] {
		rules = append(rules, c.Rule)
	}
	slices.Sort(rules)
	return rules
}

// A score counts how many of some bugs met a demand.
type score struct{ met, of int }

func (s *score) count(met bool, complaint string) {
	if s.of++; met {
		s.met++
	} else if complaint != "" {
		fmt.Println(complaint)
	}
}

func (s score) String() string { return fmt.Sprintf("%d of %d", s.met, s.of) }

// tally prints what fell short and the totals, and reports whether they are good enough.
func tally(outcomes []outcome) bool {
	var caught, named, single, pairs, narrowCaught, narrowNamed score
	for _, o := range outcomes {
		want, got := slices.Sorted(slices.Values(o.rules)), leading(o.full, len(o.rules))
		caught.count(o.full.Verdict == result.Failing, o.name+": NOT CAUGHT")
		named.count(slices.Equal(got, want), fmt.Sprintf("%s: breaks %s, named as %q", o.name, strings.Join(want, " and "), got))
		if len(o.rules) > 1 {
			pairs.count(slices.Equal(got, want), "")
		} else {
			single.count(len(o.full.Causes) == 1, "")
		}
		if o.narrow != nil {
			narrowCaught.count(o.narrow.Verdict == result.Failing, o.name+": NOT CAUGHT through diff at version 3")
			narrowNamed.count(slices.Equal(leading(o.narrow, 1), want), "")
		}
		if *verbose {
			fmt.Printf("== %s (%s)\n%s", o.name, strings.Join(o.rules, ", "), report.Causes(o.full.Causes))
		}
	}
	fmt.Printf("caught: %v\nnamed with the right rule first: %v (pairs, both first: %v)\nsingle bugs given exactly one cause: %v\n", caught, named, pairs, single)
	fmt.Printf("groups V and D through diff at version 3 alone: caught %v, named %v\n", narrowCaught, narrowNamed)
	return caught.of > 0 && caught.met == caught.of && narrowCaught.met == narrowCaught.of && named.met*10 >= named.of*9
}
