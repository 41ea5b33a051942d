package backup

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cikada/internal/seal"
)

// FuzzFrames wants an archive that is damaged or cut short never to read as a whole one.
func FuzzFrames(f *testing.F) {
	box, err := seal.New(make([]byte, seal.KeySize))
	if err != nil {
		f.Fatal(err)
	}
	file, err := os.Create(filepath.Join(f.TempDir(), "archive"))
	if err != nil {
		f.Fatal(err)
	}
	defer file.Close()
	written := &frames{box: box, file: file}
	for _, frame := range []string{"first ", "second", ""} {
		if err := written.put([]byte(frame)); err != nil {
			f.Fatal(err)
		}
	}
	plain := []byte("first second")
	whole, _ := os.ReadFile(file.Name())
	f.Add(uint8(0), []byte{}, uint8(0))
	f.Add(uint8(0), []byte{}, uint8(9))
	f.Add(uint8(2), []byte{0xff}, uint8(0))
	f.Fuzz(func(t *testing.T, at uint8, damage []byte, cut uint8) {
		damaged := slices.Clone(whole)
		copy(damaged[int(at)%len(whole):], damage)
		damaged = damaged[:len(whole)-int(cut)%len(whole)]
		if err := os.WriteFile(file.Name(), damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = file.Seek(0, io.SeekStart)
		content, err := io.ReadAll(&frames{box: box, file: file})
		if (err == nil) != bytes.Equal(damaged, whole) || !bytes.HasPrefix(plain, content) {
			t.Fatalf("it reads as %q (%v)", content, err)
		}
	})
}
