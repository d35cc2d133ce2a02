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
		Require:       []string{"diff", "verify", "v3"},
		KnownFailures: "testdata/known-failures.txt",
		Timeout:       30 * time.Second,
	}, "python3", "adapter.py")
}

func ExampleRunFunc() {
	conformtest.RunFunc(t, conformtest.Options{Require: []string{"encode_value"}}, answer)
}

// The example's adapter is a whole one.
func TestExampleAdapter(t *testing.T) {
	conformtest.RunFunc(t, conformtest.Options{Require: []string{"encode_value"}}, answer)
}

// answer is an adapter that claims encode_value alone.
func answer(text []byte) []byte {
	var request struct {
		ID    int
		Op    string
		Value any
	}
	reply := map[string]any{}
	if err := json.Unmarshal(text, &request); err != nil {
		reply["error"] = err.Error()
	} else if request.Op == "describe" {
		reply = map[string]any{"name": "example", "version": "1.0.0",
			"ops": []string{"encode_value"}, "schema_versions": []int{}, "features": []string{}}
	} else if bytes, err := canonical.Encode(untag(request.Value)); err != nil {
		reply["refusal"] = map[string]any{"code": "uncanonical.label_value"}
	} else {
		reply["bytes"] = string(bytes)
	}
	reply["id"] = request.ID
	text, _ = json.Marshal(reply)
	return text
}

// untag builds a request's value. With no feature claimed, the only tag is $int.
func untag(v any) any {
	switch v := v.(type) {
	case float64:
		return int64(v)
	case []any:
		for i := range v {
			v[i] = untag(v[i])
		}
	case map[string]any:
		if digits, ok := v["$int"].(string); ok && len(v) == 1 {
			return json.Number(digits)
		}
		for key := range v {
			v[key] = untag(v[key])
		}
	}
	return v
}
