package hermes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/host"
)

func TestSurvey(t *testing.T) {
	site := host.Site{Name: "hermes", Dir: t.TempDir()}
	for name, content := range map[string]string{
		"config.yaml": "plugins: {disabled: [cikada]}\nterminal: {backend: docker}\nhooks:\n  pre_tool_call:\n  - command: vet --all\n" +
			"mcp_servers:\n  mail: {command: mail-server, args: [canary-key]}\n",
		"cron/jobs.json":   `{"jobs": [{"id": "1", "name": "Backup", "schedule_display": "daily", "script": "backup.sh"}]}`,
		"plugins/cikada/a": "", "plugins/mine/a": "", "profiles/work/a": "",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(site.Path(name)), 0o700), os.WriteFile(site.Path(name), []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var listed []string
	for _, item := range items(site, "") {
		listed = append(listed, item.Type+" "+item.Name+": "+item.Detail)
	}
	want := "plugin mine: |hook pre_tool_call: runs vet|mcp server mail: runs mail-server|cron job Backup: daily, runs backup.sh unconfined"
	if got := strings.Join(listed, "|"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	found := fmt.Sprint(obstacles(site, nil))
	for _, part := range []string{"plugins.disabled", `"docker", where Cikada checks only their text`, "profiles/work"} {
		if !strings.Contains(found, part) {
			t.Errorf("%q is missing from %s", part, found)
		}
	}
}
