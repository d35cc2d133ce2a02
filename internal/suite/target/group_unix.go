//go:build unix

package target

import (
	"os/exec"
	"sync"
	"syscall"
)

// startGroup starts cmd in a process group of its own, and returns what kills the group.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithUs(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// Once only: when the group is empty, its number may go to a stranger.
	return sync.OnceFunc(func() {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		cmd.Process.Kill() // in case it has moved to another group
	}), nil
}
