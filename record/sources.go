package record

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_parser"
	"github.com/ije/esbuild-internal/logger"
	"github.com/ije/esbuild-internal/sourcemap"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// sources turns the places where Node ran into places in the user's own files.
type sources struct {
	// dir is what paths are relative to, and preload is the folder of the recorder's own code.
	dir, preload string
	// onDisk has the scripts that ran as they are saved, and files the user's files, by relative path.
	onDisk map[string]*script
	files  map[string]*file
}

// script is code that Node ran.
type script struct {
	path string
	// mapping is nil where the script is itself the source.
	mapping *sourcemap.SourceMap
	// base is the folder that the map's sources are relative to.
	base string
}

var (
	// installed matches the paths that are not the user's. preload/maps.cjs has the same pattern.
	installed  = pattern.Lazy(`[\\/](node_modules|\.yarn|corepack|\.pnp\.[\w.]+)([\\/]|$)`)
	mapComment = pattern.Lazy(`//[#@] sourceMappingURL=(\S+)\s*$`)
	// bundlerScheme starts the name that a bundler gives a source: webpack://app/./src/main.js.
	bundlerScheme = pattern.Lazy(`^[a-z-]{2,}://[^/]*/`)
)

// pathOf gives the path that a frame's file or URL names, or nothing for Node's own code and for eval.
func pathOf(name string) string {
	if !strings.HasPrefix(name, "file:") {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return ""
	}
	parsed, err := url.Parse(name)
	if err != nil {
		return ""
	}
	// The URL of C:\app is file:///C:/app.
	if rest := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(parsed.Path)
}

func (s *sources) isOurs(path string) bool {
	return strings.HasPrefix(path, s.preload+string(filepath.Separator))
}

func (s *sources) isUsers(path string) bool {
	return path != "" && !installed().MatchString(path) && !s.isOurs(path)
}

