package scenario

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

var byteSteps = []*definition{
	define(checks, `it is refused as STRING(?:, naming STRINGS)?`, refused),
	define(checks, `the bytes are:`, bytesAre).with(docString),
	define(checks, `the bytes contain TEXT`, bytesContain),
	define(checks, `the members are, in this order, STRINGS`, membersAre),
	define(checks, `the member STRING is written as (.+)`, memberIs),
	define(checks, `the hash is the WORD of the bytes`, hashIsDigest),
	define(checks, `the hash is ([0-9a-f]+)`, hashIs),
	define(checks, `both answers have the same bytes`, sameBytes),
	define(checks, `the answers differ only in that TEXT has become TEXT`, differOnly),
	define(checks, `the record's window has those same bytes`, windowIsValue),
}

func refused(w *world, s step) {
	w.expect(w.latest(0, append([]string{protocol.Verify}, writers...)...), protocol.Answer{Refusal: &protocol.Refusal{Code: s.arg(0), Subject: s.list(1)}})
}

// bytesAre knows the whole answer, since the hash follows from the bytes (H3).
func bytesAre(w *world, s step) {
	exchange, want := w.latest(0, writers...), protocol.Answer{Bytes: s.block()}
	if protocol.OpOf(exchange.Request).Gives("hash") {
		want.Hash = digest(cmp.Or(exchange.Request.Text("algorithm"), versions.DefaultAlgorithm), want.Bytes)
	}
	w.expect(exchange, want)
}

func bytesContain(w *world, s step) {
	if s.arg(0) == "" {
		mistakef("all bytes contain the empty text")
	}
	if got := w.output(0, writers...).Got.Bytes; !strings.Contains(got, s.arg(0)) {
		failf("expected that text, got %s", show(nearest(got, s.arg(0))))
	}
}

// nearest returns bytes from the place where the longest start of text is found.
func nearest(bytes, text string) string {
	for end := min(len(text), clipAt); end > 0; end-- {
		if i := strings.Index(bytes, text[:end]); i >= 0 {
			return tail(bytes, i)
		}
	}
	return bytes
}

// tail returns text from the character at i, and marks the cut.
func tail(text string, i int) string {
	if i <= 0 || i >= len(text) {
		return text
	}
	return "..." + text[display.RuneStart(text, i):]
}

func membersAre(w *world, s step) {
	must(sameJSON(jsontree.Strings(s.list(0)), jsontree.Strings(w.output(0, writers...).object.Names())))
}

func memberIs(w *world, s step) { must(w.output(0, writers...).memberIs(s.arg(0), s.arg(1))) }

// memberIs compares the bytes of a member's value, not what they stand for.
func (o output) memberIs(name, want string) error {
	if _, has := o.object.Lookup(name); !has {
		return fmt.Errorf(`expected a member "%s", got only %s`, show(name), showValue(jsontree.Strings(o.object.Names())))
	}
	return unequal(want, jsontree.MemberText([]byte(o.Got.Bytes), name))
}

func hashIsDigest(w *world, s step) {
	out := w.output(0, hashers...)
	must(out.hashIs(digest(s.arg(0), out.Got.Bytes)))
}

func hashIs(w *world, s step) { must(w.output(0, hashers...).hashIs(s.arg(0))) }

func (o output) hashIs(want string) error {
	if o.Got.Hash != want {
		return fmt.Errorf(`expected the hash %s, got "%s"`, show(want), show(o.Got.Hash))
	}
	return nil
}

func sameBytes(w *world, _ step) {
	first, second := w.output(1, writers...), w.output(0, writers...)
	byFirst(cmp.Or(unequal(first.Got.Bytes, second.Got.Bytes), second.hashIs(first.Got.Hash)))
}

func differOnly(w *world, s step) {
	before, after := s.replacement()
	first, second := w.output(1, writers...), w.output(0, writers...)
	if !strings.Contains(first.Got.Bytes, before) {
		failf("expected %s in the first answer, got %s", show(before), show(nearest(first.Got.Bytes, before)))
	}
	byFirst(unequal(strings.ReplaceAll(first.Got.Bytes, before, after), second.Got.Bytes))
}

func windowIsValue(w *world, _ step) {
	value, record := w.output(1, protocol.EncodeValue), w.output(0, protocol.Diff)
	byFirst(record.memberIs("window", value.Got.Bytes))
}

// byFirst is must for an expectation that came from the target's own earlier
// answer, which may be the wrong one of the two.
func byFirst(err error) {
	if err != nil {
		failf("going by the first answer, %w", err)
	}
}

// unequal shows two texts from a little before the first byte in which they differ.
func unequal(want, got string) error {
	if want == got {
		return nil
	}
	const context = 60
	at := display.FirstDifference(want, got)
	return fmt.Errorf("expected %s, got %s", show(tail(want, at-context)), cmp.Or(show(tail(got, at-context)), "nothing"))
}

// sameJSON compares two values, whatever the order of their members.
func sameJSON(want, got any) error {
	if reflect.DeepEqual(jsontree.Plain(want), jsontree.Plain(got)) {
		return nil
	}
	return unequal(string(jsontree.Compact(want)), string(jsontree.Compact(got)))
}
