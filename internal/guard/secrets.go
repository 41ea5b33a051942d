package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cikada/internal/secret"
)

// collectSecrets gathers the owner's secret values from the usual places and some more files.
func (s scene) collectSecrets(more []string) *secret.Set {
	files := slices.Concat(s.Host.SecretFiles, more)
	for _, folder := range slices.Concat([]string{s.UserHome}, s.adopted, s.Host.Workspaces) {
		files = append(files, filepath.Join(folder, ".env"))
	}
	return secret.NewSet(secret.Collect(s.UserHome, os.Environ(), files))
}

// watchedSecrets adds the secrets in files that a command reads, such as a project's own .env,
// to those that the proxy looks for.
type watchedSecrets struct {
	collect func(more []string) *secret.Set

	mutex   sync.Mutex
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

func (w *watchedSecrets) set() *secret.Set {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.current == nil {
		w.current = w.collect(w.read)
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
