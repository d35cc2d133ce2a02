package canonical_test

import (
	"errors"
	"fmt"

	"github.com/conform/conform/reference/canonical"
)

func ExampleEncode() {
	b, err := canonical.Encode(canonical.Object{"title": "cafe\u0301 <b>", "10": []int{2, 1}, "9": nil})
	fmt.Println(string(b), err)
	// Output: {"10":[2,1],"9":null,"title":"café <b>"} <nil>
}

func ExampleRefusal() {
	_, err := canonical.Encode(canonical.Object{"ratios": []any{1, 0.5}})
	var refusal *canonical.Refusal
	if errors.As(err, &refusal) {
		fmt.Println(refusal.Code, refusal.Pointer)
	}
	// Output: uncanonical.label_value /ratios/1
}
