package randomjs

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed batch.cjs
var batchScript string

// RunInNode returns what each program prints in a real Node. It writes them to dir, and runs all in one process.
func RunInNode(node, dir string, programs []Program) ([]string, error) {
	names := make([]string, len(programs))
	for i, program := range programs {
		names[i] = program.Name(fmt.Sprint("program", i))
		if err := os.WriteFile(filepath.Join(dir, names[i]), []byte(program.Text), 0o600); err != nil {
			return nil, err
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "batch.cjs"), []byte(batchScript), 0o600); err != nil {
		return nil, err
	}
	var stderr strings.Builder
	command := exec.Command(node, append([]string{"batch.cjs"}, names...)...)
	command.Dir, command.Stderr = dir, &stderr
	stdout, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("node: %w\n%s", err, stderr.String())
	}
	var outputs []string
	return outputs, json.Unmarshal(stdout, &outputs)
}
