// Package need gets a test what it needs from outside. Where a program or a package is missing, the test is skipped,
// except in CI, which must never pass by running nothing.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var node = sync.OnceValue(func() string {
	path, _ := exec.LookPath("node")
	if version, err := exec.Command(path, "--version").Output(); err != nil || !strings.HasPrefix(string(version), "v24.") {
		return ""
	}
	return path
})

// Node gives the path of Node 24, which is the judge.
func Node(t testing.TB) string {
	t.Helper()
	return present(t, node(), "Node 24 is not on PATH")
}

// Packages gives the folder in which testdata/hosts/node/packages/package.json is installed.
func Packages(t testing.TB) string {
	t.Helper()
	return Folder(t, "RUNSWHEN_TEST_PACKAGES")
}

// Folder gives the folder that an environment variable names. CI installs something there.
func Folder(t testing.TB, variable string) string {
	t.Helper()
	return present(t, os.Getenv(variable), variable+" is not set")
}

func present(t testing.TB, value, otherwise string) string {
	t.Helper()
	if value == "" && os.Getenv("CI") != "" {
		t.Fatal(otherwise)
	} else if value == "" {
		t.Skip(otherwise)
	}
	return value
}

// Files lists the cases that match a pattern, and fails anywhere if there are none.
func Files(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	return paths
}
