package program

import (
	"context"

	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/runtime"
	"github.com/runswhen/runswhen/trace"
)

// Trace runs the program once.
func (p *Program) Trace(ctx context.Context) (*trace.Trace, error) {
	return runtime.Run(ctx, p.request())
}

// Explore runs the program under every legal order. With keepTraces, each outcome has its whole trace.
func (p *Program) Explore(ctx context.Context, keepTraces bool) (*trace.Exploration, error) {
	request := p.request()
	request.KeepTraces = keepTraces
	return runtime.Explore(ctx, request)
}

func (p *Program) request() runtime.Request {
	request := runtime.Request{
		Path:       p.file.Path,
		Text:       p.file.Text,
		Overlays:   p.snapshot.Overlays(),
		Host:       p.Host,
		Format:     resolve.CommonJS,
		Root:       p.snapshot.ProjectRoot(p.file),
		Dir:        p.snapshot.Dir,
		Inputs:     p.options.Inputs,
		Calls:      p.options.Calls,
		Replies:    p.options.Replies,
		Args:       p.options.Args,
		Stdin:      p.options.Stdin,
		Choices:    p.options.Choices,
		Timeout:    p.options.Timeout,
		MostWrites: p.options.MostWrites,
	}
	if p.Module {
		request.Format = resolve.Module
	}
	if p.Page != nil {
		request.Page, request.Root = p.Page.Path, p.snapshot.ProjectRoot(p.Page)
	}
	request.Loose = !workspace.IsProject(request.Root)
	return request
}
