package guard

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/durable"
	"cikada/internal/json5"
	"cikada/internal/realpath"
)

func (s scene) isHostSettings(path string) bool {
	return s.Host.Settings != "" && path == realpath.Resolve(s.Host.Settings)
}

// maskedSettings returns what the agent reads in place of the host's config, if a path leads there.
func (s scene) maskedSettings(by cik.Actor, path string) (masked string, ok bool) {
	if by.Origin == cik.Guest || !s.isHostSettings(path) {
		return "", false
	}
	content, _ := readUpTo(path, 1<<22)
	settings, err := json5.Decode(content)
	if err != nil {
		return "", false
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(s.secrets().Mask(settings))
	return out.String(), err == nil
}

// readMasked points the host's read tool at a masked copy of the config or of a file with logins or keys.
func (t *turn) readMasked() (answer Answer, ok bool) {
	if t.event.Tool != "read" {
		return answer, false
	}
	for _, path := range resolveAll(t.pathsRead(), realpath.Resolve) {
		masked, ok := t.maskedSettings(t.run.By, path)
		if t.zones.At(path).Masked && len(t.outside("read", []string{path})) == 0 {
			shown, logins := t.maskLogins(path)
			masked, ok = shown, len(logins) > 0
		}
		if file := t.keyFileForTool(path); file != nil && len(t.outside("read", []string{path})) == 0 {
			masked, ok = file.masked, true
			rememberKeyFiles(t.tx, file)
		}
		copied := filepath.Join(t.Home, "masked", fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))), filepath.Base(path))
		if !ok || os.MkdirAll(filepath.Dir(copied), 0o700) != nil || durable.WriteFile(copied, []byte(masked), 0o600) != nil {
			continue
		}
		answer = t.gateCall(nil)
		answer.Params = maps.Clone(t.event.Params)
		for _, name := range []string{"path", "file_path", "filePath"} {
			if answer.Params[name] != nil {
				answer.Params[name] = copied
			}
		}
		return answer, true
	}
	return answer, false
}
