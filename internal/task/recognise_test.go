package task

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTaskFilesAreRecognisedHoweverDamaged(t *testing.T) {
	for _, name := range fixtureNames() {
		var siblings []string
		if strings.HasPrefix(name, "cron") { // holds no work, so only its folder tells
			siblings = []string{"PROJECT.md"}
		}
		clean := string(fixture(t, name))
		for _, damaged := range []string{clean, clean[1:], clean[:len(clean)-3], clean + "x", "[" + clean + "]", string(quote(clean)),
			`{"terraform_version": "1.9", "lastChecks": {},` + clean[1:], strings.ReplaceAll(clean, `"`, `'`) + ",",
			strings.ReplaceAll(clean, "_", `\u005f`) + "}"} {
			for _, content := range savings([]byte(damaged)) {
				if !Recognise(filepath.Base(name), content, siblings) {
					t.Errorf("%s is not recognised as %.50q", name, content)
				}
			}
		}
	}
	if !Recognise("State.JSON", []byte(`{"current_task": 7}`), nil) {
		t.Error("a wrong type got a file out of the check")
	}
	if !Recognise(stateName, []byte(`{"command": "canary"}`), []string{"PROJECT.md", "decisions.md", todosName}) {
		t.Error("a file among the skill's others is not recognised")
	}
}

func TestOtherProjectsFilesAreLeftAlone(t *testing.T) {
	for _, c := range [][2]string{
		{stateName, `{"version": 4, "terraform_version": "1.9.0", "serial": 3, "outputs": {"result": {"value": "a"}}, "resources": []}`},
		{stateName, `{"todos": [{"id": 1, "text": "Milk"}], "visibilityFilter": "SHOW_ALL", "ui": {"current_task": null}}`},
		{stateName, `{"lastChecks": {"email": 1767225600}, "last_check": "2026-01-01", "health_status": "ok"}`},
		{stateName, `{"progress": {"completed": 3, "in_progress": 2}, "url": "https://example.com"}`},
		{stateName, `{"phase": "night", "players": [`},
		{stateName, ``},
		{todosName, `[{"userId": 1, "id": 1, "title": "Milk", "completed": false}]`},
		{todosName, `{"todos": [{"id": "a1", "title": "Milk", "done": false, "priority": "high", "createdAt": 1}], "nextId": 2}`},
		{"package.json", `{"current_task": "a"}`},
	} {
		for _, siblings := range [][]string{nil, {"main.tf", stateName, todosName}, {"PROJECT.md", c[0]}} {
			if Recognise(c[0], []byte(c[1]), siblings) {
				t.Errorf("%s among %v is taken for a task file", c[1], siblings)
			}
		}
	}
}
