package record

import (
	"bufio"
	"embed"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

//go:embed preload
var preload embed.FS

const nodeOptions = "NODE_OPTIONS"

// folder is the temporary folder of one run: the preload, its settings, and a log for each thread.
type folder struct {
	// root is the temporary folder itself, and path the one within it that has the files.
	root, path string
	logs       map[string]*log
}

// log is one thread's file, and how much of it has been read.
type log struct {
	thread thread
	offset int64
	grewAt time.Time
}

func newFolder(options Options, plan *plan) (*folder, error) {
	path, err := os.MkdirTemp("", "runswhen-record-")
	if err != nil {
		return nil, err
	}
	f := &folder{root: path, logs: map[string]*log{}}
	if err := f.fill(options, plan); err != nil {
		f.remove()
		return nil, err
	}
	return f, nil
}

func (f *folder) fill(options Options, plan *plan) error {
	// Node names a module by its real path, and that is how its frames are told from the user's.
	path, err := filepath.Abs(f.root)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return err
	}
	// Coverage reports leave out what is in a node_modules.
	f.path = filepath.Join(path, "node_modules", "runswhen")
	files, err := fs.Sub(preload, "preload")
	if err != nil {
		return err
	}
	settings, err := json.Marshal(map[string]any{"stallMs": millis(options.Stall), "plan": plan, "nodeOptions": variable(options.Env, nodeOptions)})
	if err != nil {
		return err
	}
	if err := os.CopyFS(f.path, files); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(f.path, "settings.json"), settings, 0o600)
}

func (f *folder) remove() { _ = os.RemoveAll(f.root) }

// environment puts the preload before the user's own options, so that their loaders do not transform it.
func (f *folder) environment(env []string) []string {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(f.path, "preload.cjs"))
	options := strings.TrimSpace(`--require "` + quoted + `" ` + variable(env, nodeOptions))
	return append(slices.Clone(env), nodeOptions+"="+options)
}

// variable gives a variable's value. As in os/exec, the last entry counts.
func variable(env []string, name string) (value string) {
	for _, entry := range env {
		if rest, ok := strings.CutPrefix(entry, name+"="); ok {
			value = rest
		}
	}
	return value
}

// read hands the collector all that has been logged since the last time.
func (f *folder) read(c *collector) {
	entries, _ := os.ReadDir(f.path)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".log" {
			continue
		}
		path := filepath.Join(f.path, entry.Name())
		if f.logs[path] == nil {
			f.logs[path] = &log{}
		}
		switch l := f.logs[path]; {
		case info.Size() > l.offset:
			l.read(path, c)
		case l.thread.end != nil && time.Since(l.grewAt) > time.Minute && os.Remove(path) == nil:
			// A server may start a process for each request.
			c.forget(&l.thread)
			delete(f.logs, path)
		}
	}
}

func (l *log) read(path string, c *collector) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	if _, err := file.Seek(l.offset, io.SeekStart); err != nil {
		return
	}
	l.grewAt = time.Now()
	for reader := bufio.NewReaderSize(file, 1<<16); ; {
		// A line without its end is still being written.
		line, err := reader.ReadBytes('\n')
		if err != nil {
			return
		}
		l.offset += int64(len(line))
		if m := new(message); json.Unmarshal(line, m) == nil {
			c.take(&l.thread, m)
		}
	}
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
