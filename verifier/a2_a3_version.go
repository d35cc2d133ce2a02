package verifier

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/conform/conform/internal/versions"
)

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
