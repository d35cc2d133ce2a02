// Package mutant is the switch in a build that holds every mutant. Only the
// temporary copies of the sources call it, from one goroutine at a time.
package mutant

import (
	"os"
	"strconv"
)

// Variable names the environment variable that chooses a mutant before any
// package is initialized.
const Variable = "CONFORM_MUTANT"

// Runaway is what a mutant panics with once it has used up its steps.
const Runaway = "the mutant ran away"

// MaxSteps is how many calls and turns of loops a mutant has for one request.
// Unlike a timeout, it gives the same verdict on a busy machine.
const MaxSteps = 20_000_000

var (
	// Active is the number of the mutant that runs, or 0 for none.
	Active, _ = strconv.Atoi(os.Getenv(Variable))
	// Steps counts towards MaxSteps.
	Steps int
	// Entered says, by their numbers, which functions have been called.
	Entered [4096]bool
)

// Enter starts every function, and returns the mutant to run.
func Enter(function int) int {
	Entered[function] = true
	Step()
	return Active
}

// Step starts every turn of a loop that might not end.
func Step() {
	if Steps++; Steps > MaxSteps && Active != 0 {
		panic(Runaway)
	}
}
