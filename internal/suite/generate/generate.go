// Package generate holds the generated cases.
package generate

import (
	"fmt"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// Cases returns the generated cases, without expanding any.
func Cases() []suite.Case {
	return []suite.Case{recipe{
		name: "generated/inflation/value/strings", why: "Long strings take another path than short ones.", rules: "V3 V5",
		needs: protocol.Abilities{Ops: []string{protocol.EncodeValue}}, part: protocol.EncodeValue,
		probes: func(ask ask) {
			for _, n := range []int{33, 1025, 8193} {
				ask(fmt.Sprintf("a string past %d units", n), func() protocol.Request {
					return jsontree.Obj("op", protocol.EncodeValue, "value", jsontree.Obj("a", strings.Repeat("x", n)+"e\u0301\n"))
				})
			}
		},
	}.asCase()}
}
