package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/budget"
)

// addMemoryFlag gives every command a memory limit: the system's, or that of --max-memory.
func addMemoryFlag(root *cobra.Command) {
	var given int64
	root.PersistentFlags().Var(&checked{"SIZE", "", func(s string) (err error) {
		given, err = parseSize(s)
		return err
	}}, "max-memory", "refuse input that needs more memory than `SIZE`, such as 2GiB (default: what the system allows)")
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		limit := budget.Limit{Bytes: given, Source: "as given"}
		if given == 0 {
			limit = systemLimit()
		}
		limit.Source += "; set another with --max-memory"
		budget.Set(limit)
		tuneCollector(cmd.Name())
	}
}

// systemLimit returns the least of the limits that the system sets for this process.
func systemLimit() budget.Limit {
	limits := append(resourceLimits(), budget.None)
	if n, err := memlimit.FromCgroup(); err == nil {
		limits = append(limits, budget.Limit{Bytes: int64(min(n, math.MaxInt64)), Source: "the cgroup's limit"})
	}
	if n, err := memlimit.FromSystem(); err == nil {
		limits = append(limits, budget.Limit{Bytes: int64(n), Source: "the machine's memory"})
	}
	return slices.MinFunc(limits, func(a, b budget.Limit) int { return cmp.Compare(a.Bytes, b.Bytes) })
}

// garbagePercent is how much garbage a command may keep, beside 100 bytes in use.
// Most commands keep 50: what they hold is their input, which 100 would double.
var garbagePercent = map[string]int{
	"serve":  30,  // a dense request is large, and the machine is shared with the runner
	"run":    150, // a request is garbage as soon as it is answered
	"fuzz":   150,
	"diff":   100, // most of a graph stays in use, so collecting early only takes time
	"encode": 100,
}

// ballast counts as in use, though its pages are never touched. Without it, small
// jobs keep the heap so small that the collector stops them every few milliseconds.
//
//lint:ignore U1000 only the collector looks at it
var ballast []byte

// tuneCollector is the one place that sets how the garbage collector works.
func tuneCollector(command string) {
	// Below this the collector would do nothing but collect.
	const leastLimit = 64 << 20
	debug.SetMemoryLimit(min(max(budget.Bytes(), leastLimit), debug.SetMemoryLimit(-1)))
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(cmp.Or(garbagePercent[command], 50))
	}
	ballast = make([]byte, min(32<<20, budget.Bytes()/16))
}

// tuneCollectorForInput is for diff and encode, once they have read size bytes.
// Dense input keeps up to 20 bytes alive for each of its own, which garbage would double.
func tuneCollectorForInput(size int64) {
	debug.SetMemoryLimit(min(int64(len(ballast))+16<<20+24*size, debug.SetMemoryLimit(-1)))
}

var sizePattern = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?) ?(?:([KMGT])(I?)(B?)|B?)$`)

// parseSize reads bytes, or a number of KiB, MiB, GiB or TiB. As for coreutils, G is GiB, and GB is 10^9 bytes.
func parseSize(s string) (int64, error) {
	if m := sizePattern.FindStringSubmatch(strings.ToUpper(s)); m != nil {
		size, _ := strconv.ParseFloat(m[1], 64)
		base := 1024.0
		if m[3] == "" && m[4] == "B" {
			base = 1000
		}
		if m[2] != "" {
			size *= math.Pow(base, float64(strings.Index("KMGT", m[2])+1))
		}
		if 1 <= size && size < math.MaxInt64 {
			return int64(size), nil
		}
	}
	return 0, errors.New("use a size above zero, such as 2GiB, 512MiB or a number of bytes")
}
