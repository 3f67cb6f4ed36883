package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A platform is an operating system and an architecture, by Go's names.
type platform struct{ os, arch string }

var allPlatforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func parsePlatforms(names []string) ([]platform, error) {
	if len(names) == 0 {
		return allPlatforms, nil
	}
	var platforms []platform
	for _, name := range names {
		system, arch, _ := strings.Cut(name, "/")
		p := platform{system, arch}
		if !slices.Contains(allPlatforms, p) {
			return nil, fmt.Errorf("unknown platform %q: choose from %v", name, allPlatforms)
		}
		if !slices.Contains(platforms, p) {
			platforms = append(platforms, p)
		}
	}
	return platforms, nil
}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) isWindows() bool { return p.os == "windows" }

func (p platform) binary() string {
	if p.isWindows() {
		return "runswhen.exe"
	}
	return "runswhen"
}

// nodeOS is the value of process.platform.
func (p platform) nodeOS() string {
	if p.isWindows() {
		return "win32"
	}
	return p.os
}

// nodeCPU is the value of process.arch.
func (p platform) nodeCPU() string {
	if p.arch == "amd64" {
		return "x64"
	}
	return p.arch
}

// target is the platform's name in both VS Code and npm.
func (p platform) target() string { return p.nodeOS() + "-" + p.nodeCPU() }

func (p platform) npmName() string { return "@runswhen/" + p.target() }

func (p platform) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	return cmd
}
