package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
)

// The places whose members the format fixes.
var (
	theEnvelope = place{"the envelope", "G3"}
	theElement  = place{"a node or an edge", "G3"}
	theRecord   = place{"the record", "D7"}
	theEntry    = place{"an entry", "D7"}
	theCoverage = place{"coverage", "D4"}
)

// observeDocument compares two diff records or two envelopes, from the lowest part up.
func (o *observer) observeDocument(wanted, written any) {
	want, _ := wanted.(jsontree.Object)
	got, _ := written.(jsontree.Object)
	isRecord := want.Get("classes") != nil
	whole, entry, order := theEnvelope, theElement, graphOrder
	if isRecord {
		whole, entry, order = theRecord, theEntry, entryOrder
	}
	if !o.observeShape(want, written, whole) {
		return
	}
	o.observeField(wrongVersion, "schema_version", want, got)
	o.observeField(wrongAlgorithm, "algorithm", want, got)
	if window, has := got.Lookup("window"); has && isRecord {
		if o.at = theWindow; is[jsontree.Object](window) {
			o.observeValue(want.Get("window"), window)
		} else {
			o.note(wrongShape, instead(want.Get("window"), window))
		}
	}
	hasCounts := isRecord && o.observeShape(want.Get("coverage"), got.Get("coverage"), theCoverage)
	if isRecord && !o.observeShape(want.Get("classes"), got.Get("classes"), theRecord) {
		return
	}
	wantLists, gotLists := listsIn(want), listsIn(got)
	// Wrong classes make wrong counts and a wrong order, so those are then no evidence of their own.
	if !o.areReadable(wantLists, gotLists, whole, entry) || !o.observeIDs(wantLists, gotLists) || !o.observeClasses(wantLists, gotLists) {
		return
	}
	for _, list := range wantLists {
		o.observeOrder(order, labelsOf(list.Value), labelsOf(gotLists.Get(list.Name)))
		o.observeEntries(wantLists.Array(list.Name), gotLists.Array(list.Name), entry)
	}
	if hasCounts {
		o.observeCounts(want.Object("coverage"), got.Object("coverage"))
	}
}

// listsIn returns a record's classes, or an envelope's nodes and edges.
func listsIn(document jsontree.Object) jsontree.Object {
	if classes := document.Object("classes"); classes != nil {
		return classes
	}
	return slices.DeleteFunc(slices.Clone(document), func(m jsontree.Member) bool { return m.Name != "nodes" && m.Name != "edges" })
}

func labelOf(entry any) label {
	o, _ := entry.(jsontree.Object)
	if o.Get("id") != nil {
		return label{o.Text("id")}
	}
	return label{o.Text("from"), o.Text("to"), o.Text("kind"), o.Text("provenance")}
}

func labelsOf(list any) (labels []label) {
	entries, _ := list.([]any)
	for _, entry := range entries {
		labels = append(labels, labelOf(entry))
	}
	return labels
}

// observeShape compares the members of an object whose members the format fixes, and reports whether it is an object.
func (o *observer) observeShape(wanted, written any, at place) bool {
	o.at = at
	want, _ := wanted.(jsontree.Object)
	got, isObject := written.(jsontree.Object)
	if !isObject {
		o.note(wrongShape, shown(written)+" instead of an object")
		return false
	}
	version, _ := o.request.Int("schema_version")
	missing, extra := without(want.Names(), got.Names()), without(got.Names(), want.Names())
	for i, name := range slices.Concat(missing, extra[:min(len(extra), fewThings)]) {
		switch isMissing := i < len(missing); {
		case (name == "algorithm" || strings.HasSuffix(name, "_sign_only")) && (version != 3 || !isMissing):
			o.note(misplacedInVersion, fmt.Sprintf("%s at version %d", quoted(name), version))
		case isMissing:
			o.note(wrongShape, "there is no "+quoted(name))
		case at.ownRule == "D7" && len(missing) == 0 && !strings.HasSuffix(name, "_sign"):
			o.note(leakedMember, quoted(name))
		default:
			o.note(extraMember, quoted(name))
		}
	}
	if common, found := without(want.Names(), missing), without(got.Names(), extra); !slices.Equal(common, found) {
		t := fixedOrder
		switch at {
		case theEnvelope:
			t = envelopeOrder
		case theCoverage:
			o.at.ownRule = theRecord.ownRule // D4 says what is counted, and D7 how that is written
		}
		o.note(t, clip(strings.Join(found, ", "), 120))
	}
	return true
}

