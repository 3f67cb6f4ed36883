package runtime

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/trace"
)

// fencedProject makes a project with secret.json beside it, and links to that from inside.
func fencedProject(t *testing.T) (root string) {
	t.Helper()
	outside := t.TempDir()
	root = filepath.Join(outside, "project")
	if err := os.Mkdir(root, 0o700); err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{"secret.json": `"hidden"`, "project-two.json": `"hidden"`, "project/data.json": `"inside"`} {
		if err := os.WriteFile(filepath.Join(outside, path), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"link.json": filepath.Join(outside, "secret.json"), "up": outside} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skipf("no symbolic links: %v", err)
		}
	}
	return root
}

func TestReadsOnlyInsideProject(t *testing.T) {
	root := fencedProject(t)
	readers := []string{
		`require(path)`,
		`(await import(path)).default`,
		`fs.readFileSync(path, 'utf8')`,
		`await fs.promises.readFile(path, 'utf8')`,
		`(fs.copyFileSync(path, 'copy'), fs.readFileSync('copy', 'utf8'))`,
	}
	for _, reader := range readers {
		result := mustRun(t, Request{Path: filepath.Join(root, "main.js"), Text: `const fs = require('fs');
			(async () => {
				for (const path of ['./data.json', '../secret.json', '../project-two.json', './link.json', './up/secret.json']) {
					try { console.log(` + reader + `) } catch { console.log('refused') }
				}
			})()`})
		if got := strings.ReplaceAll(written(result, trace.Stdout), `"`, ""); got != "inside\n"+strings.Repeat("refused\n", 4) {
			t.Errorf("%s printed\n%s", reader, got)
		}
	}
}

func TestPageReadsOnlyInsideProject(t *testing.T) {
	root := fencedProject(t)
	request := Request{Path: filepath.Join(root, "index.html"), Host: "browser"}
	for _, src := range []string{"data.json", "../secret.json", "link.json"} {
		request.Text += `<script src="` + src + `" onload="console.log('read')" onerror="console.log('refused')"></script>`
	}
	if got := written(mustRun(t, request), trace.Stdout); got != "read\nrefused\nrefused\n" {
		t.Errorf("printed %q", got)
	}
}

func TestWritesOnlyToMemory(t *testing.T) {
	root := fencedProject(t)
	result := mustRun(t, Request{Path: filepath.Join(root, "main.js"), Text: `const fs = require('fs');
		fs.writeFileSync('new.txt', 'new');
		fs.appendFileSync('data.json', '!');
		console.log(fs.readFileSync('new.txt', 'utf8'), fs.readFileSync('data.json', 'utf8'));
		fs.rmSync('data.json');`})
	if got := written(result, trace.Stdout); got != "new \"inside\"!\n" {
		t.Errorf("printed %q", got)
	}
	if data, err := os.ReadFile(filepath.Join(root, "data.json")); err != nil || string(data) != `"inside"` {
		t.Errorf("data.json has %q: %v", data, err)
	}
	if _, err := os.Stat(filepath.Join(root, "new.txt")); !os.IsNotExist(err) {
		t.Errorf("new.txt: %v", err)
	}
}

func TestEnvironmentIsEmpty(t *testing.T) {
	t.Setenv("A_PASSWORD", "hidden")
	if got := written(mustRun(t, textRequest(t, "main.js", `console.log(JSON.stringify(process.env))`)), trace.Stdout); got != "{}\n" {
		t.Errorf("printed %q", got)
	}
}

func TestMissingAPIsAreNamed(t *testing.T) {
	for api, code := range map[string]string{
		"child_process.spawn":  "import { spawn } from 'node:child_process';\nspawn('unused')",
		"dgram.createSocket":   "const dgram = require('dgram');\ndgram.createSocket('udp4')",
		"tls.Server":           "class Mine extends require('tls').Server {}\nnew Mine()",
		"WebAssembly.validate": "\nWebAssembly.validate()",
	} {
		result := mustRun(t, textRequest(t, "main.js", code))
		if result.End != trace.EndError || len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Message, api) || result.Errors[0].Line != 2 {
			t.Errorf("%s: ended with %s and %#v", api, result.End, result.Errors)
		}
	}
}

func TestUnsavedFilesAreUsed(t *testing.T) {
	request := textRequest(t, "naïve ☃.js", `console.log(require('./draft.js'))`)
	request.Overlays = map[string]string{filepath.Join(filepath.Dir(request.Path), "draft.js"): `module.exports = 'unsaved'`}
	result := mustRun(t, request)
	if output := outputWith(t, result, "unsaved"); output.File != "naïve ☃.js" || len(result.Sources) != 2 {
		t.Errorf("got %+v from %+v", output, result.Sources)
	}
}
