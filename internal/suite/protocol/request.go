package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
)

// CheckRequest reports whether r may be sent: any stock parser must read it alike.
func CheckRequest(r Request) error {
	op := OpOf(r)
	if op.Name == "" {
		return fmt.Errorf("its op is none of %v", Everything.Ops)
	}
	if _, has := r.Lookup("id"); has {
		return errors.New("the runner adds the id")
	}
	for _, in := range op.Inputs {
		if _, has := r.Lookup(in.Member); !has {
			return fmt.Errorf("it lacks %q", in.Member)
		}
	}
	if version, _ := r.Int("schema_version"); op.Versioned() && !slices.Contains(Everything.Versions, version) {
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
