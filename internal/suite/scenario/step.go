package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"
)

// A role is what a step does, and so which keywords may start it.
type role int

const (
	arranges role = iota // changes the input: Given, or When
	asks                 // sends a request: When
	checks               // judges answers: Then
)

// An attachment is what stands under a step.
type attachment string

const (
	nothing   attachment = "nothing"
	table     attachment = "a table"
	docString attachment = "a doc string"
)

// A definition is one sentence of the vocabulary.
type definition struct {
	role    role
	pattern *regexp.Regexp
	takes   attachment
	run     func(*world, step)
}

// vocabulary is every step that a scenario may use.
var vocabulary = slices.Concat(graphSteps, requestSteps, recordSteps, byteSteps, verifySteps, compareSteps)

// phrases are the parts that the patterns share.
var phrases = strings.NewReplacer(
	"GRAPH", `(the declared graph|the observed graph|each graph)`,
	"STRINGS", `("[^"]*"(?:(?:, | and )"[^"]*")*)`,
	"STRING", `"([^"]*)"`,
	"TEXT", `'([^']*)'`,
	"PATHS", `(\$\S*(?:(?:, | and )\$\S*)*)`,
	"WORD", `([a-z0-9_]+)`,
)

func define(r role, pattern string, run func(*world, step)) *definition {
	return &definition{r, regexp.MustCompile("^" + phrases.Replace(pattern) + "$"), nothing, run}
}

func (d *definition) with(a attachment) *definition {
	d.takes = a
	return d
}

// A step is a sentence of a scenario, taken apart.
type step struct {
	*definition
	keyword, text string
	args          []string // the pattern's groups, as they are spelled
	rows          [][]string
	doc           string
}

var keywords = map[messages.PickleStepType]string{
	messages.PickleStepType_CONTEXT: "Given",
	messages.PickleStepType_ACTION:  "When",
	messages.PickleStepType_OUTCOME: "Then",
}

var keywordsOf = map[role][]string{arranges: {"Given", "When"}, asks: {"When"}, checks: {"Then"}}

// lookUp finds a sentence in the vocabulary.
func lookUp(text string) (*definition, error) {
	var found *definition
	for _, d := range vocabulary {
		if !d.pattern.MatchString(text) {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("the step %.200q can be read in two ways", text)
		}
		found = d
	}
	if found == nil {
		return nil, fmt.Errorf("there is no step %.200q", text)
	}
	return found, nil
}

// bind takes apart a step that matches d's pattern.
func (d *definition) bind(from *messages.PickleStep) (step, error) {
	s := step{definition: d, keyword: keywords[from.Type], text: from.Text, args: d.pattern.FindStringSubmatch(from.Text)[1:]}
	has, spelled := nothing, []string{s.text}
	switch a := from.Argument; {
	case a != nil && a.DocString != nil:
		has, s.doc = docString, a.DocString.Content
		spelled = append(spelled, s.doc)
	case a != nil && a.DataTable != nil:
		has = table
		for _, row := range a.DataTable.Rows {
			cells := make([]string, len(row.Cells))
			for i, cell := range row.Cells {
				cells[i] = cell.Value
			}
			s.rows, spelled = append(s.rows, cells), append(spelled, cells...)
		}
	}
	switch {
	case !slices.Contains(keywordsOf[d.role], s.keyword):
		return s, errors.New("this step must stand under " + strings.Join(keywordsOf[d.role], " or "))
	case has != d.takes:
		return s, fmt.Errorf("this step takes %s under it, but has %s", d.takes, has)
	case strings.Contains(s.text, "\n") || s.text != strings.TrimSpace(s.text):
		return s, errors.New("the step has a line break, or white space at one end; spell it like <U+000A>")
	}
	return s, checkSpelling(spelled)
}
