package opencode

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/host"
)

func TestSurvey(t *testing.T) {
	t.Setenv("OPENCODE_PURE", "")
	site := host.Site{Name: "opencode", Dir: t.TempDir()}
	for name, content := range map[string]string{
		"opencode.jsonc": `{"plugin": ["a", ["b", {"key": "canary-key"}]], /* Mine */ "mcp": {"mail": {"command": ["mail-server", "canary-key"]}}}`,
		pluginFile:       string(plugin), "plugin/mine.ts": `"tool.execute.before"`, "tools/count.js": "",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(site.Path(name)), 0o700), os.WriteFile(site.Path(name), []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var listed []string
	for _, item := range items(site, "") {
		listed = append(listed, item.Name+":"+item.Detail)
	}
	if got, want := strings.Join(listed, " "), "mine.ts: count.js: a: b: mail:runs mail-server"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if found := cautions(site, nil); len(found) != 1 || !strings.Contains(found[0], "mine.ts") {
		t.Errorf("got %q, want the owner's plugin alone", found)
	}
}
