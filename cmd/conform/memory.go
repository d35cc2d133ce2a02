package main

import (
	"errors"
	"math"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
)

// addMemoryFlag gives every command a memory limit: the system's, or that of --max-memory.
func addMemoryFlag(root *cobra.Command) {
	var given int64
	root.PersistentFlags().Var(&checked{"SIZE", "", func(s string) (err error) {
		given, err = parseSize(s)
		return err
	}}, "max-memory", "refuse input that needs more memory than `SIZE`, such as 2GiB (default: what the system allows)")
	root.PersistentPreRun = func(*cobra.Command, []string) {
		files.Memory = files.MemoryLimit{Bytes: given, Source: "as given"}
		if given == 0 {
			files.Memory = files.SystemMemoryLimit()
		}
		collectBelow(files.Memory.Usable())
	}
}

// collectBelow makes the collector work as hard as it must to keep the process below a size.
func collectBelow(size int64) {
	// Below this it would do nothing but collect.
	const least = 64 << 20
	debug.SetMemoryLimit(min(max(size, least), debug.SetMemoryLimit(-1)))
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

// heapFloor counts as live, though its pages are never touched. Without it, small
// jobs keep the heap so small that the collector stops them every few milliseconds.
const heapFloor = 16 << 20

// higherFloor adds to heapFloor where memory is plenty. It is for the commands that
// pass the suite's large requests, which are garbage as soon as they are answered.
func higherFloor() []byte {
	if files.Memory.Bytes < 1<<30 {
		return nil
	}
	return make([]byte, 2*heapFloor)
}
