package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/runswhen/runswhen/runtime"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func TestMain(m *testing.M) {
	runtime.ServeChild()
	testscript.Main(m, map[string]func(){"runswhen": main})
}

// TestScripts runs the command as users do. Each file in testdata is a script, followed by the files that it needs.
// Besides the commands of testscript, it has:
//
//	examples                  copy the repository's examples here
//	status N COMMAND...       run a command that must exit with status N
//	json PATH VALUE           the JSON on stdout has VALUE at PATH, such as findings.0.line; # is a list's length
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs(filepath.Join("..", "..", "examples"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(condition string) (bool, error) {
			if condition != "root" {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"examples": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(examples)))
			},
			"status": expectStatus,
			"json":   expectJSON,
		},
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the status is %d", status)
	}
}

func expectJSON(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[0], ".") {
		switch container := value.(type) {
		case map[string]any:
			value = container[key]
		case []any:
			if index, err := strconv.Atoi(key); err == nil && index < len(container) {
				value = container[index]
			} else if key == "#" {
				value = len(container)
			} else {
				ts.Fatalf("the list has no entry %s", key)
			}
		default:
			ts.Fatalf("%v has no member %s", value, key)
		}
	}
	if fmt.Sprint(value) != args[1] {
		ts.Fatalf("the value is %v", value)
	}
}
