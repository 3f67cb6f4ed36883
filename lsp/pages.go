package lsp

import (
	"os"
	"path/filepath"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/project/lint"
)

// savedPages has the URI of each rule's page that this process has saved, by rule.
var savedPages sync.Map

func pageName(rule lint.Rule) string { return rule.Name + ".md" }

// pageURI gives a link to a rule's page that needs no network.
func pageURI(name string) (uri.URI, error) {
	if saved, ok := savedPages.Load(name); ok {
		return saved.(uri.URI), nil
	}
	rule, err := lint.FindRule(name)
	if err != nil {
		return "", err
	}
	page, err := save(pageName(rule), rule.Page)
	if err == nil {
		savedPages.Store(name, page)
	}
	return page, err
}

// save puts text in the user's cache, where an editor can open it.
func save(name, text string) (uri.URI, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "runswhen", name)
	if saved, _ := os.ReadFile(path); string(saved) == text {
		return uri.File(path), nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return uri.File(path), os.WriteFile(path, []byte(text), 0o600)
}

// showText opens text as a document with a name, or else shows it as a message.
func (s *server) showText(name, text string) {
	if s.client.showDocument {
		if saved, err := save(name, text); err == nil {
			s.ask(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: saved, TakeFocus: new(true)})
			return
		}
	}
	s.show(protocol.MessageTypeInfo, text)
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: message})
}
