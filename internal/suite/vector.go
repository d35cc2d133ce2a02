package suite

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// A Vector is a request and its stored answer.
type Vector struct {
	Name, Why    string
	Rules, Needs []string
	NeedsVersion int // for a request that has no schema_version of its own
	Source       string
	Before       []protocol.Request // asked first, for a bug that depends on state; their answers are not judged
	Request      protocol.Request
	Expect       protocol.Answer
}

// Case returns the vector as a case.
func (v *Vector) Case() Case {
	op := v.Request.Text("op")
	needs := protocol.Abilities{Ops: []string{op}, Features: v.Needs}
	version, ok := v.Request.Int("schema_version")
	if !ok {
		version = v.NeedsVersion
	}
	if version != 0 {
		needs.Versions = []int{version}
	}
	for _, earlier := range v.Before {
		if op := earlier.Text("op"); !slices.Contains(needs.Ops, op) {
			needs.Ops = append(needs.Ops, op)
		}
		if version, ok := earlier.Int("schema_version"); ok && !slices.Contains(needs.Versions, version) {
			needs.Versions = append(needs.Versions, version)
		}
	}
	return Case{
		Name: v.Name, Why: v.Why, Rules: v.Rules, Needs: needs, Part: v.part(version), Vector: v, Sequence: len(v.Before) > 0,
		Text:    func() string { return v.text("") },
		Content: func() []byte { return jsontree.ASCII(v.tree().Without("why").Without("source").Without("rules")) },
		Run:     v.run,
	}
}

func (v *Vector) run(ctx context.Context, target Asker) Verdict {
	for _, earlier := range v.Before {
		// A request that the target cannot be asked cannot spoil it either.
		_, err := target.Ask(ctx, earlier)
		if _, skipped := errors.AsType[Skip](err); err != nil && !skipped {
			return Verdict{Err: err, Exchanges: []Exchange{{Request: earlier}}}
		}
	}
	got, err := target.Ask(ctx, v.Request)
	verdict := Verdict{Err: err, Exchanges: []Exchange{{Request: v.Request, Got: got, Want: &v.Expect}}}
	if err == nil {
		verdict.Failure = string(Judge(v.Expect, got, target.Claims().Abilities))
	}
	return verdict
}

// part names the vector's line in the summary.
func (v *Vector) part(version int) string {
	op := protocol.OpOf(v.Request)
	for _, member := range op.Members(protocol.RecordInput) {
		version = statedVersion(v.Request.Text(member))
	}
	part := PartOf(op.Name, version)
	for _, member := range op.Members(protocol.EngineInput) {
		part += " " + v.Request.Text(member)
	}
	return part
}

var versionMember = regexp.MustCompile(`"schema_version":([0-9]+)[,}]`)

// statedVersion guesses a held record's version, only to choose its summary line.
func statedVersion(record string) int {
	if m := versionMember.FindStringSubmatch(record); m != nil {
		if version, _ := strconv.Atoi(m[1]); slices.Contains(protocol.Everything.Versions, version) {
			return version
		}
	}
	return 0
}

func (v *Vector) tree() jsontree.Object {
	tree := jsontree.Obj("name", v.Name, "why", v.Why, "rules", jsontree.Strings(v.Rules), "needs", jsontree.Strings(v.Needs))
	if v.NeedsVersion != 0 {
		tree = tree.With("needs_version", jsontree.Int(v.NeedsVersion))
	}
	tree = tree.With("source", v.Source)
	if len(v.Before) > 0 {
		before := make([]any, len(v.Before))
		for i, request := range v.Before {
			before[i] = request
		}
		tree = tree.With("before", before)
	}
	return append(tree, jsontree.Obj("request", v.Request, "expect", v.Expect.Tree(v.Request.Text("op")))...)
}

// text lays the vector out a member a line.
func (v *Vector) text(indent string) string {
	var lines []string
	for _, m := range v.tree() {
		lines = append(lines, fmt.Sprintf("%s  %q: %s", indent, m.Name, jsontree.ASCII(m.Value)))
	}
	return indent + "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
}

// File returns a vector file that holds v alone.
func (v *Vector) File() []byte {
	var file bytes.Buffer
	WriteVectors(&file, slices.Values([]*Vector{v})) // a Buffer cannot fail
	return file.Bytes()
}

// WriteVectors writes a vector file, one vector at a time.
func WriteVectors(w io.Writer, vectors iter.Seq[*Vector]) error {
	file := bufio.NewWriter(w)
	fmt.Fprintf(file, "{\n  \"format\": %d,\n  \"vectors\": [", fileFormat)
	separator := "\n"
	for v := range vectors {
		file.WriteString(separator + v.text("    "))
		separator = ",\n"
	}
	file.WriteString("\n  ]\n}\n")
	return file.Flush()
}
