//go:build !linux

package files

// resourceLimits is empty where rlimits are absent, or do not bound the Go heap.
func resourceLimits() []MemoryLimit { return nil }
