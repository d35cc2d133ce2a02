package scenario

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
)

// maxLine keeps below the 64 KiB at which the Gherkin parser panics.
const maxLine = 60 << 10

// A file is a parsed .feature file.
type file struct {
	name      string
	pickles   []*messages.Pickle            // Gherkin's word for a scenario with its row and background filled in
	places    map[string]*messages.Location // of scenarios and steps, by id
	rowNames  map[string]string             // by id
	sentences map[string]*definition        // looked up so far, since most recur
}

func (f *file) errorAt(at *messages.Location, message, advice string) error {
	return &jsontree.Error{File: f.name, Line: int(at.Line), Column: max(1, int(at.Column)), Message: message, Advice: advice}
}

func parse(name string, data []byte) (*file, error) {
	f := &file{name: name, places: map[string]*messages.Location{}, rowNames: map[string]string{}, sentences: map[string]*definition{}}
	text, _, err := files.Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", display.Text(name), err)
	}
	if line := firstLine(text, func(line []byte) bool { return !utf8.Valid(line) }); line != 0 {
		return nil, f.errorAt(&messages.Location{Line: line}, "the text is not UTF-8", "save the file as UTF-8")
	}
	if line := firstLine(text, func(line []byte) bool { return len(line) > maxLine }); line != 0 {
		return nil, f.errorAt(&messages.Location{Line: line}, fmt.Sprintf("a line is longer than the limit of %d KiB", maxLine>>10), "large inputs belong in vectors")
	}
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(bytes.NewReader(text), newID)
	if err != nil {
		return nil, f.syntaxError(err)
	}
	if document.Feature != nil {
		if err := f.index(document.Feature); err != nil {
			return nil, err
		}
	}
	if f.pickles = gherkin.Pickles(*document, name, newID); len(f.pickles) == 0 {
		return nil, f.errorAt(&messages.Location{Line: 1}, "the file has no scenario", "add one, or remove the file")
	}
	return f, nil
}

// firstLine returns the number of the first line that is bad, or 0.
func firstLine(text []byte, bad func([]byte) bool) int64 {
	var n int64
	for line := range bytes.Lines(text) {
		if n++; bad(line) {
			return n
		}
	}
	return 0
}

// The parser exports no error type, so the place is read from its message.
var parserMessage = regexp.MustCompile(`\((\d+):(\d+)\): (?:expected: .*?, (got .*)|(.*))`)

func (f *file) syntaxError(err error) error {
	at, message := &messages.Location{Line: 1}, err.Error()
	if m := parserMessage.FindStringSubmatch(message); m != nil {
		at.Line, _ = strconv.ParseInt(m[1], 10, 64)
		at.Column, _ = strconv.ParseInt(m[2], 10, 64)
		message = m[3] + m[4]
	}
	return f.errorAt(at, "not Gherkin: "+display.Clip(message, clipAt), "check the keyword, the table or the quotes at this place")
}

// index notes where things are, and refuses what Gherkin would drop without a word.
func (f *file) index(feature *messages.Feature) error {
	if err := f.checkProse(feature.Location, feature.Description); err != nil {
		return err
	}
	var children []*messages.RuleChild
	for _, child := range feature.Children {
		if child.Rule == nil {
			children = append(children, &messages.RuleChild{Background: child.Background, Scenario: child.Scenario})
			continue
		}
		if err := f.checkProse(child.Rule.Location, child.Rule.Description); err != nil {
			return err
		}
		children = append(children, child.Rule.Children...)
	}
	for _, child := range children {
		var err error
		if b := child.Background; b != nil {
			err = f.indexSteps(b.Location, b.Description, b.Steps)
		} else {
			err = f.indexScenario(child.Scenario)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkProse refuses a step in a description, where a misspelt heading leaves it.
func (f *file) checkProse(at *messages.Location, description string) error {
	for line := range strings.Lines(description) {
		line = strings.TrimSpace(line)
		keyword, text, _ := strings.Cut(line, " ")
		isStep := func(d *definition) bool { return d.pattern.MatchString(text) }
		if slices.Contains([]string{"Given", "When", "Then"}, keyword) && slices.ContainsFunc(vocabulary, isStep) {
			return f.errorAt(at, fmt.Sprintf("the step %.80q under this line is in no scenario", line), "check the spelling of Background: or Scenario: above it")
		}
	}
	return nil
}

// indexSteps refuses a description, since that is what a misspelt first step becomes.
func (f *file) indexSteps(at *messages.Location, description string, steps []*messages.Step) error {
	if line, _, _ := strings.Cut(strings.TrimSpace(description), "\n"); line != "" {
		return f.errorAt(at, fmt.Sprintf("the line %.80q under this one is not a step or a row", line), "start a step with Given, When, Then or And, and a remark with #")
	}
	for _, s := range steps {
		f.places[s.Id] = s.Location
	}
	return nil
}

func (f *file) indexScenario(s *messages.Scenario) error {
	f.places[s.Id] = s.Location
	if err := f.indexSteps(s.Location, s.Description, s.Steps); err != nil {
		return err
	}
	if len(s.Examples) == 0 {
		return f.checkPlaceholders(s.Steps, nil)
	}
	for _, examples := range s.Examples {
		if err := f.indexExamples(examples, s.Steps); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) indexExamples(examples *messages.Examples, steps []*messages.Step) error {
	if err := f.indexSteps(examples.Location, examples.Description, nil); err != nil {
		return err
	}
	if len(examples.TableBody) == 0 {
		return f.errorAt(examples.Location, "the examples have no rows", "add a row under the header")
	}
	var columns []string
	for _, cell := range examples.TableHeader.Cells {
		if slices.Contains(columns, cell.Value) {
			return f.errorAt(cell.Location, fmt.Sprintf("the column %.80q is repeated", cell.Value), "remove or rename one of the two")
		}
		columns = append(columns, cell.Value)
	}
	nameAt := slices.Index(columns, rowColumn)
	if nameAt < 0 {
		return f.errorAt(examples.TableHeader.Location, fmt.Sprintf("the examples have no column %q", rowColumn), "add it, with a permanent name for each row")
	}
	for _, row := range examples.TableBody {
		f.rowNames[row.Id] = row.Cells[nameAt].Value
	}
	return f.checkPlaceholders(steps, columns)
}

var placeholder = regexp.MustCompile(`<([a-z][a-z_ -]*)>`)

// checkPlaceholders refuses one that no column fills: it would be sent as it stands.
func (f *file) checkPlaceholders(steps []*messages.Step, columns []string) error {
	for _, s := range steps {
		text := s.Text
		if s.DocString != nil {
			text += "\n" + s.DocString.Content
		}
		if s.DataTable != nil {
			for _, row := range s.DataTable.Rows {
				for _, cell := range row.Cells {
					text += "\n" + cell.Value
				}
			}
		}
		for _, m := range placeholder.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(columns, m[1]) {
				return f.errorAt(s.Location, fmt.Sprintf("no column fills %.80s", m[0]), "add the column to the examples, or spell a plain < as <U+003C>")
			}
		}
	}
	return nil
}
