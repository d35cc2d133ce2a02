package shrink

import (
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/needs"
)

// These have moved, and stay until the fuzzer follows.
var (
	Askable     = needs.Askable
	IsFixedWord = classify.IsFixedWord
)
