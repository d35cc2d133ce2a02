package conformtest_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/conform/conform/conformtest"
	"github.com/conform/conform/reference/canonical"
)

// t stands for the argument of the test function that holds each example.
var t *testing.T

func ExampleRunCommand() {
	conformtest.RunCommand(t, conformtest.Options{
		Profiles:      []string{"writer-v3", "verifier"},
		KnownFailures: "testdata/known-failures.txt",
		Timeout:       30 * time.Second,
	}, "python3", "adapter.py")
}

func ExampleRunFunc() {
	conformtest.RunFunc(t, conformtest.Options{Profiles: []string{"encoder"}}, answer)
}

// The example's adapter is a whole one.
func TestExampleAdapter(t *testing.T) {
	conformtest.RunFunc(t, conformtest.Options{Profiles: []string{"encoder"}, Suite: 1}, answer)
}

// answer is an adapter that claims encode_value alone.
func answer(text []byte) []byte {
	var request struct {
		ID    int
		Op    string
		Value json.RawMessage
	}
	reply := map[string]any{}
	if err := json.Unmarshal(text, &request); err != nil {
		reply["error"] = err.Error()
	} else if request.Op == "describe" {
		reply = map[string]any{"name": "example", "version": "1.0.0",
			"ops": []string{"encode_value"}, "schema_versions": []int{}, "features": []string{}}
	} else if value, err := conformtest.Untag(request.Value); err != nil {
		reply["error"] = err.Error()
	} else if bytes, err := canonical.Encode(value); err != nil {
		reply["refusal"] = map[string]any{"code": "uncanonical.label_value"}
	} else {
		reply["bytes"] = string(bytes)
	}
	reply["id"] = request.ID
	text, _ = json.Marshal(reply)
	return text
}
