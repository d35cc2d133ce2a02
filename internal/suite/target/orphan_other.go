//go:build unix && !linux

package target

import "syscall"

// dieWithUs can do nothing here. The process still sees its stdin end.
func dieWithUs(*syscall.SysProcAttr) {}
