package timing_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/flowtest"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
)

// A mark before a callback or an await says how it ran in a real run: /*^now*/ inside the call, /*^stack*/ after it
// but on the same stack, /*^later*/ from a queue, /*^both*/ or /*^never*/.
var mark = regexp.MustCompile(`/\*\^(\w+)\*/`)

// The answers that name one moment, with the mark that each must have.
var claims = map[string]string{"runs now": "now", "runs after sync code": "later", "never runs": "never"}

func TestNoLabelContradictsARealRun(t *testing.T) {
	paths := need.Files(t, "../../testdata/hover/*")
	marks, answered := 0, 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(path)
		project := flowtest.NewProject(t, fstest.MapFS{name: {Data: text}})
		file, host := project.File(name), syntax.Node
		if strings.HasPrefix(name, "dom-") {
			host = syntax.Browser
		}
		program, outline := flow.NewProgram(project, nil), order.NewOutline(file, project, order.Options{Host: host})
		for _, at := range mark.FindAllSubmatchIndex(text, -1) {
			marks++
			truth, label := string(text[at[2]:at[3]]), timing.At(program, file, int32(at[1]), host, outline)
			if label == nil || label.Answer == "unknown" {
				t.Logf("%s: no answer", file.Position(int32(at[1])))
				continue
			}
			answered++
			claim := claims[strings.TrimPrefix(label.Answer, "its callback ")]
			if claim != "" && claim != truth && !strings.Contains(label.Reason, "each call of") {
				t.Errorf("%s: it ran %q, but the label is %q", file.Position(int32(at[1])), truth, label.Text())
			}
		}
	}
	if marks == 0 || answered*100 < marks*95 {
		t.Errorf("%d of %d marks have an answer", answered, marks)
	}
}
