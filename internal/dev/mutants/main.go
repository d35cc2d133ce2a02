// Mutants measures the suite by mutation: it makes small mechanical changes to
// reference/ and verifier/, and counts those that some case notices.
//
//	go run ./internal/dev/mutants [-v] [-fuzz N] [GLOB]
//
// GLOB chooses source files, such as 'verifier/*'. It fails on a survivor that
// the folder survivors does not list, on an entry there that matches no survivor, and
// unless 95% of the mutants that can change an answer are killed.
// docs/contributing/mutation.md describes the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/fuzz"
	"github.com/conform/conform/internal/suite/protocol"
)

const listFolder = "internal/dev/mutants/survivors"

var (
	verbose   = flag.Bool("v", false, "print each mutant's fate")
	fuzzCases = flag.Int("fuzz", 0, "also put `N` generated requests to the survivors that are said to change no answer")
	vectors   = flag.String("vectors", "", "measure the cases in `DIR`, not the embedded suite")
	judging   = flag.Bool("judge", false, "be the judging program (the command starts it by itself)")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	run := measure
	if *judging {
		run = func() error { return serveVerdicts(*vectors) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	listed, listErr := readLists(listFolder)
	sources, err := readSources("reference", "verifier")
	if err := errors.Join(listErr, err); err != nil {
		return err
	}
	if flag.NArg() > 0 {
		sources.drop(func(m *mutation) bool { return !suite.Match(flag.Arg(0), m.key.path) })
		maps.DeleteFunc(listed, func(k key, _ *entry) bool { return !suite.Match(flag.Arg(0), k.path) })
	}
	dir, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program, err := sources.build(dir, thisPackage)
	if err != nil {
		return err
	}
	mutations := sources.all()
	verdicts, err := tryAll([]string{program, "-judge", "-vectors", *vectors}, mutations)
	if err != nil {
		return err
	}
	for i, v := range verdicts {
		if *verbose {
			fmt.Printf("%v\t%s\t%s\n", mutations[i], v.Fate, v.Case)
		}
	}
	t := count(mutations, verdicts, listed)
	fmt.Print(t)
	if *fuzzCases > 0 {
		if err := t.challenge(program, filepath.Join(dir, "fuzz")); err != nil {
			return err
		}
	}
	if t.complaints != nil {
		return errors.New(strings.Join(t.complaints, "\n"))
	}
	return nil
}

// challenge tests the list's claims: no generated request may tell an unseen survivor from the reference.
func (t *tally) challenge(program, dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	requests := map[string]protocol.Request{}
	for i := range *fuzzCases {
		// A vector must cite a rule, though nothing here reads it.
		v := suite.Vector{Name: fmt.Sprint(i), Why: "Generated.", Rules: []string{"V1"}, Source: "reference", Request: fuzz.Generate(1, i, protocol.Everything)}
		requests[v.Name] = v.Request
		var err error
		if v.Expect, err = adapter.Solve(v.Request); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, v.Name+".json"), v.File(), 0o666); err != nil {
			return err
		}
	}
	verdicts, err := tryAll([]string{program, "-judge", "-vectors", dir}, t.unseen)
	if err != nil {
		return err
	}
	refuted := 0
	for i, v := range verdicts {
		if v.Fate != survived {
			refuted++
			t.complaints = append(t.complaints, fmt.Sprintf("wrongly listed: %v\n\t%s on %.2000s", t.unseen[i], v.Fate, jsontree.ASCII(requests[v.Case])))
		}
	}
	fmt.Printf("told apart by %d generated requests: %d of %d survivors\n", *fuzzCases, refuted, len(t.unseen))
	return nil
}
