package zone

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Mac's disk ignores case and Unicode normalisation, also where it is mounted into Docker, and macOS
// shows it at a second place. So ~/.SSH is ~/.ssh there. Every system is guarded as if it did the same.

// dataVolume is where macOS mounts what it also shows at the root.
const dataVolume = "/system/volumes/data/"

// fold gives the same text for paths that such a disk takes for the same.
func fold(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return r >= utf8.RuneSelf }) {
		path = strings.NewReplacer("ß", "ss", "ẞ", "ss").Replace(strings.ToUpper(norm.NFKD.String(path)))
	}
	path = strings.ToLower(path)
	if strings.HasPrefix(path, dataVolume) {
		return path[len(dataVolume)-1:]
	}
	return path
}

// isByNumber reports the prefixes with which macOS names a file by its inode, or adds flags to any path.
func isByNumber(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return top == ".vol" || top == ".file" || top == ".nofollow" || top == ".resolve"
}

// learnSpellings keeps the more guarded of two paths that fold alike.
func (m *Map) learnSpellings() {
	m.spellings = make(map[string]string, len(m.anchors))
	for path, rule := range m.anchors {
		folded := fold(path)
		if other, taken := m.spellings[folded]; !taken || rule.Access > m.anchors[other].Access {
			m.spellings[folded] = path
		}
	}
	for path := range m.rules {
		if _, isAnchor := m.anchors[path]; !isAnchor {
			m.spellings[fold(path)] = path
		}
	}
}

// respell writes as much of a path as the map knows in the map's own way, and folds the rest.
func (m *Map) respell(path string) string {
	folded := fold(path)
	for at := folded; at != ""; at = at[:max(strings.LastIndexByte(at, '/'), 0)] {
		if known, found := m.spellings[at]; found {
			return known + folded[len(at):]
		}
	}
	return folded
}
