package install

import (
	"strings"
	"testing"
)

// FuzzDotenv wants a last line to count whatever stands before it.
func FuzzDotenv(f *testing.F) {
	f.Add("\uFEFFexport A = 'b' # c\r\nB=\"d\ne\"\nC=")
	f.Fuzz(func(t *testing.T, content string) {
		variables := parseDotenv(content + "\nLAST=1\n")
		for name, value := range variables {
			if !strings.Contains(content+"LAST=1", name) || !strings.Contains(content+"LAST=1", value) {
				t.Fatalf("%q=%q is made up", name, value)
			}
		}
		if variables["LAST"] != "1" {
			t.Fatalf("the last line gives %q", variables["LAST"])
		}
	})
}
