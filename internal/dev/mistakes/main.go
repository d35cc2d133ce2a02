// Mistakes measures the suite and the diagnosis on realistic bugs: the patches
// in examples/mistakes, each applied to a temporary copy of an example.
//
//	go run ./internal/dev/mistakes [-v] [-whole] [-dir FOLDER] [-save FOLDER] [GLOB...]
//
// To save time, a bug meets only the cases of the operations that it can touch,
// and of the generated ones only those that its patch names. With -whole it meets all of those.
// It fails unless every bug is caught and nine in ten are named rightly, and given no cause too many.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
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

var (
	verbose = flag.Bool("v", false, "print each bug's diagnosis")
	whole   = flag.Bool("whole", false, "put every generated case to each bug")
	folder  = flag.String("dir", filepath.Join("examples", "mistakes"), "the `FOLDER` that holds python/*.patch and javascript/*.patch")
	save    = flag.String("save", "", "write each bug's report into `FOLDER`")
	jobs    = flag.Int("jobs", runtime.GOMAXPROCS(0), "measure `N` bugs at once")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	var mistakes []mistake
	for _, e := range examples {
		if err := e.findInterpreter(); err != nil {
			log.Fatalf("the %s example cannot be run: %v", e.language, err)
		}
		loaded, err := e.load(*folder)
		if err != nil {
			log.Fatal(err)
		}
		loaded = slices.DeleteFunc(loaded, func(m mistake) bool {
			return flag.NArg() > 0 && !slices.ContainsFunc(flag.Args(), func(glob string) bool { return suite.Match(glob, m.name) })
		})
		if len(loaded) == 0 {
			continue
		}
		// A bug counts as caught only if the example passes the same cases without it.
		unchanged := mistake{example: e, name: e.language + "/unchanged"}
		for _, m := range loaded {
			unchanged.run = append(unchanged.run, m.run...)
		}
		if clean, err := measure(unchanged); err != nil || !clean.full.Verdict.Green() {
			log.Fatalf("the %s example does not pass as it is (%v)", e.language, err)
		}
		mistakes = append(mistakes, loaded...)
	}
	if len(mistakes) == 0 {
		log.Fatalf("no patch in %s matches (run this from the repository's top folder)", *folder)
	}

	outcomes := make([]outcome, len(mistakes))
	bar := display.StartProgress("mistakes", len(mistakes))
	var group errgroup.Group
	group.SetLimit(*jobs)
	for i, m := range mistakes {
		group.Go(func() (err error) {
			defer bar.Step()
			if outcomes[i], err = measure(m); err == nil && *verbose {
				fmt.Printf("== %s %v\n%s", m.name, m.rules, report.Causes(outcomes[i].full.Causes))
			}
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
	rerun        *result.Report // of the first cause's rerun, if that depends on state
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
	all, err := corpus.Embedded()
	if err != nil {
		return o, err
	}
	// The command to rerun some cases is here just their list.
	config := runner.Config{Target: target.Command(command), Timeout: time.Minute, Jobs: 1, Rerun: strings.Clone}
	config.Corpus = &corpus.Corpus{Cases: slices.DeleteFunc(slices.Clone(all.Cases), func(c suite.Case) bool {
		return c.Generated() && !*whole && !slices.ContainsFunc(m.run, c.Matches) || !m.reaches(c)
	})}
	run := func(config runner.Config) (r *result.Report) {
		if err == nil {
			r, err = runner.Run(context.Background(), config)
		}
		return r
	}
	o = outcome{mistake: m, full: run(config)}
	if err == nil && len(o.full.Causes) > 0 && o.full.Causes[0].DependsOn == result.OnState {
		again := config
		again.Filter.Run = strings.Split(o.full.Causes[0].Rerun, ",")
		o.rerun = run(again)
	}
	if m.showsInDiff() && !*whole {
		config.Target = config.Target.Claiming(protocol.Abilities{Ops: []string{protocol.Diff}, Versions: []int{3}, Features: m.needs})
		o.narrow = run(config)
	}
	if err == nil && *save != "" {
		err = saveReport(o.full, filepath.Join(*save, strings.ReplaceAll(m.name, "/", "-")+".txt"))
	}
	if err != nil {
		return o, fmt.Errorf("%s: %w", m.name, err)
	}
	// Thousands of results for each of hundreds of bugs are more than the tally needs.
	for _, r := range []*result.Report{o.full, o.narrow, o.rerun} {
		if r != nil {
			r.Results = nil
		}
	}
	return o, nil
}

func saveReport(r *result.Report, path string) error {
	var text bytes.Buffer
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), report.Text(&text, r), os.WriteFile(path, text.Bytes(), 0o666))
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

func (s score) all() bool  { return s.met == s.of }
func (s score) most() bool { return s.met*10 >= s.of*9 }

func (s score) String() string { return fmt.Sprintf("%d of %d", s.met, s.of) }

// tally prints what fell short and the totals, and reports whether they are good enough.
func tally(outcomes []outcome) bool {
	var caught, named, exact, pairs, depends, reproduced, narrowCaught, narrowNamed score
	for _, o := range outcomes {
		causes := o.full.Causes
		var first result.Cause
		if len(causes) > 0 {
			first = causes[0]
		}
		caught.count(o.full.Summary.Failed+o.full.Summary.Errored > 0, o.name+": NOT CAUGHT")
		named.count(o.isNamed(causes), fmt.Sprintf("%s: breaks %v, named as %q", o.name, o.rules, first.Rule))
		if len(o.rules) > 1 {
			pairs.count(o.isNamed(causes), "")
		}
		exact.count(len(causes) <= len(o.rules), fmt.Sprintf("%s: given %d causes", o.name, len(causes)))
		if o.dependsOn != "" {
			depends.count(string(first.DependsOn) == o.dependsOn, fmt.Sprintf("%s: depends on %s, not %q", o.name, o.dependsOn, first.DependsOn))
		}
		if o.rerun != nil {
			reproduced.count(o.rerun.Verdict == result.Failing, o.name+": its rerun passes")
		}
		if o.narrow != nil {
			narrowCaught.count(o.narrow.Verdict == result.Failing, o.name+": NOT CAUGHT through diff at version 3")
			narrowNamed.count(o.isNamed(o.narrow.Causes), "")
		}
	}
	fmt.Printf("caught: %v\nnamed with a right rule first: %v (pairs, both first: %v)\ngiven no more causes than there are bugs: %v\n", caught, named, pairs, exact)
	fmt.Printf("found to depend on size or state, as labelled: %v\nreruns for state that reproduce: %v\n", depends, reproduced)
	fmt.Printf("groups V and D through diff at version 3 alone: caught %v, named %v\n", narrowCaught, narrowNamed)
	return caught.all() && narrowCaught.all() && reproduced.all() && depends.most() && named.most() && exact.most()
}
