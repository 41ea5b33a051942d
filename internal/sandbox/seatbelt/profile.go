// Package seatbelt writes the profile under which macOS's sandbox-exec runs a command.
// It builds on every system, and holds no policy about paths.
package seatbelt

import (
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Access is what a command may do with a path and all below it.
type Access int

// The levels of access. Later values allow more.
const (
	None Access = iota
	Read
	Write
)

// Places maps real paths to their access. The nearest one above a path holds for it, and the default is Read.
type Places map[string]Access

// At returns the access to a real path.
func (p Places) At(path string) Access {
	for ; ; path = filepath.Dir(path) {
		if access, found := p[path]; found {
			return access
		}
		if path == filepath.Dir(path) {
			return Read
		}
	}
}

// Profile is all that one command may do. Its paths are real: Seatbelt knows /private/tmp, not /tmp.
type Profile struct {
	Places Places
	// Anchors can be neither moved, removed nor made a link.
	Anchors []string
	// Hooks are the paths in which git hooks may be changed.
	Hooks []string
	// Lent maps a hidden path to the programs that may read it all the same.
	Lent map[string][]string
	// SocketDir is the one folder whose Unix sockets the command may use.
	SocketDir string
	ProxyPort int
	// SystemTrust opens the service that verifies certificates, which fetches addresses past the proxy.
	SystemTrust bool
}

//go:embed base.sb
var base string

// gitHooks ignores case, as the file system does.
const gitHooks = `(require-all (regex #"/\.[gG][iI][tT]/[hH][oO][oO][kK][sS]/") (require-not (regex #"\.sample$")) (require-not (regex #"/\.[^/]*\.sample\.[^/]*$"))`

// String is the profile's text. Of the rules that match, Seatbelt obeys the last.
func (p Profile) String() string {
	text := []string{base}
	add := func(format string, values ...any) { text = append(text, fmt.Sprintf(format, values...)) }
	// A folder sorts before what it holds.
	for _, path := range slices.Sorted(maps.Keys(p.Places)) {
		now, above := p.Places[path], Read
		if path != "/" {
			above = p.Places.At(filepath.Dir(path))
		}
		if (now >= Read) != (above >= Read) {
			add("(%s file-read* file-clone (subpath %s))", verb(now >= Read), quote(path))
		}
		// A hard link would give a file a second name with other rules.
		if (now == Write) != (above == Write) {
			add("(%s file-write* file-link (subpath %s))", verb(now == Write), quote(path))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(p.Lent)) {
		for _, program := range p.Lent[path] {
			add("(with-filter (process-path %s) (allow file-read* (subpath %s)))", quote(program), quote(path))
		}
	}
	hooks := gitHooks
	for _, path := range p.Hooks {
		hooks += " (require-not (subpath " + quote(path) + "))"
	}
	add("(deny file-write* file-link %s))", hooks)
	for _, path := range p.anchors() {
		add("(deny file-write-unlink (literal %s))", quote(path))
		add("(deny file-write-create (require-all (literal %s) (vnode-type SYMLINK)))", quote(path))
	}
	// Finding a path or the working folder needs the names on the way.
	add("(allow file-read-metadata)\n(allow file-read-data (vnode-type DIRECTORY))")
	// The clone of a folder would hold the hidden files below it.
	add("(deny file-clone (vnode-type DIRECTORY))")
	if p.SocketDir != "" {
		add("(allow network-bind network-inbound (local unix-socket (subpath %s)))", quote(p.SocketDir))
		add("(allow network-outbound (remote unix-socket (subpath %s)))", quote(p.SocketDir))
	}
	add(`(allow network-outbound (remote tcp "localhost:%d"))`, p.ProxyPort)
	if p.SystemTrust {
		add(`(allow mach-lookup (global-name "com.apple.trustd.agent"))`)
	}
	return strings.Join(text, "\n") + "\n"
}

// anchors adds the folders above each guarded place, since moving one would take the place from under its rule.
func (p Profile) anchors() []string {
	anchors := slices.Clone(p.Anchors)
	for path, access := range p.Places {
		for access != Write && path != filepath.Dir(path) {
			path = filepath.Dir(path)
			anchors = append(anchors, path)
		}
	}
	slices.Sort(anchors)
	return slices.DeleteFunc(slices.Compact(anchors), func(path string) bool { return p.Places.At(path) != Write })
}

func verb(allowed bool) string {
	if allowed {
		return "allow"
	}
	return "deny"
}

// quote writes a Scheme string, in which every other byte stands for itself.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}
