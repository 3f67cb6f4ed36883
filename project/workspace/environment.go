package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/config"
)

// Environment is where a file is taken to run.
type Environment struct {
	Host syntax.Host
	// Reason says why that host is assumed: "it imports node:fs".
	Reason string
	// Neutral says that nothing points to either host.
	Neutral bool
	// Guessed says that the host rests on what the code uses, or on nothing.
	Guessed bool
	// Module says that the file is an ES module.
	Module bool
	// Page is the page that loads a browser's script, or nil.
	Page *File
}

// Environment works out where a file runs. A chosen host, unless it is "", overrides what the file suggests.
func (s *Snapshot) Environment(file *File, chosen syntax.Host) Environment {
	code := file.Runnable()
	if code == nil {
		code = &ir.File{Kind: syntax.KindOf(file.Path)}
	}
	env := Environment{Host: chosen, Reason: "as you chose", Module: hasModuleSyntax(code)}
	if chosen == "" {
		env.Host, env.Reason = s.evidentHost(file, code)
	}
	if env.Guessed = env.Host == ""; env.Guessed {
		env.Host, env.Reason = flow.UsedHost(code)
	}
	if env.Host != syntax.Node && code.Kind == syntax.Plain && !file.Untitled {
		if page, script := s.pageOf(file); page != nil {
			env.Page, env.Module, env.Guessed = page, env.Module || script.Module, false
			if env.Host == "" {
				env.Host, env.Reason = syntax.Browser, page.Name+" loads it"
			}
			return env
		}
	}
	if env.Host == "" {
		env.Host, env.Reason, env.Neutral = syntax.Node, "nothing points to a browser", true
	}
	switch format := resolve.FormatOf(file.Path); {
	case file.Untitled || format == resolve.BySyntax:
	case env.Host == syntax.Node && !syntax.DialectOf(file.Path).TypeScript:
		env.Module = format == resolve.Module
	case env.Host == syntax.Node || filepath.Ext(file.Path) == ".mjs":
		// TypeScript compiles import and export to whatever its package uses.
		env.Module = env.Module || format == resolve.Module
	}
	return env
}

// evidentHost gives the host that the configuration or the kind of file fixes, or "".
func (s *Snapshot) evidentHost(file *File, code *ir.File) (host syntax.Host, reason string) {
	settings, _ := s.Config(filepath.Dir(file.Path))
	if host := settings.Host(file.Path); host != "" {
		return host, config.Name + " says so"
	}
	return flow.FixedHost(file.Path, file.Text)
}

func hasModuleSyntax(code *ir.File) bool {
	return slices.ContainsFunc(code.Scripts, func(script *ir.Script) bool { return script.HasModuleSyntax })
}

// pageOf finds a page that loads file, in its folder or the one above, and the script element that does.
func (s *Snapshot) pageOf(file *File) (*File, *ir.Script) {
	dir := filepath.Dir(file.Path)
	for _, path := range slices.Concat(s.pagesIn(dir), s.pagesIn(filepath.Dir(dir))) {
		page := s.File(path)
		if !strings.Contains(page.Text, filepath.Ext(file.Path)) {
			continue
		}
		code := page.Runnable()
		if code == nil {
			continue
		}
		for _, script := range code.Scripts {
			if script.Src == "" {
				continue
			}
			if s.target(code, path, script.Src).Path == file.Path {
				return page, script
			}
		}
	}
	return nil, nil
}

// pagesIn lists the first pages of a folder, with index.html in front.
func (s *Snapshot) pagesIn(dir string) []string {
	// A folder with more pages than this is generated, and reading it all would hold up an editor.
	const most = 20
	return s.pages.Get(dir, func() (paths []string) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			switch path := filepath.Join(dir, entry.Name()); {
			case entry.Name() == "index.html":
				paths = slices.Insert(paths, 0, path)
			case len(paths) < most && syntax.KindOf(path) == syntax.Page:
				paths = append(paths, path)
			}
		}
		return paths
	})
}
