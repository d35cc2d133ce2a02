package files

import (
	"fmt"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// A MemoryLimit is how much memory the process may use, and who says so.
type MemoryLimit struct {
	Bytes  int64
	Source string // for messages, such as "the cgroup's limit"
}

// NoMemoryLimit affords everything.
var NoMemoryLimit = MemoryLimit{Bytes: math.MaxInt64}

// Memory is the limit that Afford applies. Only a command sets it, before its
// work begins: a library does not know what else its process needs.
var Memory = NoMemoryLimit

// SystemMemoryLimit returns the least of the limits that the system sets for this process.
func SystemMemoryLimit() MemoryLimit {
	limits := resourceLimits()
	if n, err := memlimit.FromCgroup(); err == nil {
		limits = append(limits, MemoryLimit{int64(min(n, math.MaxInt64)), "the cgroup's limit"})
	}
	if n, err := memlimit.FromSystem(); err == nil {
		limits = append(limits, MemoryLimit{int64(n), "the machine's memory"})
	}
	least := NoMemoryLimit
	for _, limit := range limits {
		if limit.Bytes < least.Bytes {
			least = limit
		}
	}
	return least
}

// Usable is the part of the limit that a job's data may fill. The last eighth is
// for the program itself, and for garbage that has not been collected yet.
func (l MemoryLimit) Usable() int64 { return l.Bytes - l.Bytes/8 }

// A MemoryError reports a job that would not fit the memory limit.
type MemoryError struct {
	Name  string // of the input
	Need  int64
	Limit MemoryLimit
}

func (e *MemoryError) Error() string {
	const mib = 1 << 20
	return fmt.Sprintf("%s: too large: it needs at least %d MiB of memory, and the limit is %d MiB (%s; set another with --max-memory)",
		e.Name, (e.Need+e.Need/7+mib-1)/mib, e.Limit.Bytes/mib, e.Limit.Source)
}

// Afford refuses, with a *MemoryError, a job on the named input whose data
// would take need bytes at its peak, the input included. Go cannot recover
// from running out of memory, so a job must ask before it starts.
func Afford(name string, need int64) error {
	if need > Memory.Usable() {
		return &MemoryError{name, need, Memory}
	}
	return nil
}
