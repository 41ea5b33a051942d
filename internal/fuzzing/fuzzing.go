// Package fuzzing keeps a fuzzer's made-up paths away from this machine. Only tests import it.
package fuzzing

import (
	"flag"
	"testing"
)

// Confine is for a target whose code looks at the files that its input names. The process that tries new inputs
// can then open no file and no TCP connection. Where that cannot be arranged, only the seeds are run.
func Confine(f *testing.F) {
	f.Helper()
	switch {
	case flag.Lookup("test.fuzzworker").Value.String() == "true":
		if err := lockOut(); err != nil {
			f.Fatal(err)
		}
	case flag.Lookup("test.fuzz").Value.String() != "":
		if err := canLockOut(); err != nil {
			f.Skipf("its inputs could name your files, so it needs Linux with Landlock and CGO_ENABLED=0: %v", err)
		}
	}
}
