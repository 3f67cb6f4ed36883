package record

import (
	"os"
	"os/exec"
	"strconv"
)

func (p *process) prepare() {}

// pass has nothing to do, because the console sends Ctrl-C to all its processes.
func (p *process) pass(os.Signal) {}

// terminate is kill, because Windows has no way to ask a console program to end.
func (p *process) terminate(pids []int) { p.kill(pids) }

func (p *process) kill([]int) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.cmd.Process.Pid)).Run()
}

// sweep has nothing to do, because Node puts its children in a job that ends with it.
func (p *process) sweep([]int) {}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// Passed lists the signals for Options.Signals.
var Passed = []os.Signal{os.Interrupt}

func asksToEnd(os.Signal) bool { return true }
