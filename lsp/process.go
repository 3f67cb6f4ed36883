package lsp

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// watchClient ends the server soon after the client's process, which may have crashed and left the pipes open in a child.
// A process that cannot be seen from the start, as from inside a container, is not watched.
func (s *server) watchClient(pid int) {
	if pid <= 0 || !isAlive(pid) {
		return
	}
	go func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for isAlive(pid) {
			select {
			case <-s.life.Done():
				return
			case <-ticker.C:
			}
		}
		s.end()
	}()
}

func isAlive(pid int) bool {
	// Windows fails to find a process that has gone. Other systems find any, and tell by the signal that does nothing.
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