// script gives the code of a thread's frame, or nil if that is not the user's.
func (s *sources) script(t *thread, name string) *script {
	path := pathOf(name)
	if inMemory := t.scripts[path]; inMemory != nil {
		return inMemory
	}
	if !s.isUsers(path) {
		return nil
	}
	if s.onDisk[path] == nil {
		reference := ""
		if match := mapComment().FindStringSubmatch(lastLine(readText(path))); match != nil {
			reference = match[1]
		}
		s.onDisk[path] = newScript(path, reference)
	}
	return s.onDisk[path]
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// newScript reads a script's map, which is given as its JSON, as a data URL, or as a URL relative to the script.
func newScript(path, reference string) *script {
	result := &script{path: path, base: filepath.Dir(path)}
	text := reference
	switch _, encoded, isInline := strings.Cut(reference, ";base64,"); {
	case reference == "":
		return result
	case strings.HasPrefix(reference, "{"):
	case isInline:
		decoded, _ := base64.StdEncoding.DecodeString(encoded)
		text = string(decoded)
	default:
		name, _ := url.PathUnescape(reference)
		mapPath := filepath.Join(result.base, name)
		text, result.base = readText(mapPath), filepath.Dir(mapPath)
	}
	result.mapping = js_parser.ParseSourceMap(logger.NewDeferLog(logger.DeferLogNoVerboseOrDebug, nil), logger.Source{Contents: text})
	return result
}

// readText gives a file's text, or nothing if it cannot be read.
func readText(path string) string {
	const largest = 256 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	raw, _ := os.ReadFile(path)
	return syntax.Decode(raw)
}

// position maps a place in a script. It is zero where that is not in a file of the user's.
func (s *sources) position(code *script, line, column int) syntax.Position {
	if code == nil || line < 1 {
		return syntax.Position{}
	}
	if code.mapping == nil {
		return s.open(code.path, nil).position(line, column)
	}
	found := code.mapping.Find(int32(line-1), int32(max(column, 1)-1))
	if found == nil {
		// The place is before the line's first mapping, as a whole line is.
		onLine := code.onLine(line)
		if len(onLine) == 0 {
			return syntax.Position{}
		}
		found = &onLine[0]
	}
	var embedded []uint16
	if int(found.SourceIndex) < len(code.mapping.SourcesContent) {
		embedded = code.mapping.SourcesContent[found.SourceIndex].Value
	}
	path := s.sourcePath(code, code.mapping.Sources[found.SourceIndex])
	if !s.isUsers(path) {
		return syntax.Position{}
	}
	return s.open(path, embedded).position(int(found.OriginalLine)+1, int(found.OriginalColumn)+1)
}

func (s *sources) sourcePath(code *script, source string) string {
	if path := pathOf(source); path != "" {
		return path
	}
	if unescaped, err := url.PathUnescape(source); err == nil {
		source = unescaped
	}
	if rest := bundlerScheme().ReplaceAllString(source, ""); rest != source {
		return filepath.Join(s.dir, rest)
	}
	return filepath.Join(code.base, source)
}

// onLine gives the mappings of a line of the script.
func (code *script) onLine(line int) []sourcemap.Mapping {
	all := code.mapping.Mappings
	from := func(line int) int {
		return sort.Search(len(all), func(i int) bool { return int(all[i].GeneratedLine) >= line-1 })
	}
	return all[from(line):from(line+1)]
}

// keepsLine reports whether a line of the script is about one line of source. A minified script is all one line.
func (code *script) keepsLine(line int) bool {
	if code.mapping == nil {
		return true
	}
	const slack = 2
	onLine := code.onLine(line)
	return len(onLine) > 0 && !slices.ContainsFunc(onLine, func(m sourcemap.Mapping) bool {
		return m.SourceIndex != onLine[0].SourceIndex || max(m.OriginalLine-onLine[0].OriginalLine, onLine[0].OriginalLine-m.OriginalLine) > slack
	})
}

// open reads a source file when it is first needed, since a test may delete it before the end.
func (s *sources) open(path string, embedded []uint16) *file {
	name := path
	if relative, err := filepath.Rel(s.dir, path); err == nil {
		name = relative
	}
	name = filepath.ToSlash(name)
	if s.files[name] == nil {
		text := ""
		// A map can name any file at all, and the trace will hold its text.
		if syntax.HoldsCode(path) || s.onDisk[path] != nil {
			text = readText(path)
		}
		if text == "" {
			text = helpers.UTF16ToString(embedded)
		}
		s.files[name] = &file{name: name, text: text, lines: syntax.NewLines(text)}
	}
	return s.files[name]
}

// frames maps a stack's frames, and leaves out those that are not the user's.
func (s *sources) frames(t *thread, raw []frame) (mapped []diagnose.Frame) {
	for _, f := range raw {
		if at := s.position(s.script(t, f.File), f.Line, f.Column); at.Line > 0 {
			mapped = append(mapped, diagnose.Frame{Position: at, Function: f.Name})
		}
	}
	return mapped
}

// place gives a stack's innermost place in the user's code, which may be zero, and its callers.
func (s *sources) place(t *thread, raw stack) (at diagnose.Frame, callers []diagnose.Frame) {
	if mapped := s.frames(t, raw.Frames); len(mapped) > 0 {
		return mapped[0], mapped[1:]
	}
	return at, nil
}

// startOf gives the place where a frame's function starts.
func (s *sources) startOf(t *thread, f frame) syntax.Position {
	return s.position(s.script(t, f.File), max(f.StartLine, 1), f.StartColumn)
}

// packageOf names the package that a file is in, or gives nothing.
func packageOf(name string) string {
	path := filepath.ToSlash(name)
	start := strings.LastIndex(path, "/node_modules/")
	if start < 0 {
		return ""
	}
	parts := strings.Split(path[start+len("/node_modules/"):], "/")
	if strings.HasPrefix(parts[0], "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

var printedPlace = pattern.Lazy(`((?:file://)?(?:[A-Za-z]:)?[^\s():'"]+):(\d+):(\d+)`)

// firstPlaceIn finds the first of the user's lines in a printed stack, whose places a runner has commonly mapped.
func (s *sources) firstPlaceIn(text string) syntax.Position {
	for line := range strings.Lines(text) {
		match := printedPlace().FindStringSubmatch(line)
		// TAP gives the place of the test before that of its error.
		if match == nil || strings.Contains(line, "location:") {
			continue
		}
		path := cmp.Or(pathOf(match[1]), filepath.Join(s.dir, match[1]))
		if _, err := os.Stat(path); err == nil && s.isUsers(path) && syntax.HoldsCode(path) {
			number, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			return s.open(path, nil).position(number, column)
		}
	}
	return syntax.Position{}
}
