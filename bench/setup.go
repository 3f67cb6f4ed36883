package main

import (
	"embed"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
)

//go:embed peers packages.txt
var embedded embed.FS

func output(dir, command string, args ...string) string {
	cmd := exec.Command(command, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	return strings.TrimSpace(string(must(cmd.Output())))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// write makes a file in the work folder, and gives its path.
func (b *bench) write(name, text string) string {
	path := filepath.Join(b.work, name)
	check(os.MkdirAll(filepath.Dir(path), 0o750))
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// markProject makes a folder look like a repository, so that its index holds none of the other inputs.
func (b *bench) markProject(folder string) { b.write(folder+"/.git/HEAD", "ref: refs/heads/main\n") }

func (b *bench) setUp() {
	for _, entry := range must(embedded.ReadDir("peers")) {
		b.write(entry.Name(), string(must(embedded.ReadFile("peers/"+entry.Name()))))
	}
	if b.binary == "" {
		b.binary = filepath.Join(b.work, "runswhen")
		output(".", "go", "build", "-o", b.binary, "github.com/runswhen/runswhen/cmd/runswhen")
	}
	b.binary = must(filepath.Abs(b.binary))
	b.markProject("stage")
	if !exists(filepath.Join(b.work, "node_modules")) {
		log.Println("installing the peers")
		output(b.work, "npm", "install", "--silent", "--ignore-scripts", "--no-package-lock")
	}
	for name := range strings.FieldsSeq(string(must(embedded.ReadFile("packages.txt")))) {
		folder := filepath.Join(b.work, "stage", strings.Trim(strings.NewReplacer("@", "-", "/", "-").Replace(name), "-"))
		if !exists(folder) {
			log.Println("unpacking", name)
			b.unpack(name, folder)
		}
	}
}

// unpack keeps a package's own sources: not its bundles, its type declarations or its configuration.
func (b *bench) unpack(name, folder string) {
	archive := filepath.Join(b.work, output(b.work, "npm", "pack", "--silent", name))
	check(os.MkdirAll(folder, 0o750))
	output(b.work, "tar", "-xzf", archive, "-C", folder, "--strip-components=1")
	check(os.Remove(archive))
	check(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"build", "dist", "examples", "schemas", "fixtures"}, entry.Name()):
			check(os.RemoveAll(path))
			return filepath.SkipDir
		case entry.Name() == "package.json":
		case !entry.IsDir() && (!syntax.HoldsCode(path) || syntax.KindOf(path) != syntax.Plain || strings.Contains(entry.Name(), ".config.")):
			return os.Remove(path)
		}
		return nil
	}))
}

func filesIn(folder string) (paths []string, bytes int64) {
	check(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && syntax.HoldsCode(path) {
			paths, bytes = append(paths, path), bytes+must(entry.Info()).Size()
		}
		return err
	}))
	return paths, bytes
}
