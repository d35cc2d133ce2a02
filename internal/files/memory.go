package files

import "github.com/conform/conform/internal/budget"

// MemoryError is the old name of [budget.Error].
type MemoryError = budget.Error

// Afford is the old name of [budget.Check].
func Afford(name string, need int64) error { return budget.Check(name, need) }

type memory struct{}

// Memory.Usable is the old name of [budget.Bytes].
var Memory memory

func (memory) Usable() int64 { return budget.Bytes() }
