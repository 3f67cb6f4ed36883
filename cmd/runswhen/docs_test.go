package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/runswhen/runswhen/internal/need"
)

const root = "../.."

var (
	codeBlock     = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	shownCommand  = regexp.MustCompile(`(?m)^(?:runswhen|go run \./cmd/runswhen) (.*?)(?: +> .*| +# .*)?$`)
	markdownLink  = regexp.MustCompile(`(?:\]\(|src="|srcset=")([^)":#]*)(?:#([^)]*))?[)"]`)
	markdownTitle = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths := need.Files(t, filepath.Join(root, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return texts
}

// TestDocumentedCommands runs each runswhen command in the docs. One that is shown with its output must print just that.
func TestDocumentedCommands(t *testing.T) {
	scripts := t.TempDir()
	for path, text := range pages(t) {
		var commands, outputs strings.Builder
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			for _, command := range shownCommand.FindAllStringSubmatch(block[2], -1) {
				commands.WriteString("exec runswhen " + command[1] + "\n")
			}
			for _, session := range strings.Split(block[2], "$ runswhen ")[1:] {
				args, output, _ := strings.Cut(session, "\n")
				name, status := strings.Fields(args)[0]+".txt", "0"
				if strings.Contains(output, ": error ") {
					status = "1"
				}
				commands.WriteString("status " + status + " runswhen " + args + "\ncmp stdout " + name + "\n")
				outputs.WriteString("-- " + name + " --\n" + strings.TrimSpace(output) + "\n")
			}
		}
		if commands.Len() == 0 {
			continue
		}
		script := commands.String() + outputs.String()
		if err := os.WriteFile(filepath.Join(scripts, filepath.Base(path)+".txtar"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir:  scripts,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS(filepath.Join(root, "examples")))
		},
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	notInAnchor := regexp.MustCompile(`[^a-z0-9 _-]`)
	for path, text := range texts {
		for _, link := range markdownLink.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			found := err == nil && link[2] == ""
			for _, title := range markdownTitle.FindAllStringSubmatch(texts[target], -1) {
				found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == link[2]
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
