package lsp

import (
	"os"
	"path/filepath"
	"sync"

	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/lint"
)

// savedPages has the URI of each rule's page that this process has saved, by rule.
var savedPages sync.Map

// pageURI saves a rule's page in the user's cache, where an editor can open it without a network.
func pageURI(name string) (uri.URI, error) {
	if saved, ok := savedPages.Load(name); ok {
		return saved.(uri.URI), nil
	}
	rule, err := lint.FindRule(name)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "runswhen", "rules", rule.Name+".md")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	if saved, _ := os.ReadFile(path); string(saved) != rule.Page {
		if err := os.WriteFile(path, []byte(rule.Page), 0o644); err != nil {
			return "", err
		}
	}
	savedPages.Store(name, uri.File(path))
	return uri.File(path), nil
}
