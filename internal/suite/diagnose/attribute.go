package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
)

// attributions settle a cause's rule. Each is given the rule so far, and returns
// another, with the reason if the message should give it, or "" to leave it.
var attributions = []func(c *cause, rule string) (better, reason string){
	bySmallestRequest, byPathsReported, byCircumstance, byDetour,
}

func (c *cause) attribute() (rule, remark string) {
	rule, remark = c.suspect, c.remark
	for _, attribution := range attributions {
		if better, reason := attribution(c, rule); better != "" && better != rule {
			rule, remark = better, reason
		}
	}
	return rule, remark
}

func (c *cause) rule() string {
	rule, _ := c.attribute()
	return rule
}

// mainClue returns the clue that speaks for the cause: that of its smallest request.
func (c *cause) mainClue() *clue {
	if c.smallest != nil {
		if at := slices.IndexFunc(c.smallest.clues, func(k *clue) bool { return k.family() == c.clues[0].family() }); at >= 0 {
			return c.smallest.clues[at]
		}
	}
	return c.clues[0]
}

// bySmallestRequest prefers what the smallest request shows to what larger ones
// seemed to. A rule that was voted for stands only if it still has a say in that request.
func bySmallestRequest(c *cause, rule string) (string, string) {
	f, k := c.smallest, c.mainClue()
	switch {
	case k.rule != "":
		return k.brokenRule(), ""
	case f != nil && len(f.Rules) == 0: // the case cites none, so the vote was over guesses
		return cmp.Or(f.ballot()...), ""
	case !c.isMinimal:
		return "", ""
	case rule == "" && c.dependsOn == "" && len(f.traits) > 0 && f.traits[0].Rules != "H1": // shrinking leaves the version as it is
		return rulesOf(f.traits)[0], "The smallest request holds " + f.traits[0].Name
	case rule == "" && k.topic != wrongPaths && f.fault != suite.NoFault:
		return cmp.Or(append(rulesOf(f.traits), protocol.OpNamed(f.op).Rule)...), ""
	case k.topic != wrongPaths:
		return "", ""
	}
	// B2 only says what a difference is, so it gives way to any rule for what the request holds.
	if inPlay := append(rulesOf(f.traits), "B2", "B1", "B3", "B11"); rule == "B2" || !slices.Contains(inPlay, rule) {
		return inPlay[0], ""
	}
	return "", ""
}

// byPathsReported tells apart the neighbouring rules of group B, by how the paths go wrong.
func byPathsReported(c *cause, rule string) (string, string) {
	isAlwaysShallow := !slices.ContainsFunc(c.clues, func(k *clue) bool { return k.symptom != shallow })
	switch {
	case (rule == "B4" || rule == "B5") && isAlwaysShallow && c.failures[0].Generated():
		return "B3", "" // the stored cases' strings are entered, so one that is reported whole was taken for opaque
	case rule == "B7" && c.isMinimal && (slices.Contains(rulesOf(c.smallest.traits), "B5") || c.onlyLeftoversAreWrong()):
		return "B15", "" // it says how forms cancel, and what becomes of leftovers
	}
	return "", ""
}

// onlyLeftoversAreWrong reports whether the smallest request shows that the right elements were cancelled.
// Had the wrong ones been, a request with only those would have got the wrong verdict.
func (c *cause) onlyLeftoversAreWrong() bool {
	t, symptom := c.trial, c.mainClue().symptom
	if len(t.Want.Differences) == 0 || len(t.Got.Differences) == 0 || !suite.SameSet(t.Want.Absorbed, t.Got.Absorbed) || symptom == shallow {
		return false
	}
	// A path also moves if another copy of a repeated element is cancelled.
	return symptom != misplaced || !repeatsAnElement(t.Request.Text("baseline")) && !repeatsAnElement(t.Request.Text("candidate"))
}

func repeatsAnElement(body string) (repeats bool) {
	jsontree.Walk(classify.Body(body), func(v any) {
		elements, _ := v.([]any)
		repeats = repeats || len(slices.Compact(sortedTexts(elements))) < len(elements)
	})
	return repeats
}

// byCircumstance gives the rule that a topic has in the circumstance that its bug needs.
func byCircumstance(c *cause, _ string) (string, string) {
	k := c.mainClue()
	if c.circumstance != afterOthers || k.topic != refused {
		return k.unless[c.circumstance], ""
	}
	// Leaked state breaks whichever case runs next, so that case's rule says nothing. The rule that gives the code does.
	isRight, wasAsked := c.isRightAs[asValue]
	takesValue := func(f *failure) bool { return protocol.OpNamed(f.op).Takes(protocol.ValueInput) }
	inEncoder := wasAsked && !isRight || slices.ContainsFunc(c.failures, takesValue)
	if inEncoder && k.symptom == canonical.CodeLabelValue {
		return "V9", "" // graphs only carry values to the encoder
	}
	return k.ownRule, ""
}

// byDetour blames the code that only the failing request passes through, if a detour around it gave the right answer.
func byDetour(c *cause, rule string) (string, string) {
	k := c.mainClue()
	isChanged := k.family() == droppedMember || slices.Contains([]string{"V1", "V7", "V8"}, k.rule) // and not just spelled or sorted otherwise
	switch {
	case c.isRightAs[asValue] && isChanged && (k.place == theWindow || k.place == theLabels):
		return k.ownRule, "It happens in " + k.name + ", while encode_value writes the same value rightly"
	case c.isRightAs[asValue] && k.topic == accepted && strings.HasPrefix(rule, "V"):
		rule = refusalRule(protocol.OpOf(c.trial.Request), c.trial.Want.Code())
		return rule, "encode_value refuses the same value, so the check is missing on the way to it"
	case c.isRightAs[asEnvelope] && k.topic == accepted && rule == "G2":
		return "D6", "encode_graph refuses the same graph, so it is diff that passes over the check"
	case c.isRightAs[inOrder] && rule == "B8" && c.dependsOn == "":
		// B7 first tries the arrays in order, with ignore. Only if they differ does B15 apply it again.
		rule = "B15"
		if ordered, _ := adapter.Solve(inOrder.reroute(c.trial, c.trial.Request)); len(ordered.Differences) == 0 {
			rule = "B7"
		}
		return rule, "The ordered engine ignores the same paths rightly"
	}
	return "", ""
}