// observeField notes a topic if both objects have a member, with different values.
func (o *observer) observeField(t *topic, name string, want, got jsontree.Object) *clue {
	right := want.Get(name)
	written, has := got.Lookup(name)
	if !has || right == nil || same(right, written) {
		return &clue{}
	}
	k := o.note(t, fmt.Sprintf("%s is %s, not %s", name, shown(written), shown(right)))
	if strings.TrimSuffix(strings.Trim(shown(written), `"`), ".0") == shown(right) {
		k.causedBy = []string{"V6"} // only the number's spelling is wrong
	}
	return k
}

// areReadable reports whether the written lists hold entries that can be read as labels.
func (o *observer) areReadable(want, got jsontree.Object, whole, entry place) bool {
	for _, name := range want.Names() {
		if list, has := got.Lookup(name); has && !is[[]any](list) {
			o.at = whole
			o.note(wrongShape, name+" is "+shown(list))
		}
		if len(want.Array(name)) == 0 || len(got.Array(name)) == 0 {
			continue
		}
		w, _ := want.Array(name)[0].(jsontree.Object)
		g, _ := got.Array(name)[0].(jsontree.Object)
		isMisfit := func(field string) bool { return is[string](w.Get(field)) != is[string](g.Get(field)) }
		if !o.observeShape(w, got.Array(name)[0], entry) || slices.ContainsFunc([]string{"id", "from", "to", "kind", "provenance"}, isMisfit) {
			return false
		}
	}
	o.at = whole
	return true
}

