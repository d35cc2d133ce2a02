package target

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// A Program is a command that does one operation on files, and has no adapter.
// This file checks how it was described. Each request then becomes files and
// arguments (program_input.go), and the exit status (program_exit.go) and stdout
// become an answer (program_run.go).
type Program struct {
	Op          string
	Command     []string // its arguments hold placeholders such as {declared}
	Claims      []string // as --claim spells them
	RefusalExit int      // the exit status that refuses, or says that bodies differ; 0 if the user named none
	TrimNewline bool

	op        protocol.Op
	claims    protocol.Claims
	rehearsal *rehearsal
}

// DefaultRefusalExit is the status with which diff, cmp and sha256sum say no.
const DefaultRefusalExit = 1

// assumedVersion is the graph version that most implementations write.
const assumedVersion = 3

// AsIs returns a target that runs the program once for each request.
func AsIs(p Program) (*Target, error) {
	p.op, p.rehearsal = protocol.OpNamed(p.Op), new(rehearsal)
	if p.op.Name == "" {
		return nil, fmt.Errorf("--as takes one of %s", strings.Join(protocol.Everything.Ops, ", "))
	}
	if p.RefusalExit < 0 || p.RefusalExit > 255 {
		return nil, errors.New("--refusal-exit takes an exit status from 1 to 255")
	}
	if err := cmp.Or(p.checkPlaceholders(), p.readClaims()); err != nil {
		return nil, err
	}
	return &Target{
		Transport: "program", Address: display.ShellCommand(p.Command), Args: p.flags(), Stateless: true,
		As: p.Op, TrimNewline: p.TrimNewline && p.op.Writes(), NotJudged: p.notJudged(), program: &p,
	}, nil
}

func (p *Program) refusalExit() int { return cmp.Or(p.RefusalExit, DefaultRefusalExit) }

// untold names the members of a result that neither stdout nor an exit status carries.
var untold = map[string]string{"hash": "hashes", "kind": "kind, version and algorithm", "differences": "paths"}

// notJudged lists what the program cannot tell, even in cases that pass.
func (p *Program) notJudged() (list []string) {
	for _, member := range p.op.Result {
		if words, ok := untold[member]; ok {
			list = append(list, words)
		}
	}
	if !p.op.Gives("differences") {
		list = append(list, "refusal codes")
	}
	if p.RefusalExit == DefaultRefusalExit {
		list = append(list, "crashes that exit 1 without a stack trace")
	}
	return list
}

// takes reports whether one of the arguments holds the placeholder.
func (p *Program) takes(placeholder string) bool {
	return slices.ContainsFunc(p.Command[1:], func(arg string) bool { return strings.Contains(arg, placeholder) })
}

// strayPlaceholder is an argument that can only be meant as a placeholder.
// Braces elsewhere may belong to a script, or to curl's %{http_code}.
var strayPlaceholder = regexp.MustCompile(`^(?:[-\w]*[=@]+)?(\{\w+\})$`)

// checkPlaceholders refuses a command that would not see its input: the exit
// status for a missing file could pass for a refusal.
func (p *Program) checkPlaceholders() error {
	required, optional := placeholders(p.op)
	known := slices.Concat(required, optional)
	for _, arg := range p.Command[1:] {
		if m := strayPlaceholder.FindStringSubmatch(arg); m != nil && !slices.Contains(known, m[1]) {
			return fmt.Errorf("--as %s has no placeholder %s; it has %s", p.Op, m[1], strings.Join(known, " "))
		}
	}
	if missing := slices.DeleteFunc(required, p.takes); len(missing) > 0 {
		return fmt.Errorf("--as %s needs %s among the command's arguments", p.Op, strings.Join(missing, " "))
	}
	return nil
}

// readClaims answers describe on the program's behalf.
func (p *Program) readClaims() error {
	for _, name := range p.Claims {
		if err := p.checkClaim(name); err != nil {
			return err
		}
	}
	unclaimed := func(name string) bool { return !slices.Contains(p.Claims, name) }
	c := protocol.Claims{Name: p.name(), Abilities: protocol.Abilities{
		Ops:      []string{p.Op},
		Versions: slices.DeleteFunc(versions.Graphs(), func(v int) bool { return unclaimed(protocol.VersionName(v)) }),
		Features: slices.DeleteFunc(slices.Clone(protocol.Everything.Features), unclaimed),
	}}
	if digests := slices.DeleteFunc(slices.Clone(versions.Algorithms), unclaimed); len(digests) > 0 {
		c.Algorithms = digests
	}
	if len(c.Versions) == 0 && (p.op.Versioned() || p.op.Takes(protocol.RecordInput)) {
		c.Versions = []int{assumedVersion}
	}
	if p.op.Takes(protocol.EngineInput) && c.Has(protocol.Ordered) && c.Has(protocol.Unordered) {
		return errors.New("--claim: the program is not told which engine to use, so test ordered and unordered in a run each")
	}
	if p.op.Takes(protocol.EngineInput) && unclaimed(protocol.Ordered) && unclaimed(protocol.Unordered) {
		c.Features = append(c.Features, protocol.Unordered)
	}
	if p.lacksAlgorithm() {
		c.Algorithms = []string{versions.DefaultAlgorithm}
	}
	p.claims = c
	return nil
}

// lacksAlgorithm reports whether the operation has a digest that the command cannot be told.
func (p *Program) lacksAlgorithm() bool {
	return p.op.Versioned() && !p.takes("{algorithm}")
}

// checkClaim refuses a claim that would stand in reports without being tested.
func (p *Program) checkClaim(name string) error {
	claimable := slices.DeleteFunc(protocol.AllClaims.Names(), func(name string) bool { return slices.Contains(protocol.Everything.Ops, name) })
	switch {
	case name == protocol.RefusalCodes:
		return errors.New("--claim refusal_codes: an exit status carries no code; that takes an adapter")
	case name == protocol.Atom, name == protocol.Map, name == protocol.Opaque, name == protocol.Bytes && !p.op.Takes(protocol.RecordInput):
		return fmt.Errorf("--claim %s: a JSON file cannot hold such values; that takes an adapter", name)
	case slices.Contains(versions.Algorithms, name) && name != versions.DefaultAlgorithm && p.lacksAlgorithm():
		return fmt.Errorf("--claim %s needs {algorithm} among the command's arguments", name)
	case !slices.Contains(claimable, name):
		message := fmt.Sprintf("--claim: %.60q is no version, feature or digest", name)
		if closest := display.Closest(name, claimable); closest != "" {
			message += "; did you mean " + closest + "?"
		}
		return errors.New(message)
	}
	return nil
}

// name is the start of the command, such as "python3 mydiff.py".
func (p *Program) name() string {
	name := filepath.Base(p.Command[0])
	if len(p.Command) > 1 && !strings.HasPrefix(p.Command[1], "-") && !strings.ContainsAny(p.Command[1], "{:") {
		name += " " + filepath.Base(p.Command[1])
	}
	return name
}

// flags spells the program as conform's command line does.
func (p *Program) flags() []string {
	flags := []string{"--as", p.Op}
	if len(p.Claims) > 0 {
		flags = append(flags, "--claim", display.ShellWord(strings.Join(p.Claims, ",")))
	}
	if p.RefusalExit != 0 {
		flags = append(flags, "--refusal-exit", strconv.Itoa(p.RefusalExit))
	}
	if p.TrimNewline {
		flags = append(flags, "--trim-newline")
	}
	return append(flags, "--", display.ShellCommand(p.Command))
}
