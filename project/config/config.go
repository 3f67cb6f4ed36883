// Package config reads runswhen.json, which the command line and the editor share.
package config

import (
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/git-pkgs/gitignore"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Name is the name of the configuration file.
const Name = "runswhen.json"

// Off is the severity of a rule that reports nothing.
const Off rules.Severity = "off"

// UnusedIgnore is the rule that reports ignore comments which have no effect.
const UnusedIgnore = "unused-ignore"

//go:embed schema.json
var schemaTemplate string

// Schema gives the JSON schema of the file.
func Schema() string {
	return strings.Replace(schemaTemplate, "RULES", strings.Join(RuleNames(), `", "`), 1)
}

// Config is a project's settings. The zero value has the defaults.
type Config struct {
	// Path is the file that the settings came from. Patterns are relative to its folder.
	Path string
	// Severities overrides the rules' own, by rule name.
	Severities map[string]rules.Severity
	// Blocking names the project's own functions that block.
	Blocking []string
	// Handlers names the project's own functions whose callbacks handle requests or events.
	Handlers []string

	ignore *gitignore.Matcher
	hosts  []hostPattern
}

type hostPattern struct {
	glob string
	host syntax.Host
}

// Error is a mistake in the file.
type Error struct {
	syntax.Position
	Message string
}

func (e *Error) Error() string {
	return e.String() + ": " + e.Message
}

// Ignores says whether the file or folder at an absolute path is not to be linted.
func (c *Config) Ignores(path string, isDir bool) bool {
	if c.ignore == nil {
		return false
	}
	inside, ok := c.inside(path)
	return ok && c.ignore.MatchPath(inside, isDir)
}

// Host gives the host that is set for an absolute path, or "". The last pattern that matches wins.
func (c *Config) Host(path string) (host syntax.Host) {
	for _, pattern := range c.hosts {
		if inside, ok := c.inside(path); ok && doublestar.MatchUnvalidated(pattern.glob, inside) {
			host = pattern.host
		}
	}
	return host
}

func (c *Config) inside(path string) (string, bool) {
	relative, err := filepath.Rel(filepath.Dir(c.Path), path)
	return filepath.ToSlash(relative), err == nil && relative != "." && filepath.IsLocal(relative)
}