// observeIDs looks for ids that came out as other strings, and reports whether all are right.
func (o *observer) observeIDs(want, got jsontree.Object) bool {
	ids := func(lists jsontree.Object) (all []string) {
		for l := range listsByLabel(lists) {
			all = append(all, l[0], l[1])
		}
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	wantIDs := ids(want)
	strange := without(ids(got), wantIDs)
	if len(strange) == 0 || len(wantIDs) == 0 {
		return true
	}
	switch id, meant := strange[0], nearest(strange[0], wantIDs); {
	case o.at == theRecord && o.isLeftAsGiven(meant, id):
		o.note(rawIDs, around(meant, id)) // if other strings are normalized, then it is labels that are read wrongly
	case isOtherForm(meant, id):
		o.observeText(meant, id, strangeIDs)
	default:
		o.note(strangeIDs, quoted(id)) // which id it should have been is a guess; if strings are at fault, other answers show that
	}
	return false
}

func listsByLabel(lists jsontree.Object) map[label][]string {
	names := map[label][]string{}
	for _, list := range slices.SortedFunc(slices.Values(lists), func(a, b jsontree.Member) int { return cmp.Compare(a.Name, b.Name) }) {
		for _, l := range labelsOf(list.Value) {
			names[l] = append(names[l], list.Name)
		}
	}
	return names
}

// observeClasses reports whether each label is in its right list.
func (o *observer) observeClasses(want, got jsontree.Object) bool {
	wantIn, gotIn := listsByLabel(want), listsByLabel(got)
	all := slices.AppendSeq(slices.Collect(maps.Keys(wantIn)), maps.Keys(gotIn))
	slices.SortFunc(all, byFields(strings.Compare))
	wrong := slices.IndexFunc(all, func(l label) bool { return !slices.Equal(wantIn[l], gotIn[l]) })
	if wrong < 0 {
		return true
	}
	l := all[wrong]
	right, written := cmp.Or(strings.Join(wantIn[l], " and "), "no class"), cmp.Or(clip(strings.Join(gotIn[l], " and "), 80), "no class")
	example := fmt.Sprintf("%v is in %s instead of %s", l, written, right)
	inBoth := func(class string) bool { return class == "changed_sign" || class == "declared_and_observed" }
	isLostOrJoined := gotIn[l] == nil || wantIn[l] == nil || inBoth(written)
	switch {
	case o.at == theEnvelope:
		o.note(wrongList, l.String())
	case inBoth(right) && inBoth(written):
		o.observeSigns(l, right, written)
	case inBoth(right) && written == "declared_never_observed and observed_but_undeclared",
		isLostOrJoined && len(all) <= 8*fewThings && slices.ContainsFunc(all, l.resembles):
		o.note(wrongIdentity, example)
	default:
		o.note(wrongClass, example)
	}
	return false
}

// resembles reports whether a careless key could take another label for l.
func (l label) resembles(other label) bool {
	loose := func(l label) string { return folded(norm.NFKC.String(l[0] + l[1])) }
	return l != other && (loose(l) == loose(other) || l[0] == other[1] && l[1] == other[0] || l[0] == "" || l[1] == "")
}

var signCount = regexp.MustCompile(`_sign_only":[1-9][0-9]*`)

// observeSigns explains a label of both graphs that is in the wrong one of the two classes for those.
func (o *observer) observeSigns(l label, right, written string) {
	signIn := func(graph string) string {
		for _, e := range o.request.Object(graph).Array("edges") {
			if edge, _ := e.(jsontree.Object); l == (label{nfc.String(edge.Text("from")), nfc.String(edge.Text("to")), edge.Text("kind")}) {
				return edge.Text("sign")
			}
		}
		return ""
	}
	declared, observed := signIn("declared"), signIn("observed")
	example := fmt.Sprintf("declared %s and observed %s gives %s instead of %s", declared, observed, written, right)
	special := []string{"unset", "unknown", "ungoverned"}
	switch counts := signCount.FindAllString(o.want.Bytes, -1); {
	case declared == observed || !slices.Contains(special, declared) && !slices.Contains(special, observed):
		o.note(wrongClass, example).causedBy = []string{"D1"}
	case written == "changed_sign" && counts != nil && slices.Equal(counts, signCount.FindAllString(o.got.Bytes, -1)):
		o.note(abstainerChanges, example) // the counts show that it knows which sign abstains
	default:
		o.note(wrongAbstainer, example)
	}
}

// observeEntries compares the entries of two lists that hold the same labels.
func (o *observer) observeEntries(want, got []any, at place) {
	written := map[label]jsontree.Object{}
	for _, entry := range got {
		written[labelOf(entry)], _ = entry.(jsontree.Object)
	}
	for _, entry := range want {
		w, _ := entry.(jsontree.Object)
		g := written[labelOf(entry)]
		o.observeShape(w, g, at)
		o.observeField(changedWord, "kind", w, g)
		o.observeField(changedWord, "level", w, g)
		o.observeField(changedSign, "sign", w, g)
		o.observeField(entrySigns, "declared_sign", w, g)
		o.observeField(entrySigns, "observed_sign", w, g)
		if labels, has := g.Lookup("labels"); has && w.Get("labels") != nil {
			o.at = theLabels
			o.observeValue(w.Get("labels"), labels)
		}
	}
}

func (o *observer) observeCounts(want, got jsontree.Object) {
	for _, name := range want.Names() {
		t := edgeCounts
		switch {
		case strings.Contains(name, "nodes"):
			t = nodeCounts
		case strings.Contains(name, "endpoint"):
			t = endpointCounts
		case strings.Contains(name, "sign"):
			t = signCounts
		}
		k := o.observeField(t, name, want, got)
		for _, other := range want.Names() {
			swapped := same(got.Get(name), want.Get(other)) && same(got.Get(other), want.Get(name))
			k.guess(swapped, guess{says: min(name, other) + " and " + max(name, other) + " are swapped"})
		}
	}
}
