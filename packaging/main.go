// Command packaging builds runswhen's archives, VS Code extensions and npm packages.
//
//	go run ./packaging [-out DIR] [OS/ARCH...]
//
// It runs from the root of the repository, and needs Node.js and npm beside Go.
// Without a list it builds for every platform.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the directory to write the packages to")
	flag.Usage = func() {
		log.Printf("usage: go run ./packaging [-out DIR] [PLATFORM...]\nplatforms: %v", allPlatforms)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := build(*out, flag.Args()); err != nil {
		log.Fatalf("packaging: %v", err)
	}
}

// A release is what the packages of one build have in common.
type release struct {
	version string
	out     string // where the packages go
	scratch string // where their contents are laid out
}

func build(out string, names []string) (err error) {
	platforms, err := parsePlatforms(names)
	if err != nil {
		return err
	}
	var r release
	if r.version, err = readVersion(); err != nil {
		return err
	}
	if r.out, err = filepath.Abs(out); err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "runswhen-packaging-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.scratch) }()

	extension, err := bundleExtension()
	if err != nil {
		return err
	}
	for _, p := range platforms {
		log.Printf("building %s", p)
		if err := r.packPlatform(p, extension); err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
	}
	if err := r.packLauncher(platforms); err != nil {
		return err
	}
	log.Printf("wrote the packages to %s", out)
	return nil
}

func (r release) packPlatform(p platform, extension contents) error {
	server, err := r.compile(p)
	if err != nil {
		return err
	}
	if err := r.packArchive(p, server); err != nil {
		return err
	}
	if err := r.packExtension(p, server, extension); err != nil {
		return err
	}
	return r.packBinary(p, server)
}

// compile returns the binary for p, with the licences that must travel with it.
func (r release) compile(p platform) (contents, error) {
	const mainPackage = "./cmd/runswhen"
	binary := filepath.Join(r.scratch, p.npmName(), p.binary())
	flags := "-s -w -X main.version=" + r.version
	compiler := p.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", binary, mainPackage)
	if _, err := run(compiler); err != nil {
		return nil, err
	}
	notices, err := goNotices(p, mainPackage)
	if err != nil {
		return nil, err
	}
	server := contents{noticesFile: text(notices)}
	return server, server.copy(map[string]string{p.binary(): binary, "LICENSE": "LICENSE"})
}
