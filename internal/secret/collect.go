package secret

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Known is one of the owner's secrets.
type Known struct {
	// Value is the secret itself. It may be only part of its variable, such as the password of a URL.
	Value string
	// Name is safe to show: an environment variable, or such as "STRIPE_KEY in ~/.env".
	Name    string
	Service string
	// Variable is the variable or key that holds the value, if any. It equals Name for the environment.
	Variable string

	home      *home
	standsFor string
}

// Limits that keep a hook quick whatever a path turns out to be.
const (
	maxFileBytes     = 1 << 20
	maxFolderBytes   = 4 << 20
	maxFolderEntries = 256
	maxFolderDepth   = 3
)

// Collect returns the owner's secret values: those in environ, in the given files and folders,
// and in the [Stores] that keep theirs as text. What cannot be read is passed over,
// as are values so short or common that watching for them would raise false alarms.
func Collect(home string, environ []string, files []string) []Known {
	var known []Known
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		known = append(known, inField(field{name: name, value: value}, false)...)
	}
	for _, path := range files {
		known = append(known, inPath(path, home, nil)...)
	}
	for _, store := range Stores(home, environ...) {
		for _, path := range store.part(store.spec.values) {
			known = append(known, inPath(path, home, &store)...)
		}
	}
	return distinct(known)
}

// InFile returns the secrets in the first megabyte of a file that is about to be sent:
// by their shape, and by their names if it is a file of settings.
func InFile(path string) []Known {
	name := filepath.Base(path)
	return distinct(placed(inAnyFile(readRegular(path), name), name, ""))
}

func inAnyFile(text, name string) []Known {
	switch {
	case holdsCredentials(name):
		return append(inCredentials(text, name, true), byShape(text)...)
	case isSettings(name, text):
		return append(inSettings(text, false), byShape(text)...)
	}
	return byShape(text)
}

// Keys returns the secrets in the text of one of the store's files, each with its homes.
func (s *Store) Keys(path, text string) []Known {
	known := distinct(inSecretFile(path, text, s.places.home, s.Service, slices.Contains(s.part(s.spec.values), path)))
	if len(known) == 0 {
		return nil
	}
	if s.NamesServers(path) {
		return housed(known, text, s.Domains())
	}
	// AWS keeps its keys in one file and their servers in another.
	if text = ""; s.Lending == AsItIs {
		for _, settings := range s.part(s.spec.servers) {
			text += readRegular(settings) + "\n"
		}
	}
	return housed(known, text, s.Domains())
}

// inSecretFile reads a file that is expected to hold secrets.
func inSecretFile(path, text, home, service string, certain bool) []Known {
	name := filepath.Base(path)
	found := append(inCredentials(text, name, certain || holdsCredentials(name)), byShape(text)...)
	return placed(found, abbreviate(path, home), cmp.Or(service, serviceIn(name)))
}

// inPath reads a file or a folder, which may be a store's.
func inPath(path, home string, store *Store) []Known {
	var known []Known
	budget := maxFolderBytes
	for _, file := range filesUnder(path) {
		text := readRegular(file)
		if store != nil {
			known = append(known, store.Keys(file, text)...)
		} else {
			known = append(known, inSecretFile(file, text, home, "", file == path)...)
		}
		if budget -= len(text); budget <= 0 {
			break
		}
	}
	return known
}

// placed adds to each secret where it was found, and that place's service if it has none of its own.
func placed(known []Known, place, service string) []Known {
	for i := range known {
		known[i].Name += " in " + place
		known[i].Service = cmp.Or(known[i].Service, service)
	}
	return known
}

func abbreviate(path, home string) string {
	if rest, ok := strings.CutPrefix(path, filepath.Clean(home)+"/"); ok {
		return "~/" + rest
	}
	return path
}

// distinct keeps a value once for each variable that holds it, or once if none does.
func distinct(known []Known) []Known {
	var kept []Known
	seen := map[[2]string]bool{}
	for _, k := range known {
		if !seen[[2]string{k.Value, k.Variable}] {
			kept = append(kept, k)
		} else if k.home != nil {
			// A store's file may have been searched as an ordinary one before.
			first := &kept[slices.IndexFunc(kept, func(other Known) bool { return other.Value == k.Value })]
			first.home = cmp.Or(first.home, k.home)
		}
		seen[[2]string{k.Value, k.Variable}], seen[[2]string{k.Value, ""}] = true, true
	}
	return kept
}

// filesUnder returns path itself, or the files of a folder with the shallowest first.
func filesUnder(path string) []string {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		return []string{path}
	}
	var files []string
	folders, left := []string{path}, maxFolderEntries
	for range maxFolderDepth {
		var deeper []string
		for _, folder := range folders {
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				if left--; left < 0 {
					return files
				}
				if child := filepath.Join(folder, entry.Name()); entry.IsDir() {
					deeper = append(deeper, child)
				} else {
					files = append(files, child)
				}
			}
		}
		folders = deeper
	}
	return files
}

// readRegular returns the start of a regular file, and nothing for anything else.
func readRegular(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	// The path may have become a FIFO since.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := io.ReadAll(io.LimitReader(file, maxFileBytes))
	return strings.TrimPrefix(string(data), "\ufeff")
}
