package bodydiff_test

import (
	"fmt"
	"log"

	"github.com/conform/conform/reference/bodydiff"
)

// A service echoes its request as a string. The order in it does not count,
// and a changed amount is found at its inner path.
func ExampleCompare() {
	baseline := `{"request": "{\"via\":\"gateway\",\"body\":\"amount=6000&currency=USD\"}"}`
	candidate := `{"request": "{\"body\":\"currency=USD&amount=6001\",\"via\":\"gateway\"}"}`

	result, err := bodydiff.Compare([]byte(baseline), []byte(candidate), bodydiff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range result.Differences {
		fmt.Println(d.Path, d.Baseline, d.Candidate)
		fmt.Printf("%+v\n", d.Entered)
	}
	// Output:
	// $.request.body.amount "6000" "6001"
	// [{Path:$.request Form:false} {Path:$.request.body Form:true}]
}

func ExampleOptions() {
	baseline := []byte(`{"tags": ["a", "b"], "time": 1}`)
	candidate := []byte(`{"tags": ["b", "a"], "time": 2}`)

	for _, engine := range []bodydiff.Engine{bodydiff.Unordered, bodydiff.Ordered} {
		result, err := bodydiff.Compare(baseline, candidate, bodydiff.Options{Arrays: engine, Ignore: []string{"$.time"}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("differences", result.Paths(), "absorbed", result.Absorbed)
	}
	// Output:
	// differences [] absorbed [$.tags]
	// differences [$.tags[0] $.tags[1]] absorbed []
}

// Each attempt has a new id, and they come in another order. With the ids
// hidden, the attempts that agree cancel, and the real change is left.
func ExampleMask() {
	mask, err := bodydiff.ParseMask("$.attempts[*].id")
	if err != nil {
		log.Fatal(err)
	}
	reader := bodydiff.Reader{Masks: []bodydiff.Mask{mask}}
	baseline, err := reader.Read([]byte(`{"attempts": [{"id": 1, "fee": 10}, {"id": 2, "fee": 20}]}`))
	if err != nil {
		log.Fatal(err)
	}
	candidate, err := reader.Read([]byte(`{"attempts": [{"id": 3, "fee": 25}, {"id": 4, "fee": 10}]}`))
	if err != nil {
		log.Fatal(err)
	}
	err = bodydiff.Walk(baseline, candidate, bodydiff.Options{}, func(f bodydiff.Finding) {
		if !f.Absorbed {
			fmt.Println(f.Path, f.Baseline, f.Candidate)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("hidden", baseline.Hidden(), candidate.Hidden())
	// Output:
	// $.attempts[1].fee 20 25
	// hidden [2] [2]
}
