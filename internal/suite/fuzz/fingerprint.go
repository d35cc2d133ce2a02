package fuzz

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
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
	if protocol.OpNamed(way.Op).Writes() {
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
	kinds, details := classify.Request(t.Request).Fingerprint()
	f.topics, f.details = s.topics(t), details
	f.class.topics, f.class.traits = strings.Join(f.topics, "\n"), strings.Join(kinds, "\n")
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
	return fmt.Sprint("after one request, refused: ", solved(before[0]).Want.Refusal != nil), details
}
