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
func findScripts(text string, kind Kind) []*Script {
	var (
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
		previous := open
		open = nil
		switch token {
		case html.ErrorToken:
			return scripts
		case html.TextToken:
			if previous != nil && previous.Src == "" {
				previous.Span = span
			}
		case html.EndTagToken:
			if name, _ := tokens.TagName(); string(name) == "template" {
				templates = max(templates-1, 0)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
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
