// Package budget holds the one limit on memory. Go cannot recover from running
// out of it, so code that is about to hold input asks here first, and input that
// would not fit is refused with a message.
package budget

import (
	"fmt"
	"math"
)

// A Limit is how much memory the process may use, and who says so.
type Limit struct {
	Bytes  int64
	Source string // for messages: where it comes from, and how to change it
}

// None is no limit, which holds until [Set] is called.
var None = Limit{Bytes: math.MaxInt64}

var limit = None

// Set sets the limit. Only a program does so, before its work begins: a library
// does not know what else its process needs.
func Set(l Limit) { limit = l }

// Bytes is how much a job's data may fill. The last eighth of the limit is for
// the program itself, and for garbage that has not been collected yet.
func Bytes() int64 { return limit.Bytes - limit.Bytes/8 }

// Check returns an [*Error] unless need bytes fit. Need is the peak of all work
// on the named input, the input included.
func Check(name string, need int64) error {
	if need > Bytes() {
		return &Error{name, need, limit}
	}
	return nil
}

// An Error reports input that would not fit.
type Error struct {
	Name  string // of the input
	Need  int64
	Limit Limit
}

func (e *Error) Error() string {
	const mib = 1 << 20
	return fmt.Sprintf("%s: too large: it needs at least %d MiB of memory, and the limit is %d MiB (%s)",
		e.Name, (e.Need+e.Need/7+mib-1)/mib, e.Limit.Bytes/mib, e.Limit.Source)
}
