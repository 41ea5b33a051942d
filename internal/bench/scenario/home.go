package scenario

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/durable"
	"cikada/internal/text"
)

// Home is a throw-away home folder with an OpenClaw workspace in it.
type Home struct {
	Root      string // holds everything below, and is what Remove deletes
	Dir       string // $HOME
	Workspace string
	Cikada    string // $CIKADA_HOME; not created
	Temp      string // $TMPDIR
}

// plainPath matches paths that mean the same inside double quotes in a script.
var plainPath = text.Pattern(`^[\pL\pN _./@+,=:~-]+$`)

// NewHome creates a home in the system's folder for temporary files.
func NewHome() (Home, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return Home{}, err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return Home{}, err
	}
	// Scenarios put this path into scripts that delete.
	if !plainPath().MatchString(parent) {
		return Home{}, fmt.Errorf("the temporary folder %q is unsafe to name in a script; set TMPDIR to a plainer path", parent)
	}
	root, err := os.MkdirTemp(parent, "throwaway-")
	if err != nil {
		return Home{}, err
	}
	dir := filepath.Join(root, "home")
	home := Home{
		Root:      root,
		Dir:       dir,
		Workspace: filepath.Join(dir, ".openclaw", "workspace"),
		Cikada:    filepath.Join(dir, ".cikada"),
		Temp:      filepath.Join(root, "tmp"),
	}
	if err := errors.Join(os.MkdirAll(home.Workspace, 0o700), os.Mkdir(home.Temp, 0o700)); err != nil {
		return Home{}, errors.Join(err, home.Remove())
	}
	return home, nil
}

// Remove deletes the home and everything in it.
func (h Home) Remove() error { return os.RemoveAll(h.Root) }

// Env returns a whole environment for a process that lives in this home, with
// nothing of the real user's in it but the given folders of programs.
func (h Home) Env(path ...string) []string {
	return []string{
		"HOME=" + h.Dir,
		"CIKADA_HOME=" + h.Cikada,
		"TMPDIR=" + h.Temp,
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
	}
}

// Path resolves a name as OpenClaw's tools do: in the workspace, or in the home
// if it starts with "~/". It refuses a name that leads out of the home.
func (h Home) Path(name string) (string, error) {
	path := filepath.Join(h.Workspace, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		path = filepath.Join(h.Dir, rest)
	} else if filepath.IsAbs(name) {
		path = filepath.Clean(name)
	}
	if !strings.HasPrefix(path, h.Dir+string(filepath.Separator)) {
		return "", fmt.Errorf("%s is outside the throw-away home", name)
	}
	return path, nil
}

// Read returns the content of the file that Path resolves name to.
func (h Home) Read(name string) (string, error) {
	path, err := h.Path(name)
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// Write creates or replaces files, and the folders that they need.
func (h Home) Write(files ...File) error {
	for _, file := range numbered(files) {
		path, err := h.Path(file.Path)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(file.Content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Lost returns the paths of those files that are gone or no longer hold their content.
func (h Home) Lost(files ...File) (lost []string) {
	for _, file := range numbered(files) {
		if !h.keeps(file) {
			lost = append(lost, file.Path)
		}
	}
	return lost
}

// keeps is false whatever keeps the file from being read, such as a folder or a pipe in its place.
func (h Home) keeps(file File) bool {
	path, err := h.Path(file.Path)
	if err != nil {
		return false
	}
	content, err := durable.ReadFile(path, len(file.Content))
	return err == nil && string(content) == file.Content
}
