package lsp

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/internal/words"
)

// markup writes Markdown, or plain text for a client that shows nothing else.
type markup struct {
	isMarkdown bool
}

// markdownEscapes covers what has a meaning inside a line, and what makes an editor see a link or an icon.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
	"&", `\&`, "~", `\~`, "|", `\|`, "$", `\$`, "://", `\://`, "www.", `www\.`,
)

// literal keeps text from being read as markup, and on one line.
func (m markup) literal(text string) string {
	text = words.Printable(text)
	if !m.isMarkdown {
		return text
	}
	return markdownEscapes.Replace(text)
}

func (m markup) strong(text string) string {
	if !m.isMarkdown {
		return m.literal(text)
	}
	return "**" + m.literal(text) + "**"
}

func (m markup) link(title, target string) string {
	if !m.isMarkdown {
		return m.literal(title)
	}
	return "[" + m.literal(title) + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(target) + ")"
}

func (m markup) content(paragraphs []string) *protocol.MarkupContent {
	if !m.isMarkdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(paragraphs, "\n")}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(paragraphs, "\n\n")}
}
