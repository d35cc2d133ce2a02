//go:build !linux

package main

import "github.com/conform/conform/internal/budget"

// resourceLimits is empty where rlimits are absent, or do not bound the Go heap.
func resourceLimits() []budget.Limit { return nil }
