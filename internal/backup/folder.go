// Package backup copies Cikada's home into a folder within it, and packs such a folder into an encrypted file.
package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"cikada/internal/durable"
	"cikada/internal/ledger"
)

// Shelf is a folder of numbered copies. Each holds a key, so they stay in the home, which the agent cannot read.
type Shelf string

// Kept has the backups of a home.
func Kept(home string) Shelf { return Shelf(filepath.Join(home, "backups")) }

// Damaged has the ledgers that a recovery has replaced.
func Damaged(home string) Shelf { return Shelf(filepath.Join(home, "damaged")) }

// List returns the copies, oldest first.
func (s Shelf) List() (folders []string) {
	listed, _ := os.ReadDir(string(s)) // there may be none
	for _, found := range listed {
		if found.IsDir() && numberOf(found.Name()) > 0 {
			folders = append(folders, filepath.Join(string(s), found.Name()))
		}
	}
	return folders
}

func numberOf(name string) (number int) {
	_, _ = fmt.Sscanf(name, "%5d_", &number) // any other name has none
	return number
}

// Draft makes an empty folder that is no copy yet.
func (s Shelf) Draft() (string, error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(string(s), "draft-")
}

// Add makes a draft the newest copy, durably. Its number, unlike its date, does not depend on the clock.
func (s Shelf) Add(draft string) (string, error) {
	number := 1
	for _, folder := range s.List() {
		number = max(number, numberOf(filepath.Base(folder))+1)
	}
	folder := filepath.Join(string(s), fmt.Sprintf("%05d_%s", number, time.Now().Format(time.DateOnly)))
	if err := Sync(draft); err != nil {
		return "", err
	}
	return folder, errors.Join(os.Rename(draft, folder), durable.SyncDir(string(s)), durable.SyncDir(filepath.Dir(string(s))))
}

// Sync makes a folder durable with all that it holds.
func Sync(folder string) error {
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return durable.SyncDir(path) // which syncs a file too
	})
}

// Fill copies the ledger of a home or a backup into an empty folder, with the saved files.
func Fill(folder, from string) error {
	if err := ledger.CopyTo(from, folder); err != nil {
		return err
	}
	// A change is booked after its journal is written, so journals that are copied later lack nothing.
	return copyMissing(filepath.Join(from, "journal"), filepath.Join(folder, "journal"))
}

// AddSettings copies the settings that a folder lacks. Those that it has are the newer ones.
func AddSettings(folder, from string) error {
	for _, name := range []string{"config.toml", "folders.json", "commands", "services", "hosts", "paused"} {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			continue
		}
		if err := copyMissing(filepath.Join(from, name), filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// copyMissing copies a file or folder, if there is one, for the owner alone. It follows links.
func copyMissing(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer source.Close()
	if info, err := source.Stat(); err != nil || !info.IsDir() {
		return errors.Join(err, create(to, source))
	}
	names, err := source.Readdirnames(-1)
	err = errors.Join(err, os.Mkdir(to, 0o700))
	for _, name := range names {
		if err == nil {
			err = copyMissing(filepath.Join(from, name), filepath.Join(to, name))
		}
	}
	return err
}

func create(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
