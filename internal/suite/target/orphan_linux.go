package target

import "syscall"

// dieWithUs has the process killed even if we are killed outright.
func dieWithUs(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
