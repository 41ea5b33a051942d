package journal

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"cikada/internal/seal"
)

// FuzzDamage cuts and overwrites a journal. It must be refused, or give its first records and their content unchanged.
func FuzzDamage(f *testing.F) {
	box, _ := seal.New(make([]byte, 32))
	folder := f.TempDir()
	path, saved := filepath.Join(folder, "journal"), filepath.Join(folder, "saved")
	must := func(err error) {
		if err != nil {
			f.Fatal(err)
		}
	}
	must(os.WriteFile(saved, []byte("content"), 0o600))
	info, _ := os.Lstat(saved)
	written := New(path, box)
	must(written.Created("/a"))
	must(written.SavePath(saved, info, true))
	must(written.HadMode("/b", 0o640))
	must(written.Close())
	whole, _ := os.ReadFile(path)
	f.Add(uint16(0), []byte{}, uint16(0))
	f.Add(uint16(len(formatLine)), []byte{0xff}, uint16(0))
	f.Add(uint16(len(whole)-9), make([]byte, 9), uint16(3))
	f.Fuzz(func(t *testing.T, at uint16, damage []byte, cut uint16) {
		damaged := slices.Clone(whole)
		copy(damaged[int(at)%len(whole):], damage)
		if err := os.WriteFile(path, damaged[:len(whole)-int(cut)%len(whole)], 0o600); err != nil {
			t.Fatal(err)
		}
		j, err := Open(path, box)
		if err != nil {
			if len(damage) == 0 {
				t.Fatalf("a journal that is only cut short is refused: %v", err)
			}
			return
		}
		defer j.Close()
		if len(damage) == 0 && cut == 0 && len(j.records) != len(written.records) {
			t.Fatalf("it has %d records", len(j.records))
		}
		for i, record := range j.records {
			if !reflect.DeepEqual(record.Path, written.records[i].Path) || record.Op != written.records[i].Op || record.Mode != written.records[i].Mode {
				t.Fatalf("record %d is %+v", i, record)
			}
			if !record.hasContent() {
				continue
			}
			if content, err := io.ReadAll(j.framesAt(record.content)); string(content) != "content" {
				t.Fatalf("the saved file is %q (%v)", content, err)
			}
		}
	})
}
