package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// fileFormat is the version of the vector file format.
const fileFormat = 1

var (
	fileMembers   = []string{"format", "about", "vectors"}
	vectorMembers = []string{"name", "why", "rules", "needs", "needs_version", "source", "before", "request", "expect"}
	sources       = []string{"published", "recorded:beam_mcp", "recorded:deja", "rule", "reference"}
)

// ReadVectors reads a vector file, as vectors/vectors.schema.json describes it.
// It is strict, since a misspelt expectation would be one that is never checked.
func ReadVectors(f *jsontree.File) ([]*Vector, error) {
	tree, err := f.Parse()
	if err != nil {
		return nil, err
	}
	file, _ := tree.(jsontree.Object)
	format, _ := file.Int("format")
	elements, isArray := file.Get("vectors").([]any)
	switch {
	case format > fileFormat:
		return nil, f.ErrorAt("/format", fmt.Sprintf("format %d is newer than this tool's %d", format, fileFormat), "use a newer conform")
	case format != fileFormat || !isArray:
		return nil, f.ErrorAt("", "not a vector file", `a vector file is {"format": 1, "vectors": [...]}`)
	}
	if err := f.CheckMembers(file, "", fileMembers); err != nil {
		return nil, err
	}
	vectors := make([]*Vector, len(elements))
	for i, element := range elements {
		r := vectorReader{file: f, pointer: fmt.Sprintf("/vectors/%d", i)}
		r.object, _ = element.(jsontree.Object)
		if vectors[i] = r.read(); r.err != nil {
			return nil, r.err
		}
	}
	return vectors, nil
}

// A vectorReader keeps the first fault that it finds.
type vectorReader struct {
	file    *jsontree.File
	pointer string
	object  jsontree.Object
	err     error
}

func (r *vectorReader) require(ok bool, member, must string) {
	if !ok && r.err == nil {
		r.err = r.file.ErrorAt(r.pointer+"/"+member, fmt.Sprintf("%q must be %s", member, must), "")
	}
}

func (r *vectorReader) onlyMembers(object jsontree.Object, at string, known ...string) {
	if r.err == nil {
		r.err = r.file.CheckMembers(object, r.pointer+at, known)
	}
}

func (r *vectorReader) list(member, must string, valid func(string) bool) []string {
	elements, ok := r.object.Get(member).([]any)
	list := make([]string, len(elements))
	for i, element := range elements {
		list[i], _ = element.(string)
		ok = ok && valid(list[i])
	}
	r.require(ok, member, must)
	return list
}

func (r *vectorReader) read() *Vector {
	o, all := r.object, protocol.Everything
	r.onlyMembers(o, "", vectorMembers...)
	v := &Vector{Name: o.Text("name"), Why: o.Text("why"), Source: o.Text("source"), Request: o.Object("request")}
	r.require(NamePattern.MatchString(v.Name), "name", "lowercase words and hyphens between slashes")
	r.require(v.Why != "", "why", "the reason that the vector exists")
	v.Rules = r.list("rules", "an array of rule ids, such as V4", RulePattern.MatchString)
	r.require(len(v.Rules) > 0, "rules", "at least one rule")
	v.Needs = r.list("needs", "an array of features of the protocol", all.Has)
	if _, given := o.Lookup("needs_version"); given {
		v.NeedsVersion, _ = o.Int("needs_version")
		r.require(slices.Contains(all.Versions, v.NeedsVersion), "needs_version", "a graph version")
	}
	r.require(slices.Contains(sources, v.Source), "source", "one of "+strings.Join(sources, ", "))
	if before, given := o.Lookup("before"); given {
		_, isArray := before.([]any)
		r.require(isArray, "before", "an array of requests")
	}
	for _, element := range o.Array("before") {
		earlier, _ := element.(jsontree.Object)
		if err := protocol.CheckRequest(earlier); err != nil {
			r.require(false, "before", "an array of requests of the protocol: "+err.Error())
		}
		v.Before = append(v.Before, earlier)
	}
	if err := protocol.CheckRequest(v.Request); err != nil {
		r.require(false, "request", "a request of the protocol: "+err.Error())
	}
	v.Expect = r.readExpect(v.Request.Text("op"))
	return v
}

func (r *vectorReader) readExpect(op string) protocol.Answer {
	expect := r.object.Object("expect")
	r.onlyMembers(expect, "/expect", append([]string{"refusal"}, protocol.OpNamed(op).Result...)...)
	r.onlyMembers(expect.Object("refusal"), "/expect/refusal", "code", "subject")
	answer, err := protocol.ReadAnswer(op, expect)
	r.require(err == nil && answer.Flaw == "", "expect", "a refusal, or all of "+strings.Join(protocol.OpNamed(op).Result, ", "))
	if refusal := answer.Refusal; refusal != nil {
		_, hasSubject := expect.Object("refusal").Lookup("subject")
		r.require(refusal.Code != "" && hasSubject == (refusal.Subject != nil), "expect/refusal", "a code, and perhaps a subject of strings")
	}
	return answer
}
