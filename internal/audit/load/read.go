package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/audit/target"
	"cikada/internal/realpath"
)

// Listing is a target whose files are known, so that a caller can wait for the memory to read them.
type Listing struct {
	Place
	// Bytes is about how much reading it will take.
	Bytes    int64
	target   *target.Target
	files    []listed
	personal bool
	room     int64
}

type listed struct {
	name, resolved string
	size           int64
}

// List finds a target's files. The targets inside it are left to themselves.
func (p Place) List() *Listing {
	l := &Listing{Place: p, target: &target.Target{Path: p.Path, Kind: p.Kind}, room: MaxTargetBytes}
	l.personal = p.Kind == target.Workspace && slices.ContainsFunc(personalFiles, func(name string) bool {
		_, err := os.Lstat(filepath.Join(p.Dir, name))
		return err == nil
	})
	if p.root.only != "" {
		l.add(p.root.only, filepath.Join(p.Dir, p.root.only))
	} else {
		l.walk(p.Dir, "")
	}
	// What matters most is read before a limit can be reached.
	rank := func(file listed) int64 {
		switch {
		case isSkillFile(file.name):
			return -1
		case l.Bytes <= MaxTargetBytes && len(l.files) <= MaxTargetFiles:
			return 0
		case languageOf(file.name, "").IsScript():
			return file.size
		}
		return file.size + MaxFileBytes
	}
	slices.SortStableFunc(l.files, func(a, b listed) int { return cmp.Compare(rank(a), rank(b)) })
	l.Bytes = min(l.Bytes, MaxTargetBytes)
	return l
}

func (l *Listing) skip(name, reason string, oddity target.Oddity) {
	l.target.Skipped = append(l.target.Skipped, target.Skipped{File: name, Reason: reason, Oddity: oddity})
}

func (l *Listing) walk(dir, prefix string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.skip(cmp.Or(prefix, "."), "cannot be listed: "+cause(err), "")
	}
	if prefix != "" && kindOf(dir, entries, l.Kind) != "" {
		return
	}
	for _, entry := range entries {
		name, resolved := prefix+entry.Name(), filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			name += "/"
		}
		switch link, inArchive := l.root.links[resolved]; {
		case l.excludes.Match(path.Join(l.name, name)):
			l.skip(name, excluded, "")
		case entry.IsDir() && foreignFolders[entry.Name()] != "":
			l.skip(name, foreignFolders[entry.Name()], "")
		case l.Kind == target.Workspace && !isAgents(name, l.personal):
			if !strings.HasSuffix(name, "skills/") {
				l.skip(name, "not the agent's state, hooks or settings; any skill in it is a target of its own", "")
			}
		case entry.IsDir():
			l.walk(resolved, name)
		case inArchive:
			l.link(name, link, filepath.Join(dir, link), !filepath.IsAbs(link))
		case entry.Type()&fs.ModeSymlink != 0:
			link, _ = os.Readlink(resolved)
			l.link(name, link, realpath.Resolve(resolved), true)
		default:
			l.add(name, resolved)
		}
	}
}

// link reads through a link only where the file's own name would not give it the same part.
func (l *Listing) link(name, link, resolved string, isResolved bool) {
	inside := isResolved && realpath.Within(resolved, l.Dir)
	switch {
	case inside && (isSkillFile(name) || l.Kind == target.Workspace && !isAgents(strings.TrimPrefix(resolved, l.Dir+"/"), l.personal)):
		l.add(name, resolved)
	case inside:
		l.skip(name, "a link to "+link+", which is read under that name if it is there", "")
	default:
		l.skip(name, "a link that leaves the "+string(l.Kind)+", to "+link, target.LinkOut)
	}
}

func (l *Listing) add(name, resolved string) {
	switch info, err := os.Lstat(resolved); {
	case err != nil:
		l.skip(name, "cannot be read: "+cause(err), "")
	case !info.Mode().IsRegular():
		l.skip(name, "no regular file", "")
	default:
		l.files, l.Bytes = append(l.files, listed{name, resolved, info.Size()}), l.Bytes+min(info.Size(), MaxFileBytes)
	}
}

