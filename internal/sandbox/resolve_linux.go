package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	handleFlags = unix.O_PATH | unix.O_CLOEXEC
	maxSymlinks = 40
)

// argument is a path as the caller gave it, with the folder descriptor that it starts from.
type argument struct {
	dir  int
	text string
	err  error
}

func (c *call) path(arg int) argument {
	text, err := c.readString(c.args[arg])
	return argument{dir: unix.AT_FDCWD, text: text, err: err}
}

func (c *call) pathAt(dirArg, pathArg int) argument {
	path := c.path(pathArg)
	path.dir = c.int(dirArg)
	return path
}

func (c *call) descriptor(arg int) argument {
	if c.int(arg) < 0 {
		return argument{err: unix.EBADF}
	}
	return argument{dir: c.int(arg)}
}

// node is a file that the supervisor holds by an O_PATH handle.
type node struct {
	fd   int
	path string
	stat unix.Stat_t
}

func (n *node) is(kind uint32) bool { return n.stat.Mode&unix.S_IFMT == kind }

// alias is a path that names this very file, whatever happens to its real path.
func (n *node) alias() string { return "/proc/self/fd/" + strconv.Itoa(n.fd) }

// unnamed reports a pipe, a memory file or a deleted file, which no rule about paths concerns.
func (n *node) unnamed() bool { return n.stat.Nlink == 0 || !filepath.IsAbs(n.path) }

// file describes the node to a Warden.
func (n *node) file() (*File, error) {
	info, err := os.Stat(n.alias())
	if err != nil {
		return nil, err
	}
	file := &File{Info: info, Open: func() (*os.File, error) { return os.Open(n.alias()) }}
	if info.Mode()&fs.ModeSymlink != 0 {
		file.Link, err = readlink(n.fd, "")
	}
	return file, err
}

func readlink(dir int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	n, err := unix.Readlinkat(dir, name, buffer[:])
	if err != nil {
		return "", err
	}
	return string(buffer[:n]), nil
}

// adopt describes a handle, and keeps it until the call is answered.
func (c *call) adopt(fd int, err error) (*node, error) {
	if _, err := c.keep(fd, err); err != nil {
		return nil, err
	}
	n := &node{fd: fd}
	if n.path, err = readlink(c.descriptors, strconv.Itoa(fd)); err != nil {
		return nil, err
	}
	return n, unix.Fstat(fd, &n.stat)
}

func (c *call) proc(name string) string { return "/proc/" + strconv.Itoa(c.tid) + "/" + name }

// start opens what a relative path starts from.
func (c *call) start(path argument) (int, error) {
	dir, err := unix.AT_FDCWD, path.err
	switch {
	case err != nil, filepath.IsAbs(path.text):
	case path.dir == unix.AT_FDCWD:
		dir, err = c.keep(unix.Open(c.proc("cwd"), handleFlags, 0))
	default:
		if dir, err = c.keep(unix.Open(c.proc("fd/"+strconv.Itoa(path.dir)), handleFlags, 0)); err != nil {
			err = unix.EBADF
		}
	}
	if err != nil {
		return 0, err
	}
	return dir, c.alive()
}

// find resolves a path argument under AT_EMPTY_PATH and AT_SYMLINK_NOFOLLOW.
func (c *call) find(path argument, flags int) (*node, error) {
	dir, err := c.start(path)
	if err != nil {
		return nil, err
	}
	if path.text == "" && flags&unix.AT_EMPTY_PATH != 0 {
		return c.adopt(unix.FcntlInt(uintptr(dir), unix.F_DUPFD_CLOEXEC, 0))
	}
	return c.lookup(dir, path.text, flags&unix.AT_SYMLINK_NOFOLLOW == 0)
}

// lookup resolves a path as the caller's own call would.
func (c *call) lookup(dir int, path string, follow bool) (*node, error) {
	if !strings.HasPrefix(path, "/proc/") && !strings.HasPrefix(path, "/dev/fd/") {
		how := unix.OpenHow{Flags: handleFlags, Resolve: unix.RESOLVE_NO_MAGICLINKS}
		if !follow {
			how.Flags |= unix.O_NOFOLLOW
		}
		found, err := c.adopt(unix.Openat2(dir, path, &how))
		if !errors.Is(err, unix.ELOOP) && (err != nil || !strings.HasPrefix(found.path, "/proc/")) {
			return found, err
		}
	}
	return c.walk(dir, path, follow, new(int))
}

// walk resolves one name at a time, for paths through /proc: there "self" must mean the
// caller, and the links of other processes must not be followed with our rights.
func (c *call) walk(dir int, path string, follow bool, links *int) (*node, error) {
	first := "."
	if filepath.IsAbs(path) {
		first = "/"
	}
	at, err := c.adopt(unix.Openat(dir, first, handleFlags, 0))
	names := strings.Split(path, "/")
	for i := 0; i < len(names) && err == nil; i++ {
		parent, name := at, names[i]
		if name == "" {
			name = "."
		}
		at, err = c.adopt(unix.Openat(parent.fd, name, handleFlags|unix.O_NOFOLLOW, 0))
		if err == nil && at.is(unix.S_IFLNK) && (follow || i < len(names)-1) {
			if *links++; *links > maxSymlinks {
				return nil, unix.ELOOP
			}
			at, err = c.followLink(parent, at, links)
		}
	}
	return at, err
}

func (c *call) followLink(parent, link *node, links *int) (*node, error) {
	if pid, rest, ok := splitProcPath(link.path); ok {
		if rest != "exe" && (!isOurs(pid) || !isConfined(pid)) {
			return nil, c.refuseProc(link.path, pid)
		}
		return c.adopt(unix.Openat(parent.fd, filepath.Base(link.path), handleFlags, 0))
	}
	target, err := readlink(link.fd, "")
	if err != nil {
		return nil, err
	}
	switch link.path {
	case "/proc/self":
		target = processOf(c.tid)
	case "/proc/thread-self":
		target = processOf(c.tid) + "/task/" + strconv.Itoa(c.tid)
	}
	return c.walk(parent.fd, target, true, links)
}

// place is a name in a folder that the supervisor holds open.
type place struct {
	dir  *node
	name string
	// node is what has the name now, or nil.
	node *node
	// mustBeDir means that the caller ended the path in a slash.
	mustBeDir bool
}

func (p place) path() string { return filepath.Join(p.dir.path, p.name) }

func (p place) file() (*File, error) {
	if p.node == nil {
		return nil, nil
	}
	return p.node.file()
}

// locate resolves all but the last name of a path argument.
func (c *call) locate(path argument) (place, error) {
	dir, err := c.start(path)
	if err != nil {
		return place{}, err
	}
	return c.locateFrom(dir, path.text)
}

func (c *call) locateFrom(dir int, path string) (place, error) {
	if path == "" {
		return place{}, unix.ENOENT
	}
	trimmed := strings.TrimRight(path, "/")
	folder, name := filepath.Split(trimmed)
	if trimmed == "" {
		folder, name = "/", "."
	}
	parent, err := c.lookup(dir, folder+".", true)
	if err != nil {
		return place{}, err
	}
	at := place{dir: parent, name: name, mustBeDir: trimmed != path}
	at.node, err = c.adopt(unix.Openat(parent.fd, name, handleFlags|unix.O_NOFOLLOW, 0))
	if errors.Is(err, unix.ENOENT) {
		return at, nil
	}
	return at, err
}
