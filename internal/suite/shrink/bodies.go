package shrink

import (
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
)

// shrinkBodies shrinks a request to compare.
func (s *shrinker) shrinkBodies() {
	dropRuns(s.reducer, s.best.Request.Array("ignore"), func(paths []any) bool { return s.keepAs("ignore")(paths) })
	// What the bodies share often has to go from both at once.
	s.shrinkBoth(s.best.Request.Text("baseline"), s.best.Request.Text("candidate"), s.keepBodies)
	for s.enterBodies() {
	}
	s.shrinkPrefixes([]any{classify.Body(s.best.Request.Text("baseline")), classify.Body(s.best.Request.Text("candidate"))})
	if b, c := s.best.Request.Text("baseline"), s.best.Request.Text("candidate"); b == c {
		s.jsonText(b, func(text string) bool { return s.keepBodies(text, text) })
	}
	for _, member := range []string{"baseline", "candidate"} {
		s.jsonText(s.best.Request.Text(member), func(text string) bool { return s.keepAs(member)(text) })
	}
	s.dropShared()
}

func (s *shrinker) keepBodies(baseline, candidate string) bool {
	return s.keep(s.best.Request.With("baseline", baseline).With("candidate", candidate))
}

// A layout is a text taken apart: an array's elements, an object's members, a form's pairs, or else characters.
type layout struct {
	head, separator, tail string
	parts                 []string
}

func layoutOf(text string) layout {
	if head, parts, tail := splitContainer(text); len(parts) > 0 && (!strings.Contains(head, "=") || strings.HasPrefix(strings.TrimSpace(head), `"`)) {
		return layout{head, ",", tail, parts}
	}
	if strings.Contains(text, "&") {
		return layout{separator: "&", parts: strings.Split(text, "&")}
	}
	return layout{parts: strings.Split(text, "")}
}

func (l layout) with(parts []string) string {
	return l.head + strings.Join(parts, l.separator) + l.tail
}

// shrinkBoth drops the parts of two texts in pairs, and then goes into the pairs that are left. It returns what it made of them.
func (s *shrinker) shrinkBoth(a, b string, keep func(a, b string) bool) (string, string) {
	if headA, contentA, isA := lastString(a); isA {
		if headB, contentB, isB := lastString(b); isB {
			quote := func(head, content string) string { return head + string(jsontree.Compact(content)) }
			x, y := s.shrinkBoth(contentA, contentB, func(x, y string) bool { return keep(quote(headA, x), quote(headB, y)) })
			if x == contentA && y == contentB {
				return a, b
			}
			return quote(headA, x), quote(headB, y)
		}
	}
	x, y := layoutOf(a), layoutOf(b)
	if x.separator != y.separator || x.separator == "" && len(x.parts) <= fewElements {
		return a, b
	}
	pairs := pairUp(x.parts, y.parts)
	if x.separator == "" || strings.HasSuffix(x.head, "[") && s.best.Request.Text("arrays") == protocol.Ordered {
		pairs = pairUp(make([]string, len(x.parts)), make([]string, len(y.parts))) // by index
	}
	keepParts := func(left, right []string) bool { return keep(x.with(left), y.with(right)) }
	pairs = dropRuns(s.reducer, pairs, func(pairs []pair) bool { return keepParts(pairedOnly(pairs, x.parts, y.parts)) })
	for _, p := range pairs {
		if i, j := p[0], p[1]; x.separator != "" && i >= 0 && j >= 0 && len(pairs) <= fewElements {
			x.parts[i], y.parts[j] = s.shrinkBoth(x.parts[i], y.parts[j], func(left, right string) bool {
				return keepParts(pairedOnly(pairs, replaced(x.parts, i, left), replaced(y.parts, j, right)))
			})
		}
	}
	left, right := pairedOnly(pairs, x.parts, y.parts)
	return x.with(left), y.with(right)
}

// lastString reads text that is a JSON string, or a member whose value is one. The head is the member's name and colon.
func lastString(text string) (head, content string, ok bool) {
	if !strings.HasSuffix(text, `"`) {
		return "", "", false
	}
	if member := parsed("{" + text + "}"); len(member) == 1 {
		content, ok = member[0].Value.(string)
		return string(jsontree.Compact(member[0].Name)) + ":", content, ok && utf8.ValidString(content)
	}
	v, _ := jsontree.Parse([]byte(text))
	content, ok = v.(string)
	return "", content, ok
}

// enterBodies replaces both bodies with a part of each, and reports whether it could.
func (s *shrinker) enterBodies() bool {
	const most = 12
	baselines, candidates := bodyParts(s.best.Request.Text("baseline")), bodyParts(s.best.Request.Text("candidate"))
	for _, b := range baselines[:min(len(baselines), most)] {
		for _, c := range candidates[:min(len(candidates), most)] {
			if s.keepBodies(b, c) {
				return true
			}
		}
	}
	return false
}

// bodyParts returns the text of a body's members or elements, or the content of a string.
func bodyParts(text string) (parts []string) {
	tree, _ := jsontree.ParseLoose([]byte(text))
	if content, isString := tree.(string); isString && utf8.ValidString(content) {
		return []string{content}
	}
	for _, child := range children(tree) {
		parts = append(parts, string(jsontree.Compact(child)))
	}
	return parts
}

// dropShared drops runs of characters from the baseline, and the same text from the candidate and the paths.
func (s *shrinker) dropShared() {
	const longestBody = 400
	for run := 16; run > 0 && len(s.text) < 2*longestBody; run-- {
		for at := 0; at+run <= len(s.best.Request.Text("baseline")) && !s.spent(); at++ {
			request := s.best.Request
			shared := request.Text("baseline")[at : at+run]
			if !utf8.ValidString(shared) || !strings.Contains(request.Text("candidate"), shared) {
				continue
			}
			drop := func(text string) string { return strings.ReplaceAll(text, shared, "") }
			s.keep(request.With("baseline", drop(request.Text("baseline"))).With("candidate", drop(request.Text("candidate"))).
				With("ignore", jsontree.MapStrings(request.Get("ignore"), drop)))
		}
	}
}
