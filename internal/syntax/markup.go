package syntax

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var scriptTypes = []string{
	"", "module", "text/javascript", "application/javascript", "text/ecmascript", "application/ecmascript",
	"application/x-javascript",
}

// findScripts lists the script elements that hold or load code.
func findScripts(path, text string) []*Script {
	var (
		kind      = KindOf(path)
		isRaw     bool // the text that comes next is a script or a style
		scripts   []*Script
		open      *Script
		templates int // a script in a template does not run
		offset    int32
	)
	tokens := html.NewTokenizer(strings.NewReader(text))
	for {
		token := tokens.Next()
		span := Span{offset, offset + int32(len(tokens.Raw()))}
		offset = span.End
		previous, inRaw := open, isRaw
		open, isRaw = nil, false
		switch token {
		case html.ErrorToken:
			return scripts
		case html.TextToken:
			if previous != nil && previous.Src == "" {
				previous.Span = span
			}
			if kind == Component && !inRaw {
				if offset = interpolationEnd(path, text, span); offset > span.End {
					tokens = html.NewTokenizer(strings.NewReader(text[offset:]))
				}
			}
		case html.EndTagToken:
			if name, _ := tokens.TagName(); string(name) == "template" {
				templates = max(templates-1, 0)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			isRaw = token == html.StartTagToken && (tag.Data == "script" || tag.Data == "style")
			switch {
			case token == html.SelfClosingTagToken && kind == Component:
				tokens.NextIsNotRawText() // a component may write <textarea /> and mean it
			case tag.Data == "template":
				templates++
			case tag.Data == "script" && templates == 0:
				if open = scriptOf(tag, span, kind); open != nil {
					scripts = append(scripts, open)
				}
			}
		default:
		}
	}
}

// interpolationEnd extends a component's text over an expression that is still open at its end. In `{{ "<!--" }}` and
// `{a <b}`, the < starts no markup.
func interpolationEnd(path, text string, span Span) int32 {
	opener := "{{"
	if extension(path) == ".svelte" {
		opener = "{"
	}
	for at := span.Start; ; {
		i := strings.Index(text[at:span.End], opener)
		if i < 0 {
			return span.End
		}
		start := at + int32(i)
		// Braces that are plain text, as under v-pre, may never close. They must not swallow a script.
		limit := Code(text).after(start, "\n<script")
		if at = Code(text).CloserEnd(start+1, limit); at < 0 || at > limit {
			return span.End
		}
		if at >= span.End {
			return at
		}
	}
}

// scriptOf is nil for a script element that holds data, or that current browsers skip.
func scriptOf(tag html.Token, element Span, kind Kind) *Script {
	attributes := map[string]string{}
	for _, attribute := range slices.Backward(tag.Attr) { // the first of two wins
		attributes[attribute.Key] = strings.TrimSpace(attribute.Val)
	}
	has := func(name string) bool { _, ok := attributes[name]; return ok }
	scriptType := strings.ToLower(attributes["type"])
	if !slices.Contains(scriptTypes, scriptType) || has("nomodule") && scriptType != "module" {
		return nil
	}
	script := &Script{
		Tag: Tag{
			Element: element, Src: attributes["src"], Module: scriptType == "module" || kind == Component,
			Defer: has("defer"), Async: has("async"),
		},
		Span: Span{element.End, element.End},
	}
	if kind == Component {
		script.Dialect = DialectOf("." + strings.Replace(attributes["lang"], "typescript", "ts", 1))
	}
	return script
}

// blankBefore is text up to the end of code, with spaces for all before code but its line breaks.
func blankBefore(text string, code Span) string {
	if code.Len() == 0 {
		return ""
	}
	if code.Start == 0 {
		return text[:code.End]
	}
	source := []byte(text[:code.End])
	for i, c := range source[:code.Start] {
		if c != '\n' && c != '\r' {
			source[i] = ' '
		}
	}
	return string(source)
}
