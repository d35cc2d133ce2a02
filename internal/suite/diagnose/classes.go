package diagnose

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

// A list is a class, or an envelope's nodes or edges.
type list struct {
	labels  []label
	entries map[label]jsontree.Object
}

func listOf(v any) list {
	l := list{entries: map[label]jsontree.Object{}}
	elements, _ := v.([]any)
	for _, element := range elements {
		o, _ := element.(jsontree.Object)
		key := label{o.Text("id")}
		if o.Get("id") == nil {
			key = label{o.Text("from"), o.Text("to"), o.Text("kind"), o.Text("provenance")}
		}
		l.labels, l.entries[key] = append(l.labels, key), o
	}
	return l
}

// examineEntryShape compares the members of two lists' first entries, and
// reports whether the written ones can be read as labels.
func (f *failure) examineEntryShape(wanted, written any, what, rule string) bool {
	want, _ := wanted.([]any)
	got, _ := written.([]any)
	if len(want) == 0 || len(got) == 0 {
		return true
	}
	wantEntry, gotEntry, ok := f.examineShape(want[0], got[0], what, rule)
	for _, name := range []string{"id", "from", "to", "kind", "provenance"} {
		_, isString := gotEntry.Get(name).(string)
		ok = ok && isString == (wantEntry.Get(name) != nil)
	}
	return ok
}

