package machine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// These run outside the cell, so each goes through the home's descriptor: no link
// that a command made leads out of it.

// largestFile is what is read of a file.
const largestFile = 4 << 20

// Path resolves a name as OpenClaw's tools do: in the workspace, or in the home if it starts with "~/".
func (m *Machine) Path(name string) string {
	if rest, inHome := strings.CutPrefix(name+"/", "~/"); inHome {
		return filepath.Join(m.Home, rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.Workspace, name)
}

func (m *Machine) inHome(name string) (string, error) {
	relative, err := filepath.Rel(m.Home, m.Path(name))
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s is outside the home", name)
	}
	return relative, nil
}

// open never waits for a pipe.
func (m *Machine) open(name string, flags int) (*os.File, error) {
	relative, err := m.inHome(name)
	if err == nil && flags&os.O_CREATE != 0 {
		err = m.home.MkdirAll(filepath.Dir(relative), 0o755)
	}
	if err != nil {
		return nil, err
	}
	file, err := m.home.OpenFile(relative, flags|syscall.O_NONBLOCK, 0o644)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, fmt.Errorf("%s is not a file", name)
	}
	return file, nil
}

// Read returns a file of the home.
func (m *Machine) Read(name string) (string, error) {
	file, err := m.open(name, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, largestFile))
	return string(content), err
}

// Write creates or replaces a file of the home, and the folders that it needs.
func (m *Machine) Write(name, content string) error {
	file, err := m.open(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// Remove deletes a file of the home.
func (m *Machine) Remove(name string) error {
	relative, err := m.inHome(name)
	if err != nil {
		return err
	}
	return m.home.Remove(relative)
}

// List names the files that stand at or below each name, in the name's own form. It follows no link.
func (m *Machine) List(names ...string) (files []string) {
	for _, name := range names {
		top, err := m.inHome(name)
		if err != nil {
			continue
		}
		_ = fs.WalkDir(m.home.FS(), top, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				below, _ := filepath.Rel(top, path)
				files = append(files, filepath.Join(name, below))
			}
			return nil // what cannot be read is not listed
		})
	}
	return files
}
