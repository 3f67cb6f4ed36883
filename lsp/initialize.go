package lsp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/syntax"
)

// client is what the client has said that it can do.
type client struct {
	unit syntax.Unit

	markdown, relatedInformation, codeDescription bool
	actionLiterals, versionedEdits                bool
	progress, showDocument, watchesFiles          bool
	refreshesHints, refreshesLenses               bool
	wantsHost, wantsStale                         bool
}

// settings are the user's own. docs/language-server.md describes them.
type settings struct {
	OrderHints    bool    `json:"orderHints"`
	FunctionHints bool    `json:"functionHints"`
	CodeLens      bool    `json:"codeLens"`
	TimeoutMs     float64 `json:"timeoutMs"`
	Trusted       bool    `json:"trusted"`
}

var defaultSettings = settings{OrderHints: true, CodeLens: true, Trusted: true}

// with gives the settings as changed by a JSON object, which may hold them under "runswhen".
// One that is mistyped does not keep the others from taking effect.
func (s settings) with(changes protocol.LSPAny) (settings, error) {
	if len(changes) == 0 {
		return s, nil
	}
	either := struct {
		*settings
		Section *settings `json:"runswhen"`
	}{&s, &s}
	if err := json.Unmarshal(changes, &either); err != nil && changes.Kind() == '{' {
		return s, fmt.Errorf("bad settings: %w", err)
	}
	return s, nil
}

func (s settings) timeout() time.Duration {
	const longest = float64(time.Hour / time.Millisecond)
	return time.Duration(min(max(s.TimeoutMs, 0), longest) * float64(time.Millisecond))
}

func (s *server) initialize(_ *state, params *protocol.InitializeParams) (any, error) {
	s.client = readCapabilities(params.Capabilities)
	// Helix opens documents when asked, but does not say so.
	s.client.showDocument = s.client.showDocument || params.ClientInfo.Name == "helix"
	initial, err := defaultSettings.with(params.InitializationOptions)
	if err != nil {
		s.log(err.Error())
	}
	s.state.Store(&state{roots: rootsOf(params), documents: map[uri.URI]*document{}, settings: initial})
	s.watchClient(int(orZero(params.ProcessID)))

	encoding := protocol.PositionEncodingKindUTF16
	if s.client.unit == syntax.UTF8 {
		encoding = protocol.PositionEncodingKindUTF8
	}
	capabilities := protocol.ServerCapabilities{
		PositionEncoding: encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
		},
		HoverProvider:      protocol.Boolean(true),
		InlayHintProvider:  protocol.Boolean(true),
		CodeLensProvider:   &protocol.CodeLensOptions{},
		CodeActionProvider: protocol.Boolean(true),
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
		},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
	}
	if s.client.actionLiterals {
		capabilities.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: actionKinds}
	}
	info := protocol.ServerInfo{Name: "runswhen", Version: protocol.NewOptional(s.version)}
	return &protocol.InitializeResult{Capabilities: capabilities, ServerInfo: info}, nil
}

// orZero reads a capability that the client may have left out.
func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// prefersMarkdown reads a client's formats, which are in its order of preference.
func prefersMarkdown(formats []protocol.MarkupKind) bool {
	markdown := slices.Index(formats, protocol.MarkupKindMarkdown)
	return markdown >= 0 && !slices.Contains(formats[:markdown], protocol.MarkupKindPlainText)
}

func readCapabilities(capabilities protocol.ClientCapabilities) client {
	text, window, space := orZero(capabilities.TextDocument), orZero(capabilities.Window), orZero(capabilities.Workspace)
	var experimental struct {
		Host  bool `json:"runswhenHost"`
		Stale bool `json:"runswhenStale"`
	}
	// Whatever else is there is meant for other servers.
	_ = json.Unmarshal(capabilities.Experimental, &experimental)

	c := client{
		markdown:           prefersMarkdown(orZero(text.Hover).ContentFormat),
		relatedInformation: orZero(orZero(text.PublishDiagnostics).RelatedInformation),
		codeDescription:    orZero(orZero(text.PublishDiagnostics).CodeDescriptionSupport),
		actionLiterals:     len(orZero(text.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet) > 0,
		versionedEdits:     orZero(orZero(space.WorkspaceEdit).DocumentChanges),
		progress:           orZero(window.WorkDoneProgress),
		showDocument:       orZero(window.ShowDocument).Support,
		watchesFiles:       orZero(orZero(space.DidChangeWatchedFiles).DynamicRegistration),
		refreshesHints:     orZero(orZero(space.InlayHint).RefreshSupport),
		refreshesLenses:    orZero(orZero(space.CodeLens).RefreshSupport),
		wantsHost:          experimental.Host,
		wantsStale:         experimental.Stale,
	}
	if slices.Contains(orZero(capabilities.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.unit = syntax.UTF8
	}
	return c
}

func (s *server) initialized(*struct{}) error {
	if s.client.watchesFiles {
		const files = "**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx,html,htm,vue,svelte,json}"
		watchers := []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern(files)}, {GlobPattern: protocol.Pattern("**/{.gitignore,pnpm-workspace.yaml}")}}
		s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID:              "runswhen-files",
			Method:          protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: raw(protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: watchers}),
		}}})
	}
	return nil
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) (err error) {
	next := s.update(func(next *state) { next.settings, err = next.settings.with(params.Settings) })
	if !next.settings.Trusted {
		s.runs.stop(func(*run) bool { return true })
	}
	s.refreshHints()
	s.refreshLenses()
	return err
}

func (s *server) refreshHints() {
	if s.client.refreshesHints {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}

func (s *server) refreshLenses() {
	if s.client.refreshesLenses {
		s.ask(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}
