package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/conform/conform/internal/dev/mutants/mutant"
	"github.com/conform/conform/internal/display"
)

// tryAll has a judging process on each core give its verdicts on the mutations.
func tryAll(command []string, mutations []*mutation) ([]verdict, error) {
	verdicts := make([]verdict, len(mutations))
	bar := display.StartProgress("mutants", len(mutations))
	defer bar.Stop()
	var taken atomic.Int64
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() (err error) {
			p := process{command: command}
			defer p.stop()
			for i := taken.Add(1) - 1; err == nil && int(i) < len(mutations); i = taken.Add(1) - 1 {
				verdicts[i], err = p.ask(mutations[i])
				bar.Step()
			}
			return err
		})
	}
	return verdicts, group.Wait()
}

// A process is a judging program, started again whenever a mutant has ended it.
type process struct {
	command []string
	running *exec.Cmd
	stdin   io.WriteCloser
	stdout  *json.Decoder
	stderr  bytes.Buffer
}

func (p *process) prepare(active int) *exec.Cmd {
	cmd := exec.Command(p.command[0], p.command[1:]...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", fmt.Sprintf("%s=%d", mutant.Variable, active))
	return cmd
}

func (p *process) start() error {
	cmd := p.prepare(0)
	p.stderr.Reset()
	cmd.Stderr = &p.stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	p.running, p.stdin, p.stdout = cmd, stdin, json.NewDecoder(stdout)
	if p.stdout.Decode(new(verdict)) != nil {
		p.stop()
		return fmt.Errorf("the judging program did not start: %s", &p.stderr)
	}
	return nil
}

func (p *process) stop() {
	if p.running != nil {
		p.stdin.Close()
		p.running.Wait() // why it ended is on its stderr
		p.running = nil
	}
}

func (p *process) ask(m *mutation) (v verdict, err error) {
	if p.running == nil {
		if err := p.start(); err != nil {
			return v, err
		}
	}
	if json.NewEncoder(p.stdin).Encode(question{m.number, m.function}) != nil || p.stdout.Decode(&v) != nil {
		p.stop()
		return causeOfDeath(m, p.stderr.String())
	}
	if v.Fate != needsRestart {
		return v, nil
	}
	output, err := p.prepare(m.number).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return causeOfDeath(m, string(exit.Stderr))
	}
	return v, errors.Join(err, json.Unmarshal(output, &v))
}

// causeOfDeath counts a process that ended as a kill only if the mutant is to blame.
func causeOfDeath(m *mutation, stderr string) (verdict, error) {
	switch {
	case strings.Contains(stderr, mutant.Runaway), strings.Contains(stderr, "stack overflow"), strings.Contains(stderr, "out of memory"):
		return verdict{Fate: ranAway}, nil
	case strings.HasPrefix(stderr, "panic: "):
		return verdict{Fate: crashed}, nil
	}
	return verdict{}, fmt.Errorf("the judging program ended at %v: %s", m, stderr)
}
