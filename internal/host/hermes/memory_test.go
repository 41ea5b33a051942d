package hermes

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"cikada/internal/host"
)

func TestMemoryCallsAreWrites(t *testing.T) {
	home := t.TempDir()
	if err := errors.Join(os.Mkdir(home+"/memories", 0o700), os.WriteFile(home+"/memories/USER.md", []byte("Likes tea.\n§\nHas a cat.\n§\nRuns."), 0o600)); err != nil {
		t.Fatal(err)
	}
	call := memory(host.Input{Fields: map[string]any{"target": "user", "operations": []operation{
		{Action: "replace", OldText: "tea", Content: " Likes coffee. "}, {Action: "remove", OldText: "cat"},
		{Action: "add", Content: "Runs."}, {Action: "add", Content: "HELD"}, {Action: "replace", OldText: "dog", Content: "Swims."},
	}}}, home)
	content, _ := call.Params["content"].(string)
	if want := "Likes coffee.\n§\nRuns.\n§\nHELD\n§\nSwims."; content != want || call.Params["path"] != home+"/memories/USER.md" {
		t.Fatalf("got %q, want the content %q", call.Params, want)
	}
	got := fmt.Sprint(call.Rewrite(map[string]any{"content": strings.Replace(content, "HELD\n§\n", "", 1)}))
	if want := "map[operations:[{replace Likes coffee. Likes tea.} {replace Swims. Has a cat.}] target:user]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if left := call.Rewrite(map[string]any{"content": "Likes tea.\n§\nHas a cat.\n§\nRuns.\n"}); left != nil {
		t.Errorf("a call of which nothing is accepted became %v", left)
	}
}
