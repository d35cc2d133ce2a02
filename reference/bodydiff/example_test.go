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
