package verifier_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/conform/conform/verifier"
)

func ExampleVerify() {
	record := []byte(`{"schema_version":3,"algorithm":"sha256","nodes":[],"edges":[]}`)
	info, err := verifier.Verify(record, "cf8e0e1de976a528917c6a2691b2a80f3f96791972340a08d4fabe7953b7cd51")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(info.Kind, info.Version, info.Algorithm)
	// Output: graph 3 sha256
}

func ExampleCheck() {
	_, err := verifier.Check([]byte(`{"schema_version":5,"algorithm":"sha256","nodes":[],"edges":[]}`))
	fmt.Println(err)
	// Output: version (A2) at byte 18, "/schema_version": version 5 is newer than this tool, which reads graph envelopes of versions 1 to 4; a later release may read it
}

func ExampleError() {
	_, err := verifier.Check([]byte(`{"schema_version":2,"nodes":[{"id":"a","kind":"agent","labels":{},"level":"server"}],"edges":[]}`))
	if refusal, ok := errors.AsType[*verifier.Error](err); ok {
		fmt.Println(refusal.Code, refusal.Rule, refusal.Offset, refusal.Pointer)
		fmt.Println(refusal.Message)
	}
	// Output:
	// vocabulary A7 46 /nodes/0/kind
	// version 2 has no node kind "agent", only server, tool, resource, prompt, process or module
}

func ExamplePublicKey_Check() {
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		return data
	}
	key, err := verifier.ParsePublicKey(read("testdata/ml-dsa-87.pem"))
	if err != nil {
		log.Fatal(err)
	}
	signature, err := verifier.ParseSignature(read("testdata/ml-dsa-87.sig"))
	if err != nil {
		log.Fatal(err)
	}
	switch err := key.Check(read("testdata/record.json"), signature); {
	case errors.Is(err, verifier.ErrUnknownForm):
		fmt.Println("no verdict:", err)
	case err != nil:
		fmt.Println("refused:", err)
	default:
		fmt.Println("signed with", key.Algorithm())
	}
	// Output: signed with ML-DSA-87
}
