package main

import (
	"bytes"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strconv"
	"time"
)

// cost is the median wall time and CPU time of a command, and the most memory that it used.
type cost struct {
	time, cpu time.Duration
	memory    int64
}

func (c cost) cells(name string, more ...string) []string {
	return append([]string{name, wordTime(c.time), wordTime(c.cpu), wordBytes(c.memory)}, more...)
}

func wordTime(duration time.Duration) string {
	switch ms := float64(duration) / float64(time.Millisecond); {
	case ms >= 1000:
		return fmt.Sprintf("%.2f s", ms/1000)
	case ms >= 10:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.2f ms", ms)
	}
}

func wordBytes(size int64) string { return strconv.FormatInt(size>>20, 10) + " MB" }

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.1fx", float64(a)/float64(b)) }

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// measure runs a command in the work folder. Status 1 is a linter's way to say that it found something.
func (b *bench) measure(runs int, command string, args ...string) cost {
	var result cost
	times, cpu := make([]time.Duration, runs), make([]time.Duration, runs)
	for i := range times {
		var stderr bytes.Buffer
		cmd := exec.Command(command, args...)
		cmd.Dir, cmd.Stderr = b.work, &stderr
		start := time.Now()
		err := cmd.Run()
		times[i] = time.Since(start)
		if err != nil && cmd.ProcessState.ExitCode() != 1 {
			log.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		cpu[i] = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		result.memory = max(result.memory, peakMemory(cmd.ProcessState))
	}
	result.time, result.cpu = median(times), median(cpu)
	return result
}
