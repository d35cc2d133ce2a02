package verifier

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/versions"
)

// A record is what one pass learns of the bytes. Their kind and version are
// certain only at the end (a diff record's schema_version follows its classes),
// so what depends on either is kept here and judged then.
type record struct {
	scanner

	root          [len(rootNames)]rootMember
	unknown       rootMember // the first member that neither kind has
	unknowns      int        // how many of those there are
	diffOrder     misorder   // the first member out of V4's order
	envelopeOrder misorder   // the first member out of G3's order

	ids              idTable
	lastFrom         id
	stretch          [longestStretch]candidate
	lastStretch      int // how many entries readStretch last took
	signs, nodeKinds sightings
	labels           []label // of all classes, one after another
	classes          [len(classNames)]class
	counts           [len(countNames)]count
}

// The members of either kind of record, with the envelope's first, in G3's order.
const (
	rootVersion = iota
	rootAlgorithm
	rootNodes
	rootEdges
	rootClasses
	rootCoverage
	rootWindow
)

var rootNames = [...]string{"schema_version", "algorithm", "nodes", "edges", "classes", "coverage", "window"}

// A rootMember is a member of the record itself; of a repeated one, the last.
type rootMember struct {
	name        text // nil if there is no such member
	offset      int
	value       []byte
	valueOffset int
}

func (m rootMember) present() bool { return m.name != nil }

// A misorder is a fault only for one kind of record, which is not known until the end.
type misorder struct {
	offset         int // 0 for none
	previous, name text
}

func (r *record) requireOrder(m misorder, advice string) {
	if m.offset != 0 {
		r.note(ruleCanonical, m.offset, misplaced(m.previous, m.name)+advice)
	}
}

func (r *record) readRoot() {
	if r.peek() != '{' {
		r.notAnObject()
		return
	}
	var previous text
	previousInG3 := -1
	for object := r.open('}'); r.more(&object); {
		name, offset := r.name()
		which := slices.IndexFunc(rootNames[:], name.is)
		if previous != nil && r.diffOrder.offset == 0 && compareUTF16(previous, name) >= 0 {
			r.diffOrder = misorder{offset, previous, name}
		}
		previous = name
		if rootVersion <= which && which <= rootEdges {
			if which <= previousInG3 && r.envelopeOrder.offset == 0 {
				r.envelopeOrder = misorder{offset, text(rootNames[previousInG3]), name}
			}
			previousInG3 = which
		}
		r.readRootMember(which, name, offset)
	}
	if r.peek(); r.pos < len(r.data) {
		r.unexpected("the end of the record")
	}
}

func (r *record) readRootMember(which int, name text, offset int) {
	r.peek()
	start := r.pos
	switch {
	case which >= 0 && r.root[which].present(): // repeated, so A5 will fail
		r.value()
	case which == rootNodes:
		r.readNodes()
	case which == rootEdges:
		r.readEdges()
	case which == rootClasses:
		r.object(classesShape, r.readClass)
	case which == rootCoverage:
		r.readCoverage()
	case which == rootWindow:
		r.anyObject("window")
	default:
		r.value()
	}
	member := rootMember{name: name, offset: offset, value: r.data[start:r.pos], valueOffset: start}
	if which >= 0 {
		r.root[which] = member
	} else if r.unknowns++; r.unknowns == 1 {
		r.unknown = member
	}
}

// notAnObject says what the bytes are instead.
func (r *record) notAnObject() {
	switch {
	case r.pos == len(r.data):
		r.stop("the record is empty")
	case bytes.HasPrefix(r.data, []byte("\xEF\xBB\xBF")):
		r.stop("the record starts with a byte-order mark, which JSON does not allow; some editors add one")
	case bytes.HasPrefix(r.data, []byte("\xFF\xFE")), bytes.HasPrefix(r.data, []byte("\xFE\xFF")):
		r.stop("the record is in UTF-16, not UTF-8; some editors and shells save text that way")
	default:
		r.unexpected("the '{' that a record starts with")
	}
}

// identify applies A2 and A3.
func (r *record) identify() (info Info, row versions.Row) {
	if r.failed(ruleJSON) {
		return info, row
	}
	info.Kind = Graph
	if r.root[rootClasses].present() {
		info.Kind = Diff
	}
	if info.Version, row = r.version(info.Kind); info.Version != 0 {
		info.Algorithm = r.algorithm(info, row)
	}
	return info, row
}

// version returns the record's version and its row of H1, or 0.
func (r *record) version(kind Kind) (int, versions.Row) {
	member := r.root[rootVersion]
	newest := 0
	for _, row := range versions.Rows {
		newest = row.Graph
		if kind == Diff {
			newest = row.Record
		}
		if string(member.value) == strconv.Itoa(newest) {
			return newest, row
		}
	}
	known := fmt.Sprintf("%ss of versions 1 to %d", kind.noun(), newest)
	var message string
	switch value := member.value; {
	case !member.present():
		message = `there is no "schema_version" member, which every diff record and graph envelope has`
	case len(bytes.TrimLeft(value, "0123456789")) == 0 && value[0] != '0':
		message = fmt.Sprintf("version %s is newer than this tool, which reads %s; a later release may read it", excerpt(value), known)
	default:
		message = fmt.Sprintf("schema_version is %s, but must be a plain integer above 0: this tool reads %s", describe(value), known)
	}
	r.note(ruleVersion, member.valueOffset, message)
	return 0, versions.Row{}
}

// algorithm returns the digest that the record is hashed with, or "".
func (r *record) algorithm(info Info, row versions.Row) string {
	member := r.root[rootAlgorithm]
	switch {
	case !row.NamesAlgorithm && !member.present():
		return versions.DefaultAlgorithm
	case !row.NamesAlgorithm:
		r.note(ruleAlgorithm, member.offset, fmt.Sprintf(`a version %d %s must not have an "algorithm" member: it is always hashed with %s`,
			info.Version, info.Kind.noun(), versions.DefaultAlgorithm))
		return ""
	case !member.present():
		r.note(ruleAlgorithm, 0, fmt.Sprintf(`a version %d %s must name its hash in an "algorithm" member`, info.Version, info.Kind.noun()))
		return ""
	}
	if value := member.value; value[0] == '"' {
		if i := slices.IndexFunc(versions.Algorithms, text(value[1:len(value)-1]).is); i >= 0 {
			return versions.Algorithms[i]
		}
	}
	r.note(ruleAlgorithm, member.valueOffset, fmt.Sprintf("the hash algorithm is %s, not %s", describe(member.value), either(versions.Algorithms)))
	return ""
}

// describe shows a JSON value in a message.
func describe(value []byte) string {
	switch value[0] {
	case '"':
		return "the string " + text(value[1:len(value)-1]).quote()
	case '{', '[':
		return typeName(value[0])
	}
	return excerpt(value)
}

// requireRoot applies A6 to the record's own members: besides schema_version
// and algorithm, which A2 and A3 have judged, it has exactly those wanted.
func (r *record) requireRoot(what string, wanted ...int) {
	extra := func(m rootMember) {
		if m.present() {
			r.note(ruleShape, m.offset, extraMember(m.name, what))
		}
	}
	extra(r.unknown)
	var missing []string
	for which := rootNodes; which < len(r.root); which++ {
		if !slices.Contains(wanted, which) {
			extra(r.root[which])
		} else if !r.root[which].present() {
			missing = append(missing, strconv.Quote(rootNames[which]))
		}
	}
	if missing != nil && !r.failed(ruleShape) {
		r.note(ruleShape, 0, fmt.Sprintf("%s must have %s", what, strings.Join(missing, " and ")))
	}
}
