package filetool

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Meanings returns each absolute path that the host may take a typed path for, likeliest
// first. The host repairs what models type, so a guard must check every reading.
func Meanings(typed, workspace, home string) []string {
	repaired := typed
	if bare := strings.TrimRight(typed, ">"); strings.HasSuffix(bare, "</arg_value") {
		repaired = strings.TrimSuffix(bare, "</arg_value")
	}
	spaced := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, strings.TrimSpace(repaired))
	var meanings []string
	for _, path := range []string{repaired, typed, spaced} {
		forms := []string{strings.TrimPrefix(path, "@"), path}
		if _, err := os.Lstat(filepath.Join(workspace, path)); err == nil {
			slices.Reverse(forms)
		}
		for _, form := range forms {
			// An absolute path reaches the kernel as it is, where ".." after a link means something else.
			form = absolute(form, workspace, home)
			for _, meaning := range []string{form, filepath.Clean(form)} {
				if !slices.Contains(meanings, meaning) {
					meanings = append(meanings, meaning)
				}
			}
		}
	}
	return meanings
}

func absolute(path, workspace, home string) string {
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" && filepath.IsAbs(address.Path) {
		return address.Path
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(workspace, path)
}
