// Package viewer writes a story as one self-contained HTML page.
//
// The page's script and style are the TypeScript and CSS in src, which VS Code's panel also uses.
// They are bundled on demand by the esbuild that is linked in, so that building needs only Go.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"github.com/runswhen/runswhen/trace/story"
)

//go:embed page.html src
var files embed.FS

// WriteHTML writes the page. Its content security policy lets it load nothing and run only its own script.
func WriteHTML(w io.Writer, document *story.Document) error {
	script, style, err := bundle(files, "src/page.ts")
	if err != nil {
		return fmt.Errorf("bundling the viewer: %w", err)
	}
	page, err := template.ParseFS(files, "page.html")
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{
		"Title":  document.Title,
		"Policy": fmt.Sprintf("default-src 'none'; script-src %s; style-src %s", hashSource(script), hashSource(style)),
		"Script": template.JS(script),
		"Style":  template.CSS(style),
		"Story":  document,
	})
}

func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
