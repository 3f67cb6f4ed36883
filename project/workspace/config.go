package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/config"
)

var defaultConfig = &config.Config{}

type configResult struct {
	config *config.Config
	err    error
}

// WithConfig gives a snapshot in which the configuration at an absolute path holds for every file.
func (s *Snapshot) WithConfig(path string) (*Snapshot, error) {
	next := s.next()
	var err error
	next.config, err = s.readConfig(path)
	return next, err
}

// Config gives the configuration of a folder: the nearest runswhen.json in or above it.
// Where that has a mistake, the defaults come with the error.
func (s *Snapshot) Config(dir string) (*config.Config, error) {
	if s.config != nil {
		return s.config, nil
	}
	result := s.configs.Get(dir, func() configResult {
		found, err := s.readConfig(filepath.Join(dir, config.Name))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) && !exists(filepath.Join(dir, config.Name)) {
			err = nil
			if parent := filepath.Dir(dir); parent != dir {
				found, err = s.Config(parent)
			}
		}
		return configResult{found, err}
	})
	return result.config, result.err
}

func (s *Snapshot) readConfig(path string) (*config.Config, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return defaultConfig, err
	}
	parsed, err := config.Parse(path, syntax.Decode(raw))
	if mistake, ok := errors.AsType[*config.Error](err); ok {
		mistake.File = Relative(s.Dir, path)
		return defaultConfig, mistake
	}
	return parsed, nil
}
