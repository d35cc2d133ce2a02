package connectome

import (
	"fmt"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

var classNames = [classCount]string{"changed_sign", "declared_and_observed", "declared_never_observed", "observed_but_undeclared"}

// encode writes the record (D7). Its member names are fixed, so they stand
// here in V4's order rather than being sorted for every entry.
func (c *comparison) encode(algorithm Algorithm, window []byte) []byte {
	quoted := quoteAll(c.ids)
	b := append(make([]byte, 0, c.roomFor(quoted)+len(window)), '{')
	if c.NamesAlgorithm {
		b = fmt.Appendf(b, `"algorithm":"%s",`, algorithm)
	}
	b = append(b, `"classes":{`...)
	for class, links := range c.classes {
		b = fmt.Appendf(comma(b, class), `"%s":[`, classNames[class])
		for i, l := range links {
			b = append(comma(b, i), '{')
			if class == changedSign {
				b = appendWord(b, `"declared_sign":`, c.Signs[l.sign])
			}
			b = append(append(b, `"from":`...), quoted.of(l.from)...)
			b = appendWord(b, `,"kind":`, versions.EdgeKinds[l.kind])
			if class == changedSign {
				b = appendWord(b, `"observed_sign":`, c.Signs[c.observedSigns[i]])
			}
			b = append(append(b, `"to":`...), quoted.of(l.to)...)
			b = append(b, '}')
		}
		b = append(b, ']')
	}
	b = append(b, `},"coverage":`...)
	b, _ = canonical.Append(b, c.counts()) // integers always have bytes
	return fmt.Appendf(b, `,"schema_version":%d,"window":%s}`, c.Record, window)
}

// appendWord appends a member whose value needs no escape, and a comma.
func appendWord(b []byte, name, word string) []byte {
	b = append(append(b, name...), '"')
	return append(append(b, word...), '"', ',')
}

func (c *comparison) counts() map[string]int {
	counts := map[string]int{
		"declared_and_observed":      c.coverage.DeclaredAndObserved,
		"declared_edges":             c.coverage.DeclaredEdges,
		"declared_endpoint_covered":  c.coverage.DeclaredEndpointCovered,
		"declared_nodes":             c.coverage.DeclaredNodes,
		"nodes_in_both":              c.coverage.NodesInBoth,
		"observed_edges":             c.coverage.ObservedEdges,
		"observed_endpoint_declared": c.coverage.ObservedEndpointDeclared,
		"observed_nodes":             c.coverage.ObservedNodes,
	}
	if c.SignCounts {
		counts["declared_sign_only"] = c.coverage.DeclaredSignOnly
		counts["observed_sign_only"] = c.coverage.ObservedSignOnly
	}
	return counts
}

// roomFor returns enough room for all but the window, so that a large record is never copied.
func (c *comparison) roomFor(quoted quotedIDs) int {
	room := 1024 + len(c.observedSigns)*len(`"declared_sign":"ungoverned","observed_sign":"allow",`)
	for _, links := range c.classes {
		for _, l := range links {
			room += len(`{"from":,"kind":"supervise","to":},`) + len(quoted.of(l.from)) + len(quoted.of(l.to))
		}
	}
	return room
}
