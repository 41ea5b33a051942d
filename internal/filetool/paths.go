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
	repaired := repair(typed)
	spaced := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, strings.TrimSpace(repaired))
	var meanings []string
	for _, path := range []string{repaired, typed, spaced} {
		forms := []string{strings.TrimPrefix(path, "@"), path}
		first, _, _ := strings.Cut(path, "/")
		if _, err := os.Lstat(filepath.Join(workspace, first)); err == nil && first != "@" && first != "@~" && !strings.EqualFold(first, "@file:") {
			slices.Reverse(forms)
		}
		for _, form := range forms {
			for _, reading := range absolute(form, workspace, home) {
				// An absolute path reaches the kernel as it is, where ".." after a link means something else.
				for _, meaning := range []string{reading, filepath.Clean(reading)} {
					if !slices.Contains(meanings, meaning) {
						meanings = append(meanings, meaning)
					}
				}
			}
		}
	}
	return meanings
}

// repair drops markup that leaked into a path, and mends an office file's garbled extension.
func repair(path string) string {
	if strings.HasSuffix(path, ">>") {
		if bare, found := strings.CutSuffix(strings.TrimRight(path, ">"), "</arg_value"); found {
			path = bare
		}
	}
	extension := filepath.Ext(path)
	for _, family := range []string{".doc", ".ppt", ".xls"} {
		if rest, found := strings.CutPrefix(strings.ToLower(extension), family); found && slices.Contains([]string{"odex", "codex", "xodex", "xcodex"}, rest) {
			return strings.TrimSuffix(path, extension) + family + "x"
		}
	}
	return path
}

func absolute(path, workspace, home string) []string {
	literal := filepath.Join(workspace, path)
	switch named, isURL := pathOfURL(path); {
	case isURL && strings.HasPrefix(path, "file://"):
		return []string{named}
	case isURL:
		return []string{literal, named}
	case path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`):
		return []string{home + path[1:]}
	case filepath.IsAbs(path):
		return []string{path}
	}
	return []string{literal}
}

// pathOfURL reads a file URL as the host's parser does, which takes much that net/url refuses.
func pathOfURL(address string) (path string, isURL bool) {
	scheme, path, found := strings.Cut(address, ":")
	if !found || !strings.EqualFold(scheme, "file") {
		return "", false
	}
	path = strings.TrimRightFunc(path, func(r rune) bool { return r <= ' ' })
	path = strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(path)
	if at := strings.IndexAny(path, "?#"); at >= 0 {
		path = path[:at]
	}
	if rest, hasHost := strings.CutPrefix(path, "//"); hasHost {
		_, path, _ = strings.Cut(rest, "/")
	}
	path, err := url.PathUnescape(path)
	return filepath.Join("/", path), err == nil
}
