package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return filepath.Join("/", path)
}

// realPath resolves the symlinks in as much of an absolute path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// firstExisting falls back to the first path.
func firstExisting(paths ...string) string {
	return paths[max(0, slices.IndexFunc(paths, exists))]
}

func isInside(path, dir string) bool {
	return strings.HasPrefix(path, dir+"/")
}

func under(dir string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

// entriesWithPrefix stands in for a glob, which would misread a folder with brackets in its name.
func entriesWithPrefix(dir, prefix string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// distinct drops zero values and repeats, and keeps the order.
func distinct[T comparable](values []T) []T {
	var zero T
	var kept []T
	for _, value := range values {
		if value != zero && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

func filter[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !keep(value) })
}
