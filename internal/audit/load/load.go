// Package load finds the skills and workspaces under a path and reads them as text.
//
// It runs nothing, follows no link out of what it was given, and lists every file that it does not read whole.
package load

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// What is read at most. Whatever lies beyond is listed as skipped, and an archive beyond is refused.
const (
	MaxFileBytes   = 8 << 20
	MaxTargetBytes = 48 << 20
	MaxTargetFiles = 20_000

	maxArchiveBytes   = 2 << 30
	maxArchiveEntries = 500_000
	// maxRatio bounds how far an archive may grow, once it is past freeBytes.
	maxRatio, freeBytes = 200, 16 << 20
	maxNesting          = 2
)

// Root is a folder, file, archive or repository that is ready to be searched.
type Root struct {
	// Shown is how its targets' paths begin.
	Shown string
	// dir is a real path, and only is set where one file in it is meant.
	dir, only string
	// temporary roots came from elsewhere, so no link may lead out of them.
	temporary string
	// links are those of an archive, which are never made.
	links map[string]string
}

// Open prepares what the user typed. The caller closes it.
func Open(ctx context.Context, typed string) (*Root, error) {
	info, err := os.Stat(typed)
	switch {
	case err != nil && isRepository(typed):
		return clone(ctx, typed)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no %q; give a skill's folder, a folder of skills, an archive or a git URL", typed)
	case err != nil:
		return nil, fmt.Errorf("%w; mend its permissions", err)
	}
	resolved, err := filepath.Abs(typed)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	root := &Root{Shown: filepath.Clean(typed), dir: resolved}
	switch {
	case err != nil || info.IsDir():
		return root, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%q is neither a folder nor a file; give a skill's folder or an archive", typed)
	case isArchiveFile(resolved):
		return unpack(ctx, root.Shown, resolved, info.Size())
	case isSkillFile(filepath.Base(typed)):
		return Open(ctx, filepath.Dir(typed))
	}
	root.Shown, root.dir, root.only = filepath.Dir(root.Shown), filepath.Dir(resolved), filepath.Base(resolved)
	return root, nil
}

// Close removes what was unpacked or cloned.
func (r *Root) Close() {
	if r.temporary != "" {
		os.RemoveAll(r.temporary)
	}
}

func newTemporary(shown string) (*Root, error) {
	dir, err := os.MkdirTemp("", "cikada-scan-")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w; set TMPDIR to one that you can write", err)
	}
	return &Root{Shown: shown, dir: dir, temporary: dir}, nil
}

func isSkillFile(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// cause drops the path from an error, since the report gives it.
func cause(err error) string {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return err.Error()
}
