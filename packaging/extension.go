package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/runswhen/runswhen/project/config"
)

const (
	editorsDir   = "editors"
	extensionDir = editorsDir + "/vscode"
)

// readVersion reads the extension's manifest, the one place where the version is written.
func readVersion() (string, error) {
	data, err := os.ReadFile(extensionDir + "/package.json")
	if err != nil {
		return "", fmt.Errorf("run this from the root of the repository: %w", err)
	}
	var manifest struct{ Version string }
	err = json.Unmarshal(data, &manifest)
	return manifest.Version, err
}

// bundleExtension returns the files of the extension that are the same on every platform.
func bundleExtension() (contents, error) {
	if _, err := runIn(editorsDir, "npm", "install", "--no-save", "--ignore-scripts"); err != nil {
		return nil, err
	}
	if _, err := runIn(extensionDir, "npm", "run", "build"); err != nil {
		return nil, err
	}
	notices, err := npmNotices(editorsDir)
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for _, name := range []string{"package.json", "README.md", "dist/extension.js", "dist/webview.js", "dist/webview.css"} {
		paths[name] = filepath.Join(extensionDir, name)
	}
	extension := contents{"dist/" + noticesFile: text(notices), "runswhen.schema.json": text(config.Schema())}
	return extension, extension.copy(paths)
}

func (r release) packExtension(p platform, server, extension contents) error {
	dir, err := r.stage(server, extension)
	if err != nil {
		return err
	}
	vsce, err := filepath.Abs(editorsDir + "/node_modules/@vscode/vsce/vsce")
	if err != nil {
		return err
	}
	vsix := filepath.Join(r.out, fmt.Sprintf("runswhen-%s-%s.vsix", p.target(), r.version))
	_, err = runIn(dir, "node", vsce, "package",
		"--no-dependencies", "--allow-missing-repository", "--target", p.target(), "--out", vsix)
	return err
}
