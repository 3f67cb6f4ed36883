package rules_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
)

// project is a set of files in memory, by path.
type project map[string]*ir.File

func (p project) Import(from *ir.File, specifier string) *ir.File {
	if !strings.HasPrefix(specifier, ".") {
		return nil
	}
	stem := strings.TrimSuffix(path.Join(path.Dir(from.Path), specifier), ".js")
	for _, extension := range []string{"", ".js", ".ts"} {
		if file := p[stem+extension]; file != nil {
			return file
		}
	}
	return nil
}

func (p project) add(t *testing.T, name, text string) {
	t.Helper()
	parsed, err := syntax.Parse(name, text)
	if err != nil {
		t.Fatal(err)
	}
	p[name] = ir.Lower(parsed)
}

func (p project) findings(name string) []rules.Finding {
	return rules.Check(flow.NewProgram(p, nil), p[name])
}

// A line wants a finding with `// want RULE`, or `// want RULE "part of the message"`.
var wantMarker = regexp.MustCompile(`// want ([a-z-]+)(?: "(.*)")?`)

// verify fails unless the findings of every file are just those that its markers want.
func (p project) verify(t *testing.T) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(p)) {
		file, findings := p[name], p.findings(name)
		for index, line := range strings.Split(file.Text, "\n") {
			want := wantMarker.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			at := slices.IndexFunc(findings, func(f rules.Finding) bool {
				return f.Rule == want[1] && file.Line(f.Span.Start) == index+1
			})
			if at < 0 {
				t.Errorf("%s:%d: no %s", name, index+1, want[1])
				continue
			}
			if !strings.Contains(findings[at].Message, want[2]) {
				t.Errorf("%s:%d: %q does not say %q", name, index+1, findings[at].Message, want[2])
			}
			findings = slices.Delete(findings, at, at+1)
		}
		for _, finding := range findings {
			t.Errorf("%s: unwanted %s: %s", file.Position(finding.Span.Start), finding.Rule, finding.Message)
		}
	}
}

func TestLabelledCases(t *testing.T) {
	cases, all := os.DirFS("../../testdata/lint"), project{}
	err := fs.WalkDir(cases, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !syntax.HoldsCode(name) {
			return err
		}
		text, err := fs.ReadFile(cases, name)
		all.add(t, name, string(text))
		return err
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("read %d cases: %v", len(all), err)
	}
	all.verify(t)
}

// Each archive in testdata holds small programs. A section NAME.fixed is what NAME becomes with its fixes applied.
func TestArchives(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			all := project{}
			for _, section := range archive.Files {
				if source, isFixed := strings.CutSuffix(section.Name, ".fixed"); isFixed {
					all.verifyFix(t, source, string(section.Data))
				} else {
					all.add(t, section.Name, string(section.Data))
				}
			}
			all.verify(t)
		})
	}
}

func (p project) verifyFix(t *testing.T, name, want string) {
	t.Helper()
	var edits []rules.Edit
	for _, finding := range p.findings(name) {
		if len(finding.Fixes) > 0 {
			edits = append(edits, finding.Fixes[0].Edits...)
		}
	}
	slices.SortStableFunc(edits, func(a, b rules.Edit) int { return int(a.Span.Start - b.Span.Start) })
	text := p[name].Text
	for _, edit := range slices.Backward(slices.Compact(edits)) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	if text = regexp.MustCompile(` *// want .*`).ReplaceAllString(text, ""); text != want {
		t.Errorf("%s is fixed as\n%s", name, text)
	}
	fixed := maps.Clone(p)
	fixed.add(t, name, text)
	for _, finding := range fixed.findings(name) {
		t.Errorf("%s still has %s once fixed", name, finding.Rule)
	}
}

// The first example on a rule's page is its fault, and the second is clean.
func TestPages(t *testing.T) {
	example := regexp.MustCompile("(?s)```js\n(.*?)```")
	for _, rule := range rules.All {
		examples := example.FindAllStringSubmatch(rule.Page, -1)
		if len(examples) < 2 {
			t.Errorf("%s has %d examples", rule.Name, len(examples))
			continue
		}
		page := project{}
		page.add(t, "avoid.js", examples[0][1])
		page.add(t, "prefer.js", examples[1][1])
		if found := page.findings("avoid.js"); len(found) != 1 || found[0].Rule != rule.Name {
			t.Errorf("%s: what to avoid gives %v", rule.Name, found)
		}
		if found := page.findings("prefer.js"); len(found) != 0 {
			t.Errorf("%s: what to prefer gives %v", rule.Name, found)
		}
	}
}