// Read returns the target's text.
func (l *Listing) Read() *target.Target {
	for _, file := range l.files {
		if !l.hasRoom(file.name) {
			continue
		}
		if err := l.readFile(file); err != nil {
			l.skip(file.name, "cannot be read: "+cause(err), oddityIfUnread(file.name, languageOf(file.name, "")))
		}
	}
	t := l.target
	t.Files, t.Skipped = append(t.Files, l.Extra.Files...), append(t.Skipped, l.Extra.Skipped...)
	if l.Kind == target.Skill && len(t.Files) > 0 && isSkillFile(t.Files[0].Path) {
		describe(t, t.Files[0].Text)
	}
	return t
}

func (l *Listing) hasRoom(name string) bool {
	if l.room > 0 && len(l.target.Files) < MaxTargetFiles {
		return true
	}
	l.skip(name, fmt.Sprintf("past the limit of %d MiB or %d files in one target", MaxTargetBytes>>20, MaxTargetFiles), target.Unread)
	return false
}

func (l *Listing) readFile(listed listed) error {
	file, err := realpath.Open(listed.resolved)
	if err != nil {
		return err
	}
	defer file.Close()
	// The start is enough to tell a picture or a font, which may be large.
	if listed.size > 64<<10 {
		if start := startOf(file); isArchive(listed.name, start) || isBinary(listed.name, start) {
			l.takeBinary(listed.name, start, file, listed.size, 0)
			return nil
		}
	}
	content := make([]byte, min(listed.size, MaxFileBytes+1))
	n, err := io.ReadFull(file, content)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return err
	}
	l.take(listed.name, content[:n], 0)
	return nil
}

func (l *Listing) take(name string, content []byte, depth int) {
	if start := content[:min(len(content), 512)]; isArchive(name, start) || isBinary(name, start) {
		l.takeBinary(name, start, bytes.NewReader(content), int64(len(content)), depth)
		return
	}
	said, note := decode(content[:min(len(content), MaxFileBytes)])
	file := &target.File{Path: name, Language: languageOf(name, said), Text: said, State: l.Kind == target.Workspace && isState(name)}
	if len(content) > MaxFileBytes {
		l.skip(name, fmt.Sprintf("only its first %d MiB were read", MaxFileBytes>>20), oddityIfUnread(name, file.Language))
	}
	if note != "" {
		l.skip(name, note, "")
	}
	l.target.Files, l.room = append(l.target.Files, file), l.room-int64(len(said))
}

// oddityIfUnread tells what steers or runs from mere data.
func oddityIfUnread(name string, language target.Language) target.Oddity {
	if language.IsScript() || isSkillFile(name) {
		return target.Unread
	}
	return ""
}

// isArchive does not let an archive's mark hide a page or a script: a real one has a NUL among its first bytes.
func isArchive(name string, start []byte) bool {
	return formatOf(start) != "" && (languageOf(name, string(start)) == target.Text || bytes.IndexByte(start, 0) >= 0 && !isSkillFile(name))
}

// takeBinary reads an archive's members as files in a folder of its name.
func (l *Listing) takeBinary(name string, start []byte, data io.ReaderAt, size int64, depth int) {
	if formatOf(start) == "" {
		reason, oddity := describeBinary(name, start)
		l.skip(name, reason, oddity)
		return
	}
	if depth == maxNesting {
		l.skip(name, fmt.Sprintf("an archive inside %d others", maxNesting), target.Unread)
		return
	}
	errFull := errors.New("no room")
	err := walkArchive(data, size, unpackedName(name), func(m member) error {
		inner := name + "/" + m.name
		if m.link != "" {
			l.skip(inner, "a link in an archive, to "+m.link, "")
			return nil
		}
		if !l.hasRoom(name) {
			return errFull
		}
		content, err := readMember(m, MaxFileBytes+1)
		if err != nil {
			l.skip(inner, "cannot be read: "+cause(err), target.Unread)
			return nil
		}
		// What is unpacked costs time even where it is not kept.
		l.room -= int64(len(content)) / 4
		l.take(inner, content, depth+1)
		return nil
	})
	if errors.Is(err, ErrHostile) {
		l.skip(name, "an archive; "+err.Error(), target.HostileArchive)
	} else if err != nil && !errors.Is(err, errFull) {
		l.skip(name, "an archive that cannot be read: "+cause(err), oddityIfUnread(name, languageOf(name, "")))
	}
}
