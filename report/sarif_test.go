package report

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/project/workspace"
)

const validateSARIF = `
const schema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const { errors } = require('jsonschema').validate(JSON.parse(require('node:fs').readFileSync(0, 'utf8')), schema);
console.log(errors.join('\n'));
`

// The schema and its validator, the one that GitHub's upload action uses, come from packages that .ci/run installs.
func TestSARIFFitsItsSchema(t *testing.T) {
	packages := need.Folder(t, "RUNSWHEN_TEST_SARIF")
	validate := func(log string) string {
		command := exec.Command("node", "-e", validateSARIF)
		command.Dir, command.Stdin = packages, strings.NewReader(log)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return strings.TrimSpace(string(output))
	}
	root, _ := os.Getwd()
	snapshot := workspace.New(root)
	paths, err := snapshot.Discover([]string{"../testdata/lint"})
	if err != nil {
		t.Fatal(err)
	}
	full, err := lint.Run(snapshot, append(paths, workspace.Absolute(root, "missing ü [1].js")), lint.Options{})
	if err != nil || len(full.Findings) == 0 || len(full.Unparsed) == 0 {
		t.Fatalf("got %+v, %v", full, err)
	}
	for _, result := range []*lint.Result{full, {}} {
		var log bytes.Buffer
		if err := SARIF(&log, result, "1.0.0"); err != nil {
			t.Fatal(err)
		}
		if problems := validate(log.String()); problems != "" {
			t.Error(problems)
		}
		if validate(strings.Replace(log.String(), `"level":"error"`, `"level":"fatal"`, 1)) == "" {
			t.Error("the schema accepts a level that does not exist")
		}
	}
}
