package runtime

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
)

// emptyModule is the ID of a module that a package leaves out of its build for browsers.
const emptyModule = dataScheme + "text/javascript,export default {}"

var (
	styleSheets = strings.Fields(".css .scss .sass .less .styl .stylus .pcss .postcss")
	// media are the files whose import gives their URL.
	media = strings.Fields(`.apng .bmp .png .jpg .jpeg .jfif .gif .svg .ico .webp .avif .cur .jxl .mp4 .webm .ogg .mp3 .wav .flac
		.aac .opus .mov .m4a .vtt .woff .woff2 .eot .ttf .otf .webmanifest .pdf .txt`)
	// compilers says what each kind of file needs that a trace lacks.
	compilers = map[string]string{
		".vue": "Vue's compiler", ".svelte": "Svelte's compiler", ".astro": "Astro's compiler", ".mdx": "MDX's compiler",
		".md": "a Markdown plugin", ".yaml": "a YAML plugin", ".yml": "a YAML plugin", ".toml": "a TOML plugin",
		".graphql": "a GraphQL plugin", ".gql": "a GraphQL plugin", ".coffee": "CoffeeScript's compiler", ".wasm": "WebAssembly",
	}

	// assetQuery ends an import that asks Vite for something other than the module: './a.svg?raw'.
	assetQuery = pattern.Lazy(`^(raw|url|inline|no-inline|react|component|init|worker|sharedworker)(&|$)`)
	className  = pattern.Lazy(`(?:\.|@keyframes\s+)(-?[\pL_][\pL\pN_-]*)`)
)

// cutAssetQuery parts a module's ID into its file and its query's first word.
func cutAssetQuery(id string) (path, query string) {
	if at := strings.LastIndexByte(id, '?'); at >= 0 {
		if match := assetQuery().FindStringSubmatch(id[at+1:]); match != nil {
			return id[:at], match[1]
		}
	}
	return id, ""
}

// loadAsset gives the module that stands for a file which is not code. It is nil for code.
func (r *realm) loadAsset(id string) (*unit, error) {
	text, isAsset, err := r.assetModule(id)
	if !isAsset || err != nil {
		return nil, err
	}
	// Under node_modules, the module is not traced as a file of the user's.
	u, err := r.program.compileWhole(filepath.Join(r.request.Root, packagesFolder, url.PathEscape(r.program.relative(id))+".mjs"), text, compile.Module)
	return u, r.fromGoja(err)
}

func (r *realm) assetModule(id string) (text string, isAsset bool, err error) {
	path, query := cutAssetQuery(id)
	extension := strings.ToLower(filepath.Ext(path))
	isStyle, isMedia := slices.Contains(styleSheets, extension), slices.Contains(media, extension)
	switch needed := compilers[extension]; {
	case query == "raw" || query == "inline" && isStyle:
		text, err = r.readModule(path)
		return exportDefault(text), true, err
	case query == "url" || isMedia && r.program.viteRoot() != "" && (query == "" || strings.HasSuffix(query, "inline")):
		return exportDefault(r.program.servedURL(path)), true, nil
	case query != "":
		return "", true, r.lackingImport(path+"?"+query, "a plugin of Vite's")
	case needed != "":
		return "", true, r.lackingImport(path, needed)
	case !isStyle && (!isMedia || extension == ".txt"): // require takes a file with any other name for code
		return "", false, nil
	case r.program.viteRoot() == "":
		return "", true, r.lackingImport(path, "a bundler, and a trace stands in only for Vite in a page")
	case strings.HasSuffix(strings.TrimSuffix(path, filepath.Ext(path)), ".module"):
		return r.cssModule(path), true, nil
	default:
		return "export {}", true, nil
	}
}

func (r *realm) lackingImport(path, needed string) error {
	advice := ": it needs " + needed
	if r.request.Host == syntax.Browser {
		advice += ". Build the project, and trace the page that the build writes"
	}
	return r.codedError("ERR_RUNSWHEN_UNSUPPORTED", "%s", r.noteLack("An import of "+r.program.relative(path), advice))
}

func exportDefault(value any) string {
	literal, _ := json.Marshal(value) // plain values cannot fail
	return "export default " + string(literal) + ";\n"
}

// cssModule gives each class its own name, where a build would add a hash, so that a selector can name it.
func (r *realm) cssModule(path string) string {
	// The path was checked as it was resolved. Names of classes are no secret, so this is not noted as a private read.
	var raw []byte
	if info, err := os.Stat(path); err == nil && info.Size() <= syntax.MaxFileSize {
		raw, _ = os.ReadFile(path)
	}
	classes := map[string]string{}
	var named strings.Builder
	for i, match := range className().FindAllStringSubmatch(syntax.Decode(raw), -1) {
		if name := match[1]; classes[name] == "" && name != "default" {
			fmt.Fprintf(&named, "const class%d = %q; export { class%[1]d as %[2]q };\n", i, name)
		}
		classes[match[1]] = match[1]
	}
	return exportDefault(classes) + named.String()
}

func fileOfModule(id string) string {
	path, _ := cutAssetQuery(id)
	return path
}
