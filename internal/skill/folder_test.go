package skill

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cikada/internal/realpath"
)

func TestFindGoesAsDeepAsOpenClaw(t *testing.T) {
	root := realpath.Resolve(t.TempDir())
	want := []string{root + "/a/b/c/d/e/deep", root + "/a/near"}
	for _, folder := range want {
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, Manifest), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if got := Find(root); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
