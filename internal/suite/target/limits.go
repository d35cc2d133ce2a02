package target

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/verifier"
)

// checkSize skips a request whose message would be past the target's max_request_bytes.
func checkSize(claims protocol.Claims, id int, request protocol.Request) error {
	if limit := claims.MaxRequestBytes; limit > 0 && len(protocol.Message(jsontree.Int(id), request)) > limit {
		reason := fmt.Sprintf("the request is larger than the target's max_request_bytes of %d", limit)
		return &Error{Message: reason, kind: errors.Join(ErrTooLarge, suite.Skip(reason))}
	}
	return nil
}

// checkDigest skips a request for one of H2's digests that the target does not
// claim. Any other name is still sent, since it must be refused.
func checkDigest(claims protocol.Claims, request protocol.Request) error {
	if len(claims.Digests()) == len(versions.Algorithms) {
		return nil // and no record needs to be read
	}
	if name := digestOf(request); slices.Contains(versions.Algorithms, name) && !claims.HasAlgorithm(name) {
		return suite.Skip("not claimed: " + name)
	}
	return nil
}

// digestOf returns the digest that a request asks for, or "" if it needs none.
func digestOf(request protocol.Request) string {
	switch op := protocol.OpOf(request); {
	case op.Versioned():
		return cmp.Or(request.Text("algorithm"), versions.DefaultAlgorithm)
	case op.Takes(protocol.RecordInput):
		return heldInfo(request).Algorithm
	}
	return ""
}

// heldInfo returns what the record in a verify request says it is, as far as A1 to A3 hold.
func heldInfo(request protocol.Request) verifier.Info {
	held, _ := protocol.ReadBytes(request.Get("bytes"))
	info, _ := verifier.Check([]byte(held))
	return info
}