// examineIDs looks for ids that came out as other strings, and reports whether all are right.
func (f *failure) examineIDs(want, got []label) bool {
	ids := func(labels []label) []string {
		var all []string
		for _, l := range labels {
			all = append(all, l[0], l[1])
		}
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	wantIDs := ids(want)
	strange := without(ids(got), wantIDs)
	if len(strange) == 0 || len(wantIDs) == 0 {
		return true
	}
	lost := without(wantIDs, ids(got))
	if len(lost) == 0 || utf8.ValidString(strange[0]) && slices.Contains(wantIDs, nfc.String(strange[0])) {
		lost = wantIDs
	}
	k := f.textClue(nearest(strange[0], lost), strange[0], "ids")
	if slices.Contains(k.guesses, leftAsGiven("ids")) && f.op() == protocol.Diff {
		// If other strings are normalized, then it is labels that are read wrongly.
		k.topic, k.rule, k.layer, k.follows = "raw ids", "D1", layerContent, []string{"nfc"}
		k.says, k.advice, k.guesses = "some ids are not put in NFC (V3)", "Normalize both ends of each edge before comparing, sorting and writing", nil
	}
	if !slices.Contains(wantIDs, nfc.String(strings.ToValidUTF8(strange[0], ""))) && k.fix != "nfc" {
		// Which id it should have been is a guess. If strings are at fault, other answers show that.
		k = clue{topic: "other ids", rule: "D7", layer: layerContent, says: "ids are written that no node has", example: quoted(strange[0]),
			advice: "Write each id as it was given, in NFC", follows: textTopics}
		if f.op() == protocol.EncodeGraph {
			k.rule = "G3"
		}
	}
	f.note(k)
	return false
}

// examineClasses reports whether each label is in its right class.
func (f *failure) examineClasses(wanted, written jsontree.Object) bool {
	want, got := map[string]list{}, map[string]list{}
	var wantAll, gotAll []label
	for _, class := range wanted.Names() {
		value, has := written.Lookup(class)
		if _, isArray := value.([]any); has && !isArray {
			f.note(clue{topic: "class type", rule: "D7", layer: layerContent, says: "a class is not written as an array", example: class + " is " + spelled(value),
				advice: "Write all four classes, an empty one as []", fix: "empty", follows: []string{"empty"}})
		}
		if !f.examineEntryShape(wanted.Get(class), value, "an entry", "D7") {
			return false
		}
		want[class], got[class] = listOf(wanted.Get(class)), listOf(value)
		wantAll, gotAll = append(wantAll, want[class].labels...), append(gotAll, got[class].labels...)
	}
	if !f.examineIDs(wantAll, gotAll) || !f.examinePlaces(want, got) {
		return false
	}
	for _, class := range wanted.Names() {
		if w, g := want[class].labels, got[class].labels; !slices.Equal(w, g) {
			f.note(clue{topic: "entry order", rule: "D7", layer: layerRecord, says: "entries are in the wrong order", example: misplaced(w, g, label.String),
				guesses: labelGuesses(w, g, f.exchange.Request), length: len(g), advice: "Sort by from, then to, then kind, each by UTF-16 code units after NFC", fix: "utf16"})
		}
	}
	for _, class := range wanted.Names() {
		for _, l := range want[class].labels {
			f.examineShape(want[class].entries[l], got[class].entries[l], "an entry", "D7")
		}
	}
	for _, l := range want["changed_sign"].labels {
		w, g := want["changed_sign"].entries[l], got["changed_sign"].entries[l]
		if signs(w) != signs(g) && g.Get("declared_sign") != nil && g.Get("observed_sign") != nil {
			f.note(clue{topic: "entry signs", rule: "D7", layer: layerRecord, says: "a changed_sign entry has the wrong signs", example: signs(g) + " instead of " + signs(w),
				advice: "declared_sign is the declared edge's, and observed_sign the observed edge's"})
		}
	}
	return true
}

func signs(entry jsontree.Object) string {
	return fmt.Sprintf("declared %s, observed %s", quoted(entry.Text("declared_sign")), quoted(entry.Text("observed_sign")))
}

func classesByLabel(lists map[string]list) map[label][]string {
	classes := map[label][]string{}
	for _, class := range slices.Sorted(maps.Keys(lists)) {
		for _, l := range lists[class].labels {
			classes[l] = append(classes[l], class)
		}
	}
	return classes
}

func (f *failure) examinePlaces(want, got map[string]list) bool {
	wantIn, gotIn := classesByLabel(want), classesByLabel(got)
	all := slices.Concat(slices.Collect(maps.Keys(wantIn)), slices.Collect(maps.Keys(gotIn)))
	slices.SortFunc(all, func(a, b label) int { return slices.Compare(a[:], b[:]) })
	all = slices.Compact(all)
	wrong := slices.IndexFunc(all, func(l label) bool { return !slices.Equal(wantIn[l], gotIn[l]) })
	if wrong < 0 {
		return true
	}
	l := all[wrong]
	places := func(classes []string) string {
		if classes == nil {
			return "no class"
		}
		return strings.Join(slices.Compact(classes), " and ")
	}
	right, written := places(wantIn[l]), places(gotIn[l])
	k := clue{topic: "class", rule: "D2", layer: layerContent, says: "edges are put in the wrong class", example: fmt.Sprintf("%s instead of %s", written, right),
		advice: "In one graph only: declared_never_observed or observed_but_undeclared. In both: changed_sign if two supplied signs differ, else declared_and_observed"}
	shared := func(class string) bool { return class == "changed_sign" || class == "declared_and_observed" }
	declared, observed := f.signOf("declared", l), f.signOf("observed", l)
	special := func(sign string) bool { return sign == "unset" || sign == "unknown" || sign == "ungoverned" }
	switch {
	case shared(right) && shared(written):
		k.example = fmt.Sprintf("declared %s and observed %s gives %s", declared, observed, k.example)
		k.causedBy = []string{"D1"}
		if declared != observed && (special(declared) || special(observed)) {
			k.topic, k.rule, k.layer, k.follows = "abstaining", "D3", layerContent, []string{"class", "identity", "abstainer"}
			k.says, k.advice = "edges are put in the wrong class where a sign abstains or is ungoverned", "Only unset abstains (unknown at version 1), and then nothing has changed; ungoverned is a supplied sign"
			if written == "changed_sign" && f.countsAbstainers() {
				// The counts show that it knows which sign abstains, so it is the table that is misread.
				k.topic, k.rule, k.layer, k.follows = "abstainer", "D2", layerValue, []string{"class"}
				k.says, k.advice = "an abstaining sign is taken for a change", "changed_sign needs two supplied signs that differ"
			}
		}
	case shared(right) && written == "declared_never_observed and observed_but_undeclared",
		(gotIn[l] == nil || wantIn[l] == nil || shared(written) && !shared(right)) && len(all) <= 4*fewThings && slices.ContainsFunc(all, l.resembles):
		k.topic, k.rule, k.says = "identity", "D1", "edges are not matched by their labels"
		k.example, k.advice = fmt.Sprintf("%v is in %s", l, k.example), sameEdge
	case gotIn[l] == nil:
		k.says, k.example, k.advice = "edges are missing from the record", fmt.Sprintf("%v is not in %s", l, right), "Each label of either graph is in exactly one class"
	}
	f.note(k)
	return false
}

const sameEdge = "Two edges are the same if from, to and kind are equal after NFC, field by field, and only then"

var signCount = regexp.MustCompile(`_sign_only":[1-9][0-9]*`)

// countsAbstainers reports whether the written record has the right sign counts, and one is not zero.
func (f *failure) countsAbstainers() bool {
	want := signCount.FindAllString(f.exchange.Want.Bytes, -1)
	return want != nil && slices.Equal(want, signCount.FindAllString(f.exchange.Got.Bytes, -1))
}

// resembles reports whether a careless key could take another label for l.
func (l label) resembles(other label) bool {
	loose := func(l label) string { return folded(norm.NFKC.String(l[0] + l[1])) }
	return l != other && (loose(l) == loose(other) || l[0] == other[1] && l[1] == other[0] || slices.Contains([]string{l[0], l[1]}, ""))
}

func (f *failure) signOf(side string, l label) string {
	for _, e := range f.exchange.Request.Object(side).Array("edges") {
		if edge, _ := e.(jsontree.Object); l == (label{nfc.String(edge.Text("from")), nfc.String(edge.Text("to")), edge.Text("kind")}) {
			return edge.Text("sign")
		}
	}
	return ""
}
