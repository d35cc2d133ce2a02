package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
)

// requestMembers lists the members that each operation's request must have.
var requestMembers = map[string][]string{
	EncodeValue: {"value"},
	EncodeGraph: {"schema_version", "graph"},
	Diff:        {"schema_version", "declared", "observed", "options"},
	Verify:      {"bytes", "hash"},
	Compare:     {"baseline", "candidate", "arrays", "ignore"},
}

// CheckRequest reports whether r may be sent: any stock parser must read it alike.
func CheckRequest(r Request) error {
	members, known := requestMembers[r.Text("op")]
	if !known {
		return fmt.Errorf("its op is none of %v", Everything.Ops)
	}
	if _, has := r.Lookup("id"); has {
		return errors.New("the runner adds the id")
	}
	for _, name := range members {
		if _, has := r.Lookup(name); !has {
			return fmt.Errorf("it lacks %q", name)
		}
	}
	if version, _ := r.Int("schema_version"); members[0] == "schema_version" && !slices.Contains(Everything.Versions, version) {
		return fmt.Errorf("its schema_version is none of %v", Everything.Versions)
	}
	var err error
	jsontree.Walk(r, func(v any) {
		if number, ok := v.(json.Number); ok && !IsPlainInteger(string(number)) {
			err = fmt.Errorf("the number %.40s must travel as an $int or $float tag", number)
		}
	})
	return err
}

// IsPlainInteger reports whether a number can travel without a tag.
func IsPlainInteger(number string) bool {
	const largest = 1<<53 - 1
	n, err := json.Number(number).Int64()
	return err == nil && -largest <= n && n <= largest && number != "-0"
}
