package fuzzing

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestNoFileCanBeOpenedOnceLockedOut(t *testing.T) {
	const variable = "CIKADA_TEST_LOCKED_OUT_OF"
	if home := os.Getenv(variable); home != "" {
		if err := lockOut(); err != nil {
			t.Fatal(err)
		}
		_, listing := os.ReadDir(home)
		_, reading := os.ReadFile(filepath.Join(home, "canary"))
		for _, err := range []error{listing, reading, os.WriteFile(filepath.Join(home, "new"), nil, 0o600)} {
			if !errors.Is(err, fs.ErrPermission) {
				t.Errorf("got %v", err)
			}
		}
		return
	}
	if err := canLockOut(); err != nil {
		t.Skip(err)
	}
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "canary"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = []string{variable + "=" + home}
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}
