package jsontree_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/jsontree"
)

func TestParseAroundDecodesOnlyTheWayToAName(t *testing.T) {
	got, err := jsontree.ParseAround([]byte(`{"a":["x",{"y":"x"}],"b":[[1],{"\u0078":[[[2]]]}]}`), []string{"x"})
	want := jsontree.Obj(
		"a", json.RawMessage(`["x",{"y":"x"}]`),
		"b", []any{json.RawMessage(`[1]`), jsontree.Obj("x", []any{[]any{json.RawMessage(`[2]`)}})})
	if diff := cmp.Diff(any(want), got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
