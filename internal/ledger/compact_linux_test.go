package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func peakMemory(t *testing.T) (bytes int) {
	status, err := os.ReadFile("/proc/self/status")
	must(t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &bytes)
	must(t, err)
	return bytes << 10
}

func TestCompactingNeitherHoldsTheLedgerInMemoryNorLeavesACopy(t *testing.T) {
	const megabytes = 48
	l, err := Create(filepath.Join(t.TempDir(), "Anna's home"))
	must(t, err)
	defer l.Close()
	// A small cache lets a small ledger show it.
	_, err = l.db.Exec("PRAGMA cache_size = -1024")
	must(t, err)
	update(t, l, func(tx *Tx) {
		for n := range 16 * megabytes {
			tx.exec("INSERT INTO contents VALUES ('/w', ?, zeroblob(65536))", fmt.Sprint(n))
		}
	})
	files, _ := filepath.Glob(l.home + "/*")
	before := peakMemory(t)
	must(t, l.Compact())
	if grown := (peakMemory(t) - before) >> 20; grown > megabytes/3 {
		t.Errorf("it took %d MB more", grown)
	}
	if left, _ := filepath.Glob(l.home + "/*"); len(left) != len(files) {
		t.Errorf("the home had %q, and now has %q", files, left)
	}
}
