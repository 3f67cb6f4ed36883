package program

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/hostlib/markup"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/trace"
)

// Routes lists the requests that the files of a trace name, if it has left a server listening.
func (p *Program) Routes(t *trace.Trace) []string {
	if !slices.ContainsFunc(t.Listeners, func(listener trace.Listener) bool { return listener.Request != "" }) {
		return nil
	}
	var files []*ir.File
	for _, source := range t.Sources {
		if code := p.snapshot.File(workspace.Absolute(p.snapshot.Dir, source.File)).Runnable(); code != nil {
			files = append(files, code)
		}
	}
	return timing.ServerRoutes(flow.NewProgram(p.snapshot, nil), files)
}

// Button is an element of a page that has an onclick attribute.
type Button struct {
	// Offset is that of its start tag.
	Offset int32
	// Text is what it shows, and may be empty.
	Text, Selector string
}

var plainID = pattern.Lazy(`^[A-Za-z_][\w-]*$`)

// Buttons lists those of a page.
func Buttons(page string) (buttons []Button) {
	// A page that is past a limit has none.
	nodes, _ := markup.ParsePage(page)
	type level struct {
		selector string
		children int
		isInert  bool
	}
	path := []level{{}}
	for i, node := range nodes {
		if node.Type != markup.ElementNode {
			continue
		}
		path = path[:node.Depth+1]
		parent := &path[node.Depth]
		parent.children++
		here := level{selector: fmt.Sprintf("%s > %s:nth-child(%d)", parent.selector, node.Name, parent.children)}
		if id := attribute(node, "id"); plainID().MatchString(id) {
			here.selector = "#" + id
		} else if node.Depth <= 1 { // html, head and body
			here.selector = node.Name
		}
		here.isInert = parent.isInert || node.Name == "template"
		if path = append(path, here); node.Origin != nil && node.Origin.Handlers["onclick"].Text != "" && !here.isInert {
			buttons = append(buttons, Button{Offset: int32(node.Origin.Tag), Text: caption(nodes[i:]), Selector: here.selector})
		}
	}
	return buttons
}

func attribute(node markup.Node, name string) string {
	if at := slices.IndexFunc(node.Attributes, func(each markup.Attribute) bool { return each.Name == name }); at >= 0 {
		return node.Attributes[at].Value
	}
	return ""
}

// caption gives the text of the first of some nodes, which its descendants follow.
func caption(nodes []markup.Node) string {
	var text strings.Builder
	for _, inner := range nodes[1:] {
		if inner.Depth <= nodes[0].Depth {
			break
		}
		if inner.Type == markup.TextNode {
			text.WriteString(inner.Text)
		}
	}
	return cmp.Or(attribute(nodes[0], "aria-label"), strings.Join(strings.Fields(text.String()), " "), attribute(nodes[0], "value"))
}
