package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEachRemedyNamesATestThatExists(t *testing.T) {
	t.Parallel()
	read := func(pattern string) (all string) {
		paths, _ := filepath.Glob(pattern) // it is well formed
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			all += string(content)
		}
		return all
	}
	page, tests := read("../../docs/remedies.md"), read("*_test.go")+read("../../internal/*/*_test.go")
	testName := regexp.MustCompile(`\bTest[A-Z]\w+`)
	for _, name := range testName.FindAllString(page, -1) {
		if !strings.Contains(tests, "\nfunc "+name+"(") {
			t.Errorf("docs/remedies.md names %s, which does not exist", name)
		}
	}
	for i := range 16 {
		remedy := fmt.Sprintf("%c%d", 'A'+i/8, i%8+1)
		_, rest, _ := strings.Cut(page, "\n| "+remedy+" |")
		if row, _, _ := strings.Cut(rest, "\n"); !testName.MatchString(row) {
			t.Errorf("docs/remedies.md names no test for %s", remedy)
		}
	}
}
