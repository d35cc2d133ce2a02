// Package scenario turns Gherkin files into cases. docs/scenarios.md lists the
// tags and the steps.
//
// A file is parsed once (parse.go), and each sentence is matched to a Go function
// (step.go). A dry run without a target then finds the author's mistakes, and the
// requests from which the case's needs follow (dryrun.go). A real run calls the
// same functions with a target (run.go).
//
// What a step expects comes from the feature's text alone: nothing here asks
// the reference what the answer should be.
package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

const (
	namePrefix  = "scenario/"
	needsPrefix = "needs:"
	rowColumn   = "row" // names an outline's row
)

// A scenario is one scenario, or one row of an outline, with its background.
type scenario struct {
	name, title string
	rules       []string
	features    []string // those of its @needs tags
	steps       []step
}

// Load returns the cases of one .feature file, whose name is for messages. It
// refuses a scenario that could not run or could not fail, and says where.
func Load(name string, text []byte) ([]suite.Case, error) {
	f, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	cases := make([]suite.Case, len(f.pickles))
	taken := map[string]bool{}
	for i, pickle := range f.pickles {
		s, err := f.read(pickle)
		if err != nil {
			return nil, err
		}
		if taken[s.name] {
			return nil, f.errorAt(pickle.Location, "the name "+s.name+" is used twice", "give each scenario and each row a name of its own")
		}
		taken[s.name] = true
		if cases[i], err = f.newCase(s, pickle); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func (f *file) newCase(s *scenario, pickle *messages.Pickle) (suite.Case, error) {
	requests, at, err := s.dryRun()
	if err != nil {
		return suite.Case{}, f.stepError(pickle, at, err)
	}
	needs, part := needsOf(requests, s.features)
	return suite.Case{
		Name: s.name, Why: s.title, Rules: s.rules, Needs: needs, Part: part,
		Text:    s.text,
		Content: func() []byte { return s.content(needs, requests) },
		Run:     s.run,
	}, nil
}

func (f *file) read(pickle *messages.Pickle) (*scenario, error) {
	s := &scenario{title: strings.Join(strings.Fields(pickle.Name), " ")}
	if err := s.readTags(pickle.Tags); err != nil {
		return nil, f.errorAt(f.places[pickle.AstNodeIds[0]], err.Error(), "tag a scenario like this: @scenario/topic/what @D2")
	}
	if len(pickle.AstNodeIds) > 1 {
		s.name += "/" + f.rowNames[pickle.AstNodeIds[1]]
	}
	switch {
	case !suite.NamePattern.MatchString(s.name):
		return nil, f.errorAt(pickle.Location, fmt.Sprintf("%.100q is not a name", s.name), "use lowercase words and hyphens between slashes")
	case s.title == "":
		return nil, f.errorAt(pickle.Location, "the scenario has no title", "say in a sentence what it shows")
	case len(pickle.Steps) == 0 || pickle.Steps[len(pickle.Steps)-1].Type != messages.PickleStepType_OUTCOME:
		return nil, f.errorAt(pickle.Location, "the scenario does not end with a Then step", "say what must hold")
	}
	for i, pickleStep := range pickle.Steps {
		found, err := f.readStep(pickleStep)
		if err != nil {
			return nil, f.stepError(pickle, i, err)
		}
		s.steps = append(s.steps, found)
	}
	return s, nil
}

func (f *file) readStep(s *messages.PickleStep) (_ step, err error) {
	d := f.sentences[s.Text]
	if d == nil {
		if d, err = lookUp(s.Text); err != nil {
			return step{}, err
		}
		f.sentences[s.Text] = d
	}
	return d.bind(s)
}

func (s *scenario) readTags(tags []*messages.PickleTag) error {
	for _, tag := range tags {
		word := strings.TrimPrefix(tag.Name, "@")
		feature, isNeed := strings.CutPrefix(word, needsPrefix)
		switch {
		case strings.HasPrefix(word, namePrefix) && s.name != "":
			return errors.New("the scenario has two names")
		case strings.HasPrefix(word, namePrefix):
			s.name = word
		case isNeed && protocol.Everything.Has(feature):
			s.features = appendNew(s.features, feature)
		case suite.RulePattern.MatchString(word):
			s.rules = appendNew(s.rules, word)
		default:
			return fmt.Errorf("the tag %.100s is not a name, a rule, or @needs: and a feature of the protocol", tag.Name)
		}
	}
	switch {
	case strings.Count(s.name, "/") < 2:
		return errors.New("the scenario has no name of the form @scenario/topic/what")
	case len(s.rules) == 0:
		return errors.New("the scenario cites no rule")
	}
	return nil
}

// stepError places a fault at a step, and names the outline's row that led to it.
func (f *file) stepError(pickle *messages.Pickle, i int, err error) error {
	message := err.Error()
	if len(pickle.AstNodeIds) > 1 {
		message += fmt.Sprintf(" (with the row at line %d)", pickle.Location.Line)
	}
	return f.errorAt(f.places[pickle.Steps[i].AstNodeIds[0]], message, "docs/scenarios.md lists the steps")
}

func appendNew[T comparable](list []T, element T) []T {
	if slices.Contains(list, element) {
		return list
	}
	return append(list, element)
}
