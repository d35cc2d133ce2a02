package conformtest_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/conform/conform/conformtest"
	"github.com/conform/conform/reference/canonical"
)

func ExampleUntag() {
	var request struct{ Value json.RawMessage }
	text := `{"id":1,"op":"encode_value","value":{"n":{"$int":"18446744073709551617"},"mode":{"$atom":"read_only"}}}`
	if err := json.Unmarshal([]byte(text), &request); err != nil {
		log.Fatal(err)
	}
	value, err := conformtest.Untag(request.Value)
	if err != nil {
		log.Fatal(err)
	}
	b, err := canonical.Encode(value)
	fmt.Println(string(b), err)

	_, err = conformtest.Untag([]byte(`{"$int":"one"}`))
	fmt.Println(err)
	// Output:
	// {"mode":"read_only","n":18446744073709551617} <nil>
	// malformed $int tag: "one"
}
