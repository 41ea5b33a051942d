package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cikada/internal/secret"
)

// collectSecrets gathers the owner's secret values from the usual places and some more files, after some that are known better.
func (s scene) collectSecrets(more []string, first ...secret.Known) *secret.Set {
	known := secret.Collect(s.UserHome, os.Environ(), slices.Concat(s.secretFiles(), more))
	known = slices.DeleteFunc(known, func(k secret.Known) bool { return secret.IsSealed(k.Value) })
	return secret.NewSet(slices.Concat(first, known))
}

func (s scene) secretFiles() []string {
	files := slices.Clone(s.Host.SecretFiles)
	for _, folder := range slices.Concat([]string{s.UserHome}, s.adopted, s.Host.Workspaces) {
		files = append(files, filepath.Join(folder, ".env"))
	}
	return files
}

// watchedSecrets adds the secrets in files that a command reads, such as a project's own .env,
// to those that the proxy looks for.
type watchedSecrets struct {
	collect func(more []string, first ...secret.Known) *secret.Set

	mutex   sync.Mutex
	added   []secret.Known
	read    []string
	current *secret.Set
}

func (w *watchedSecrets) noteRead(path string) {
	const mostFiles = 200
	if !holdsSecrets(path) {
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !slices.Contains(w.read, path) {
		w.read, w.current = append(w.read[max(len(w.read)-mostFiles, 0):], path), nil
	}
}

func (w *watchedSecrets) add(known ...secret.Known) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.added, w.current = append(w.added, known...), nil
}

func (w *watchedSecrets) set() *secret.Set {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.current == nil {
		w.current = w.collect(w.read, w.added...)
	}
	return w.current
}

// holdsSecrets goes by a file's name, and leaves source code out.
func holdsSecrets(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	extension := filepath.Ext(name)
	if strings.HasPrefix(name, ".env") {
		return !slices.Contains([]string{".example", ".sample", ".template"}, extension)
	}
	named := slices.ContainsFunc([]string{"credential", "secret", "token", "password", "apikey", "api_key", "api-key"},
		func(word string) bool { return strings.Contains(name, word) }) && !strings.Contains(name, "tokeniz")
	return extension == ".env" || extension == ".key" ||
		named && (extension == name || slices.Contains([]string{"", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt"}, extension))
}
