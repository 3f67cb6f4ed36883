package resolve

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// exported follows the "exports" of a package to a subpath such as "." or "./file".
func (s *search) exported(in *manifest, subpath string) Target {
	exports := in.field("exports")
	target, wild := exports, ""
	if table, ok := exports.(*hujson.Object); ok && len(table.Members) > 0 && strings.HasPrefix(textOf(table.Members[0].Name.Value), ".") {
		target, wild = bestMatch(table, subpath)
	} else if subpath != "." {
		target = nil
	}
	found, isDecided := s.choose(in, target, wild, false)
	found.Hidden = found.Hidden || !isDecided
	return found
}

// ownImport follows the "imports" of the package around dir.
func (s *search) ownImport(dir, specifier string) (found Target) {
	in := s.scopeOf(dir)
	if table, ok := in.field("imports").(*hujson.Object); ok {
		target, wild := bestMatch(table, specifier)
		found, _ = s.choose(in, target, wild, true)
	}
	found.Hidden = false
	return found
}

// bestMatch finds a name in a table whose keys may have a "*", and gives what that stands for. The exact key wins,
// then the longest text before the "*", then the longest key.
func bestMatch(table *hujson.Object, name string) (value hujson.ValueTrimmed, wild string) {
	bestPrefix, bestLength := -1, -1
	for _, member := range table.Members {
		key := textOf(member.Name.Value)
		prefix, suffix, isPattern := strings.Cut(key, "*")
		if !isPattern && key == name {
			return member.Value.Value, ""
		}
		matches := isPattern && len(name) >= len(key) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
		if matches && (len(prefix) > bestPrefix || len(prefix) == bestPrefix && len(key) > bestLength) {
			value, wild = member.Value.Value, name[len(prefix):len(name)-len(suffix)]
			bestPrefix, bestLength = len(prefix), len(key)
		}
	}
	return value, wild
}

// choose goes through conditions and fallbacks to a file. It is undecided where no condition holds.
func (s *search) choose(in *manifest, target hujson.ValueTrimmed, wild string, mayNamePackage bool) (found Target, isDecided bool) {
	var options []hujson.ValueTrimmed
	switch target := target.(type) {
	case hujson.Literal:
		if target.Kind() != '"' {
			return Target{Hidden: true}, true
		}
		return s.follow(in, strings.ReplaceAll(target.String(), "*", wild), mayNamePackage)
	case *hujson.Array:
		for _, element := range target.Elements {
			options = append(options, element.Value)
		}
	case *hujson.Object:
		for _, member := range target.Members {
			if condition := textOf(member.Name.Value); condition == "default" || slices.Contains(s.conditions, condition) {
				options = append(options, member.Value.Value)
			}
		}
	}
	for _, option := range options {
		next, decides := s.choose(in, option, wild, mayNamePackage)
		// Node stops at the first target that is well formed. TypeScript goes on where its file is missing.
		if decides && (next != Target{} || !s.isBuilt) {
			return next, true
		}
		isDecided = isDecided || decides
	}
	return Target{}, isDecided
}

func (s *search) follow(in *manifest, target string, mayNamePackage bool) (found Target, isWellFormed bool) {
	switch {
	case strings.HasPrefix(target, "./") && !slices.Contains(strings.Split(target, "/"), ".."):
		// Projects that are bundled write `"#lib/*": "./src/lib/*"`, and leave the extension out.
		return Target{Path: s.published(in, target, !s.isBuilt || IsInstalled(in.dir))}, true
	case !mayNamePackage || IsRelative(target) || strings.HasPrefix(target, "/"):
		return Target{}, false
	}
	if found = s.inPackages(in.dir, target); found.Path == "" {
		found.Package = target
	}
	return found, true
}
