package main

import (
	"fmt"
	"math"
	"os"
	"syscall"

	"github.com/conform/conform/internal/budget"
)

// resourceLimits returns what is left of the rlimits on memory. They count
// address space, of which the Go runtime takes much before any work is done.
func resourceLimits() (limits []budget.Limit) {
	var addressPages, dataPages, other int64
	statm, _ := os.ReadFile("/proc/self/statm") // without /proc, nothing counts as taken
	fmt.Sscan(string(statm), &addressPages, &other, &other, &other, &other, &dataPages)
	for _, r := range []struct {
		resource int
		pages    int64
		source   string
	}{
		{syscall.RLIMIT_DATA, dataPages, "what is left of the rlimit on data, ulimit -d"},
		{syscall.RLIMIT_AS, addressPages, "what is left of the rlimit on address space, ulimit -v"},
	} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(r.resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			limits = append(limits, budget.Limit{Bytes: max(0, int64(limit.Cur)-r.pages*int64(os.Getpagesize())), Source: r.source})
		}
	}
	return limits
}
