package resolve

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// search is one set of rules for finding a module.
type search struct {
	*Resolver
	// conditions choose among a package's exports, besides "default".
	conditions []string
	// fields are those of a package.json that may name the folder's file.
	fields []string
	// files lists the files that a path may stand for, in order. A target in a package's exports is exact.
	files func(path string, isExact bool) []string
	// config has the paths that apply, or is nil.
	config *tsconfig
	// isBuilt says that a compiler or bundler reads the importer, and so that what Node would refuse may be found.
	isBuilt bool
	// wantsSource puts the source of a built file in its place.
	wantsSource bool
}

func requiredFiles(path string, isExact bool) []string {
	if isExact {
		return []string{path}
	}
	return []string{path, path + ".js", path + ".json", path + ".node"}
}

// importedFiles reads a path as the URL that it is for import: `./a%20b.js?v=2`. An extension is left out only in
// "main" and by those who use a bundler.
func importedFiles(path string, isExact bool) []string {
	files := requiredFiles(path, isExact)
	if name := filepath.Base(path); strings.ContainsAny(name, "?#") || strings.Contains(path, "%") {
		bare := path[:len(path)-len(name)+strings.IndexAny(name+"?", "?#")]
		if decoded, err := url.PathUnescape(bare); err == nil {
			return append([]string{decoded, bare}, files...)
		}
	}
	return files[:min(len(files), 2)]
}

// sourceExtensions gives the extensions from which TypeScript writes a file.
var sourceExtensions = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx", ".ts"}, ".mjs": {".mts"}, ".cjs": {".cts"}}

// compiledFiles prefers TypeScript to the JavaScript beside it, which is an old build of it. In an installed package it
// is the other way round, since there the JavaScript is what runs.
func compiledFiles(path string, isExact bool) (files []string) {
	extension := filepath.Ext(path)
	for _, source := range sourceExtensions[extension] {
		files = append(files, strings.TrimSuffix(path, extension)+source)
	}
	if IsInstalled(path) {
		files = append(requiredFiles(path, isExact), files...)
	} else {
		files = append(files, path)
	}
	if isExact {
		return files
	}
	for _, added := range []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"} {
		files = append(files, path+added)
	}
	return files
}

// find gives what a file in dir means by specifier.
func (s *search) find(dir, specifier string) Target {
	switch {
	case filepath.IsAbs(specifier):
		return Target{Path: s.at("", specifier)}
	case IsRelative(specifier):
		path := s.at(dir, specifier)
		for _, twin := range s.config.twinsOf(dir) {
			if path == "" {
				path = s.at(twin, specifier)
			}
		}
		return Target{Path: path}
	}
	for _, alias := range s.config.aliasesOf(specifier) {
		if path := s.at("", alias); path != "" {
			return Target{Path: path}
		}
	}
	if strings.HasPrefix(specifier, "#") {
		return s.ownImport(dir, specifier)
	}
	return s.inPackages(dir, specifier)
}

// at gives the file that a path stands for, or the one that stands for it as a folder. It is empty where there is none.
func (s *search) at(dir, written string) string {
	path := filepath.Join(dir, written)
	last := written[strings.LastIndexByte(written, '/')+1:]
	if namesFolder := last == "" || last == "." || last == ".."; namesFolder {
		return s.folder(path)
	}
	if found := s.file(path, false); found != "" {
		return found
	}
	if found := s.folder(path); found != "" || !s.isBuilt {
		return found
	}
	// TypeScript itself adds no ".json", so it comes after all that TypeScript would find.
	return s.file(path+".json", true)
}

func (s *search) file(path string, isExact bool) string {
	for _, candidate := range s.files(path, isExact) {
		extension := filepath.Ext(candidate)
		for _, suffix := range s.config.suffixes() {
			if found := s.entry(strings.TrimSuffix(candidate, extension) + suffix + extension); found.isFile {
				return found.path
			}
		}
	}
	return ""
}

func (s *search) folder(path string) string {
	if !s.entry(path).isDir {
		return ""
	}
	described := s.manifest(path)
	for _, field := range s.fields {
		main := described.text(field)
		if main == "" {
			continue
		}
		if found := s.published(described, main, false); found != "" {
			return found
		}
	}
	if found := s.file(filepath.Join(path, "index"), false); found != "" || described == nil || !s.isBuilt {
		return found
	}
	return s.sourceOf(described, "dist/index.js")
}

// published gives the file at a path in a package, or its source.
func (s *search) published(in *manifest, inside string, isExact bool) string {
	if s.wantsSource {
		if source := s.sourceOf(in, inside); source != "" {
			return source
		}
	}
	path := filepath.Join(in.dir, inside)
	found := s.file(path, isExact)
	if found == "" && !isExact {
		found = s.file(filepath.Join(path, "index"), false)
	}
	if found == "" && s.isBuilt && !s.wantsSource {
		return s.sourceOf(in, inside)
	}
	return found
}

// inPackages looks for a package: the importer's own, then those installed, then those of the workspace.
func (s *search) inPackages(from, specifier string) Target {
	name, subpath := splitPackage(specifier)
	if name == "" || strings.Contains(name, ":") {
		return Target{}
	}
	if own := s.scopeOf(from); own.text("name") == name && own.has("exports") {
		return s.exported(own, subpath)
	}
	for dir := range Ancestors(from) {
		installed := filepath.Join(dir, dependencies)
		if filepath.Base(dir) == dependencies || !s.entry(installed).isDir {
			continue
		}
		if found := s.inPackage(filepath.Join(installed, name), subpath); found != (Target{}) {
			return found
		}
	}
	if s.isBuilt {
		return s.inWorkspace(from, specifier)
	}
	return Target{}
}

func (s *search) inPackage(dir, subpath string) Target {
	described := s.manifest(dir)
	if described.has("exports") {
		return s.exported(described, subpath)
	}
	if described != nil && subpath != "." {
		if found := s.published(described, subpath, false); found != "" {
			return Target{Path: found}
		}
	}
	return Target{Path: s.at("", dir+subpath[1:])}
}

// splitPackage parts "@scope/name/file" into "@scope/name" and "./file". A package's own subpath is ".".
func splitPackage(specifier string) (name, subpath string) {
	parts := 1
	if strings.HasPrefix(specifier, "@") {
		parts = 2
	}
	segments := strings.SplitN(specifier, "/", parts+1)
	if len(segments) < parts || slices.Contains(segments[:parts], "") {
		return "", ""
	}
	name = strings.Join(segments[:parts], "/")
	return name, "." + specifier[len(name):]
}
