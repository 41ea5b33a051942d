package load

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"
)

func TestUnpackingLeavesNothingOutsideItsFolder(t *testing.T) {
	var tarred, packed bytes.Buffer
	w := tar.NewWriter(&tarred)
	_ = w.WriteHeader(&tar.Header{Name: "a/..", Typeflag: tar.TypeReg, Size: 6})
	_, _ = w.Write([]byte("canary"))
	w.Close()
	g := gzip.NewWriter(&packed)
	_, _ = g.Write([]byte("canary"))
	g.Close()
	for name, content := range map[string][]byte{"a.tar": tarred.Bytes(), ".gz": packed.Bytes(), "...gz": packed.Bytes()} {
		archive, outer := filepath.Join(t.TempDir(), name), t.TempDir()
		temp := filepath.Join(outer, "temp")
		if os.WriteFile(archive, content, 0o600) != nil || os.Mkdir(temp, 0o700) != nil {
			t.Fatal("cannot write the archive")
		}
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", temp)
			root, err := Open(t.Context(), archive)
			if err != nil {
				t.Fatal(err)
			}
			if places := root.Find(nil).Places; len(places) != 1 || places[0].List().Read().Files[0].Text != "canary" {
				t.Errorf("its content is not audited: %+v", places)
			}
			root.Close()
			for _, folder := range []string{outer, temp} {
				if left, _ := filepath.Glob(filepath.Join(folder, "*-*")); len(left) > 0 {
					t.Errorf("it left %q", left)
				}
			}
		})
	}
}
