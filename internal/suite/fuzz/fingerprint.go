package fuzz

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// A fingerprint tells one bug from another by a shrunk trial, all of which the bug needs.
type fingerprint struct {
	class   class
	topics  []string
	details []string // what may differ between the trials of one bug: the op, words, characters
}

// A class is what all the trials of one bug are taken to share.
type class struct {
	way    shrink.Way
	topics string // what the diagnosis sees in the answer
	traits string // the sorts of thing that the request holds, and the earlier requests that it needs
}

// classOfWay counts the operations that write as one, since they share their code.
func classOfWay(t shrink.Trial) shrink.Way {
	way := t.Way()
	if way.Op != protocol.Verify && way.Op != protocol.Compare {
		way.Op = ""
	}
	return way
}

// characters returns the unusual ones among the details.
func (f fingerprint) characters() []string {
	return slices.DeleteFunc(slices.Clone(f.details), func(detail string) bool {
		r, size := utf8.DecodeRuneInString(detail)
		return size != len(detail) || ' ' <= r && r <= '~'
	})
}

func (s *session) fingerprintOf(t shrink.Trial, before []protocol.Request) fingerprint {
	f := fingerprint{class: class{way: classOfWay(t)}}
	if len(before) > 0 {
		// The request itself is not shrunk, and what it holds is not to blame.
		f.class.traits, f.details = relation(before, t.Request)
		return f
	}
	inv := inventoryOf(t.Request)
	if len(inv.sizes) > 0 {
		// A large request is seldom shrunk to the end, so the rest of it may not matter.
		maps.Copy(inv.details, inv.traits)
		inv.traits = inv.sizes
	}
	f.topics, f.details = s.topics(t), slices.Sorted(maps.Keys(inv.details))
	f.class.topics, f.class.traits = strings.Join(f.topics, "\n"), strings.Join(slices.Sorted(maps.Keys(inv.traits)), "\n")
	return f
}

// relation says what the requests that spoil one have to do with it. Its details are the members that they share.
func relation(before []protocol.Request, request protocol.Request) (trait string, details []string) {
	if len(before) > 1 {
		return "after several requests", nil
	}
	for _, m := range request {
		if slices.Equal(jsontree.Compact(m.Value), jsontree.Compact(before[0].Get(m.Name))) {
			details = append(details, "the same "+m.Name)
		}
	}
	return fmt.Sprint("after one request, refused: ", isRefused(before[0])), details
}

// An inventory holds sets of words for what is in a request.
type inventory struct {
	traits, details, sizes map[string]bool
	ofBodies               bool
}

// Past these, something that shrinking has left is needed for its size.
const (
	manyParts = 12
	longText  = 64
)

func inventoryOf(request protocol.Request) inventory {
	inv := inventory{traits: map[string]bool{}, details: map[string]bool{}, sizes: map[string]bool{}}
	op := request.Text("op")
	inv.details[op] = true
	switch op {
	case protocol.Verify:
		held, _ := protocol.ReadBytes(request.Get("bytes"))
		inv.addJSON(held, 0)
	case protocol.Compare:
		inv.ofBodies = true
		inv.details[request.Text("arrays")] = true
		if len(request.Array("ignore")) > 0 {
			inv.traits["ignore"] = true
		}
		inv.addJSON(request.Text("baseline"), 0)
		inv.addJSON(request.Text("candidate"), 0)
	default:
		for _, m := range request.Without("op") {
			inv.add(m.Value, 0)
		}
	}
	return inv
}

// addJSON adds text that need not be JSON.
func (inv inventory) addJSON(text string, depth int) {
	tree, err := jsontree.ParseLoose([]byte(text))
	if err != nil {
		inv.traits["not JSON"] = true
		inv.addText(text)
		return
	}
	if string(jsontree.Compact(tree)) != text {
		inv.traits["spelling"] = true
	}
	inv.add(tree, depth)
}

func (inv inventory) add(v any, depth int) {
	if tag, _ := protocol.Tag(v); tag != "" && !inv.ofBodies {
		inv.traits[tag] = true
		if tag != "$map" && tag != "$atom" {
			return
		}
	}
	if depth > manyParts {
		inv.sizes["deep"] = true
	}
	inv.details[fmt.Sprintf("%T", v)] = true
	switch v := v.(type) {
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") {
			inv.traits["fraction"] = true
		}
		if len(v) > manyParts {
			inv.traits["long number"] = true
		}
	case string:
		if _, err := jsontree.ParseLoose([]byte(v)); inv.ofBodies && err == nil && strings.ContainsAny(v, "[{") {
			inv.traits["document"] = true
			inv.addJSON(v, depth)
		} else {
			inv.addText(v)
		}
	case jsontree.Object:
		for _, m := range v {
			inv.addText(m.Name)
		}
	}
	if len(children(v)) > manyParts {
		inv.sizes[fmt.Sprintf("large %T", v)] = true
	}
	for _, child := range children(v) {
		inv.add(child, depth+1)
	}
}

func (inv inventory) addText(text string) {
	switch {
	case shrink.IsFixedWord(text):
		inv.details[text] = true
		return
	case len(text) > longText:
		inv.sizes["long text"] = true
	case utf8.RuneCountInString(text) > 3: // shrinking could not make a letter of it
		inv.details["the text "+text] = true
	}
	if nfc.String(text) != text {
		inv.traits["not in NFC"] = true
	}
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII:
			inv.traits["beyond ASCII"] = true
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			continue
		case inv.ofBodies && r == '&':
			inv.traits["form"] = true
		default:
			inv.traits["punctuation or controls"] = true
		}
		inv.details[string(r)] = true
	}
}
