//go:build unix

package record

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// terminalGroup gives the process group that this process's terminal sends its keys to, if it has a terminal.
func terminalGroup() (group int, ok bool) {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return 0, false
	}
	defer func() { _ = terminal.Close() }()
	group, err = unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return group, err == nil
}

// prepare gives the command a process group of its own, unless it must share ours to read the terminal and obey Ctrl-Z.
func (p *process) prepare() {
	_, hasTerminal := terminalGroup()
	p.hasOwnGroup = p.isUnattended || !hasTerminal
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: p.hasOwnGroup}
}

// pass sends on a signal that this process got, unless the terminal has sent it to the command too.
func (p *process) pass(signal os.Signal) {
	number, _ := signal.(syscall.Signal)
	group, _ := terminalGroup()
	switch isKey := number == syscall.SIGINT || number == syscall.SIGQUIT; {
	case isKey && p.hasOwnGroup || p.isUnattended:
		p.send(number, nil)
	case !isKey || group != syscall.Getpgrp():
		_ = p.cmd.Process.Signal(signal)
	}
}

func (p *process) terminate(pids []int) { p.send(syscall.SIGTERM, pids) }
func (p *process) kill(pids []int)      { p.send(syscall.SIGKILL, pids) }

// sweep ends the descendants that have outlived the command, after a chance to end by themselves.
func (p *process) sweep(pids []int) {
	if p.isUnattended {
		p.terminate(pids)
	}
	for deadline := time.Now().Add(grace / 2); p.send(0, pids) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	p.kill(pids)
}

// send signals the command and its descendants, and says whether any is left.
func (p *process) send(signal syscall.Signal, pids []int) (reached bool) {
	if p.hasOwnGroup {
		return syscall.Kill(-p.cmd.Process.Pid, signal) == nil
	}
	reached = p.cmd.Process.Signal(signal) == nil
	for _, pid := range pids {
		// An ID that has since gone to a stranger is in another group.
		if group, err := syscall.Getpgid(pid); err == nil && group == syscall.Getpgrp() && pid != p.cmd.Process.Pid {
			reached = syscall.Kill(pid, signal) == nil || reached
		}
	}
	return reached
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Passed lists the signals for Options.Signals.
var Passed = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}

// asksToEnd is false of the signals that programs use for other things, such as writing a heap snapshot.
func asksToEnd(signal os.Signal) bool {
	return signal != syscall.SIGUSR1 && signal != syscall.SIGUSR2 && signal != syscall.SIGHUP
}
