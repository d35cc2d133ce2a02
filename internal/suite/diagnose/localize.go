package diagnose

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// localize finds the place of a bug, by putting the same input to another operation or engine.
func (in *investigation) localize(c *cause) {
	switch c.trial.Request.Text("op") {
	case protocol.Compare:
		in.localizeInEngines(c)
	case protocol.EncodeGraph:
		in.localizeInCarrier(c)
	case protocol.Diff:
		in.localizeInCarrier(c)
		in.localizeInDiff(c)
	}
}

// localizeInEngines tells a fault in ignoring from one in how the unordered engine applies it.
func (in *investigation) localizeInEngines(c *cause) {
	if c.rule != "B8" || c.dependsOn != "" || c.trial.Request.Text("arrays") != protocol.Unordered {
		return
	}
	if want, rightly := in.answersRightly(nil, c.trial.Request.With("arrays", protocol.Ordered)); rightly {
		// B7 first tries the arrays in order, with ignore. Only if they differ does B15 apply it again.
		if c.rule, c.remark = "B15", "The ordered engine ignores the same paths rightly"; len(want.Differences) == 0 {
			c.rule = "B7"
		}
	}
}

// localizeInDiff tells a check that admission lacks from one that diff passes over.
func (in *investigation) localizeInDiff(c *cause) {
	if c.topic != "accepted" || c.rule != "G2" || c.trial.Want.Refusal == nil {
		return
	}
	side, _, _ := strings.Cut(c.trial.Want.Refusal.Code, ".")
	envelope := func(diff protocol.Request) protocol.Request {
		return jsontree.Obj("op", protocol.EncodeGraph, "schema_version", diff.Get("schema_version"), "graph", diff.Get(side))
	}
	var first []protocol.Request
	for _, earlier := range c.after {
		first = append(first, envelope(earlier))
	}
	if want, rightly := in.answersRightly(first, envelope(c.trial.Request)); rightly && want.Refusal != nil {
		c.rule, c.remark = "D6", "encode_graph refuses the same graph, so it is diff that passes over the check"
	}
}

// answersRightly reports whether a request can be asked, and gets the right answer after some others.
func (in *investigation) answersRightly(first []protocol.Request, request protocol.Request) (want protocol.Answer, rightly bool) {
	want, err := adapter.Solve(request)
	return want, err == nil && needs.Askable(request, in.claims) && in.ask(first, shrink.Trial{Request: request, Want: want}).Agrees()
}

// localizeInCarrier tells a bug of the encoder from one of the code that carries a window or labels
// to it. It puts the same values to encode_value, after whatever spoiled the cause's request.
func (in *investigation) localizeInCarrier(c *cause) {
	request := c.trial.Request
	encoderIsRight := func() bool {
		rightly, known := in.encodesRightly(c, carriedValues(request))
		return known && rightly
	}
	switch {
	case slices.Contains([]string{"opaque", "type", "dropped", "array"}, c.topic) && siteRule(c.site) != "V1" && encoderIsRight():
		c.rule, c.remark = siteRule(c.site), "It happens in "+c.site+", while encode_value writes the same value rightly"
	case c.topic == "accepted" && c.code == badValue && strings.HasPrefix(c.rule, "V") && encoderIsRight():
		c.rule, c.remark = refusalRule(request.Text("op"), c.trial.Want.Refusal.Code), "encode_value refuses the same value, so the check is missing on the way to it"
	case c.topic == "refused" && c.code == badValue && c.after != nil:
		// The whole request serves as the value, so that the labels lie as deep as they did.
		if rightly, known := in.encodesRightly(c, []any{request}); known && !rightly {
			c.rule = "V9"
		}
	}
}

const badValue = "uncanonical.label_value"

// carriedValues returns the window and the first few labels of a request.
func carriedValues(request protocol.Request) (values []any) {
	if window := request.Object("options").Object("window"); window != nil {
		values = append(values, window)
	}
	for _, graph := range []string{"graph", "declared", "observed"} {
		nodes := request.Object(graph).Array("nodes")
		for _, n := range nodes[:min(len(nodes), fewThings)] {
			node, _ := n.(jsontree.Object)
			values = append(values, node.Get("labels"))
		}
	}
	return slices.CompactFunc(values, same)
}

// encodesRightly reports whether encode_value is right about all of the values, if it can be asked.
func (in *investigation) encodesRightly(c *cause, values []any) (rightly, known bool) {
	for _, v := range values {
		alone := jsontree.Obj("op", protocol.EncodeValue, "value", v)
		want, err := adapter.Solve(alone)
		if err != nil || !needs.Askable(alone, in.claims) {
			return false, false
		}
		var verdict suite.Verdict
		if c.spoilers != nil {
			verdict, _ = in.run(c.spoilers, (&suite.Vector{Request: alone, Expect: want}).Case())
		} else {
			verdict = in.ask(c.after, shrink.Trial{Request: alone, Want: want}).Verdict()
		}
		if !verdict.Passed() {
			return false, !in.inconclusive(verdict.Err)
		}
	}
	return true, len(values) > 0
}
