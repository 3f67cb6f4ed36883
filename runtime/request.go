// Package runtime runs a program on goja, in a child process and on a virtual clock, and records its trace.
package runtime

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
)

// The limits of a run whose Request sets none.
const (
	DefaultTimeout = 5 * time.Second
	// viteTimeout leaves time to compile a framework, and to start it anew for each order that is explored.
	viteTimeout        = 20 * time.Second
	DefaultMemoryLimit = 512 << 20
)

// Request says what to run. All its paths are absolute.
type Request struct {
	// Path is a script or a page, and Text its decoded text. The file need not exist.
	Path string
	Text string
	// Overlays has the texts of other unsaved files, by path.
	Overlays map[string]string
	// Page is the page that loads the script at Path, where there is one.
	Page string

	Host syntax.Host
	// Format overrides Node's rule for the file at Path.
	Format resolve.Format

	// Root is the directory outside which the program can read nothing. It defaults to that of Path.
	Root string
	// Loose says that nothing marks Root as a project. Its hidden files and folders then cannot be read.
	Loose bool
	// Dir is the program's working directory, to which the trace's paths are relative. It defaults to Root.
	Dir string

	// Inputs are the clicks, keystrokes and requests to deliver.
	Inputs []eventloop.Input
	// Calls are made once the file has loaded, and Replies answer the program's own requests.
	Calls   []Call
	Replies []Reply
	// Args follow the file in process.argv. Without Stdin, standard input is empty.
	Args  []string
	Stdin *Pipe `json:"-"`
	// Choices replays one outcome of an exploration. Without any, the run takes the textbook order.
	Choices []int

	// KeepTraces makes Explore give the whole trace of each of its first outcomes.
	KeepTraces bool

	// Timeout is in real time, and MemoryLimit in bytes.
	Timeout     time.Duration
	MemoryLimit uint64
	// MostWrites, if it is set, stops a run that writes to the console more often.
	MostWrites int
}

func (r Request) withDefaults() Request {
	r.Host = cmp.Or(r.Host, syntax.Node)
	r.Root = cmp.Or(r.Root, filepath.Dir(r.Path))
	r.Dir = cmp.Or(r.Dir, r.Root)
	if r.Timeout == 0 && r.Host == syntax.Browser && newProgram(r).viteRoot() != "" {
		r.Timeout = viteTimeout
	}
	r.Timeout = cmp.Or(r.Timeout, DefaultTimeout)
	r.MemoryLimit = cmp.Or(r.MemoryLimit, DefaultMemoryLimit)
	return r
}

// relative gives a path as the trace names it.
func (r Request) relative(path string) string {
	if relative, err := filepath.Rel(r.Dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
