package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
)

// A note tells the user what they may not have meant. It changes no verdict.
type note struct {
	topic topic
	text  string
}

// Of many pairs, only the first few notes on each topic are shown.
type topic int

const (
	emptyBody topic = iota
	almostJSON
	savedApart
	unendedEvent
	noControl
	topics
)

// readingNotes says how the baseline and the candidate were read.
func (c Comparison) readingNotes(bodies []body, read []response) (notes []note) {
	if c.noise != nil && len(bodies) <= control {
		notes = append(notes, note{noControl, bodies[baseline].name + " has no control"})
	}
	faults := [...]error{read[baseline].parts[bodyPart].Fault(), read[candidate].parts[bodyPart].Fault()} // why each is not JSON
	for side, b := range bodies[:control] {
		switch {
		case b.absent:
		case read[side].unended:
			notes = append(notes, note{unendedEvent, b.name + " has a last event that no blank line ends, which a client drops"})
		case len(b.text) == 0:
			notes = append(notes, note{emptyBody, b.name + " is empty"})
		case faults[side] != nil && looksLikeJSON(b.text):
			notes = append(notes, note{almostJSON, fmt.Sprintf("%s looks like JSON but is not, so it is compared as one string: %s", b.name, b.fault(faults[side]))})
		}
		// What both files share cannot be a difference between the bodies.
		var setAside []string
		if !slices.Equal(bodies[0].encoding, bodies[1].encoding) {
			setAside = b.encoding
		}
		if faults[0] != nil && faults[1] != nil && !slices.Equal(bodies[0].lineEnds, bodies[1].lineEnds) {
			setAside = slices.Concat(setAside, b.lineEnds)
		}
		if len(setAside) > 0 {
			notes = append(notes, note{savedApart, fmt.Sprintf("%s was saved with %s; only --exact counts that", b.name, strings.Join(setAside, " and "))})
		}
	}
	return notes
}

// Notes returns what the user may not have meant by a path or a mask.
func (c Comparison) Notes() []string {
	notes := ignoreNotes(c.Ignore)
	for _, m := range c.Masks {
		if m.hidesAll() {
			notes = append(notes, fmt.Sprintf("%s hides every value that a body holds", m))
		}
	}
	return notes
}

func looksLikeJSON(text []byte) bool {
	text = bytes.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || r == utf8.RuneError })
	return slices.ContainsFunc([]string{"{", "[", "//", "/*", "```"}, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) })
}

// fault says where in b a decoder's error lies.
func (b body) fault(err error) string {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "it ends too soon"
	case !ok:
		return err.Error()
	}
	line, column := files.Position(b.text, int(syntax.ByteOffset))
	if b.inLine && line == 1 {
		return fmt.Sprintf("column %d: %v", column, syntax.Err)
	}
	return fmt.Sprintf("line %d, column %d: %v", line, column, syntax.Err)
}
