package scenario

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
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

// hashers are the operations that answer with a hash.
var hashers = []string{protocol.Diff, protocol.EncodeGraph}

func refused(w *world, s step) error {
	exchange, err := w.latest(0, append([]string{protocol.Verify}, writers...)...)
	if err != nil {
		return err
	}
	return w.expect(exchange, protocol.Answer{Refusal: &protocol.Refusal{Code: s.arg(0), Subject: s.list(1)}})
}

// bytesAre knows the whole answer, since the hash follows from the bytes (H3).
func bytesAre(w *world, s step) error {
	exchange, err := w.latest(0, writers...)
	if err != nil {
		return err
	}
	want := protocol.Answer{Bytes: s.block()}
	if slices.Contains(hashers, exchange.Request.Text("op")) {
		if want.Hash, err = digest(cmp.Or(exchange.Request.Text("algorithm"), versions.DefaultAlgorithm), want.Bytes); err != nil {
			return err
		}
	}
	return w.expect(exchange, want)
}

func bytesContain(w *world, s step) error {
	if s.arg(0) == "" {
		return mistakef("all bytes contain the empty text")
	}
	out, err := w.output(0, writers...)
	if err == nil && !strings.Contains(out.Got.Bytes, s.arg(0)) {
		return fmt.Errorf("expected that text, got %s", show(nearest(out.Got.Bytes, s.arg(0))))
	}
	return err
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

func membersAre(w *world, s step) error {
	out, err := w.output(0, writers...)
	if err != nil {
		return err
	}
	return sameJSON(jsontree.Strings(s.list(0)), jsontree.Strings(out.object.Names()))
}

func memberIs(w *world, s step) error {
	out, err := w.output(0, writers...)
	if err != nil {
		return err
	}
	return out.memberIs(s.arg(0), s.arg(1))
}

// memberIs compares the bytes of a member's value, not what they stand for.
func (o output) memberIs(name, want string) error {
	if _, has := o.object.Lookup(name); !has {
		return fmt.Errorf(`expected a member "%s", got only %s`, show(name), showValue(jsontree.Strings(o.object.Names())))
	}
	return unequal(want, jsontree.MemberText([]byte(o.Got.Bytes), name))
}

func hashIsDigest(w *world, s step) error {
	if _, err := digest(s.arg(0), ""); err != nil {
		return err
	}
	out, err := w.output(0, hashers...)
	if err != nil {
		return err
	}
	want, _ := digest(s.arg(0), out.Got.Bytes)
	return out.hashIs(want)
}

func hashIs(w *world, s step) error {
	out, err := w.output(0, hashers...)
	if err != nil {
		return err
	}
	return out.hashIs(s.arg(0))
}

func (o output) hashIs(want string) error {
	if o.Got.Hash != want {
		return fmt.Errorf(`expected the hash %s, got "%s"`, show(want), show(o.Got.Hash))
	}
	return nil
}

func sameBytes(w *world, _ step) error {
	first, second, err := w.lastTwo(writers...)
	if err != nil {
		return err
	}
	return byFirst(cmp.Or(unequal(first.Got.Bytes, second.Got.Bytes), second.hashIs(first.Got.Hash)))
}

func differOnly(w *world, s step) error {
	before, after := s.arg(0), s.arg(1)
	if before == "" || before == after {
		return mistakef("the first text must be neither empty nor the same as the second")
	}
	first, second, err := w.lastTwo(writers...)
	if err != nil {
		return err
	}
	if !strings.Contains(first.Got.Bytes, before) {
		return fmt.Errorf("expected %s in the first answer, got %s", show(before), show(nearest(first.Got.Bytes, before)))
	}
	return byFirst(unequal(strings.ReplaceAll(first.Got.Bytes, before, after), second.Got.Bytes))
}

func windowIsValue(w *world, _ step) error {
	value, valueErr := w.output(1, protocol.EncodeValue)
	record, recordErr := w.output(0, protocol.Diff)
	if err := firstError(valueErr, recordErr); err != nil {
		return err
	}
	return byFirst(record.memberIs("window", value.Got.Bytes))
}

// byFirst says that an expectation came from the target's own earlier answer,
// which may be the wrong one of the two.
func byFirst(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("going by the first answer, %w", err)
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
