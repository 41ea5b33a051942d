package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	memoryMajor   = 1 // /dev/null and its kin, but also /dev/mem
	consoleMajor  = 4
	terminalMajor = 5
	ptyMajor      = 136
)

// resolverSettings stands in for /etc/resolv.conf. A command has no UDP, so it asks by TCP.
const resolverSettings = "nameserver 127.0.0.1\noptions use-vc\n"

func (c *call) open(path argument, flags int, mode uint32) error {
	dir, err := c.start(path)
	if err != nil {
		return err
	}
	writing := flags&(unix.O_ACCMODE|unix.O_TRUNC) != 0
	if path.text == "/etc/resolv.conf" && !writing {
		return c.handText(resolverSettings, flags, 0o644)
	}
	exclusive := flags&(unix.O_CREAT|unix.O_EXCL) == unix.O_CREAT|unix.O_EXCL
	follow := flags&unix.O_NOFOLLOW == 0 && !exclusive
	for range maxSymlinks {
		found, err := c.lookup(dir, path.text, follow)
		switch {
		case err == nil && exclusive:
			return unix.EEXIST
		case err == nil && flags&unix.O_TMPFILE == unix.O_TMPFILE:
			// As on file systems without them: programs then use a named file, which is journalled.
			return unix.EOPNOTSUPP
		case err == nil:
			return c.reopen(found, flags, writing)
		case !errors.Is(err, unix.ENOENT) || flags&unix.O_CREAT == 0:
			return err
		}
		at, err := c.locateFrom(dir, path.text)
		switch {
		case err != nil:
			return err
		case at.mustBeDir:
			return unix.EISDIR
		case at.node == nil:
			if err := c.openNew(at, flags, mode); exclusive || !errors.Is(err, unix.EEXIST) {
				return err
			}
		case at.node.is(unix.S_IFLNK) && follow:
			// Creating through a dangling link creates its target.
			if path.text, err = readlink(at.node.fd, ""); err != nil {
				return err
			}
			dir = at.dir.fd
		}
	}
	return unix.ELOOP
}

func (c *call) openNew(at place, flags int, mode uint32) error {
	var fd int
	err := c.create(Create, at, func() (err error) {
		fd, err = unix.Openat(at.dir.fd, at.name, flags|unix.O_EXCL|unix.O_NOFOLLOW|unix.O_CLOEXEC, c.masked(at.dir, mode))
		return err
	})
	if err != nil {
		return err
	}
	return c.hand(fd, flags&unix.O_CLOEXEC != 0)
}

// reopen turns a handle into the descriptor that the caller asked for.
func (c *call) reopen(found *node, flags int, writing bool) error {
	if found.is(unix.S_IFCHR) && found.stat.Rdev == unix.Mkdev(terminalMajor, 0) {
		var err error
		if found, err = c.terminal(found); err != nil {
			return err
		}
	}
	if err := c.mayOpen(found, flags, writing); err != nil {
		if text, ok := errors.AsType[Substitute](err); ok && !writing {
			return c.handSubstitute(found, string(text), flags)
		}
		if editable, ok := errors.AsType[Editable](err); ok {
			return c.handDraft(found, editable, flags)
		}
		return err
	}
	if !writing && len(c.spec.Certificate) > 0 {
		if bundle, ok := c.widenedBundle(found); ok {
			return c.handText(bundle, flags, found.stat.Mode)
		}
	}
	finish := func() error {
		kept := flags &^ (unix.O_NOFOLLOW | unix.O_CREAT | unix.O_EXCL)
		for {
			fd, err := unix.Openat(c.descriptors, strconv.Itoa(found.fd), kept|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
			if err == nil {
				return c.hand(fd, flags&unix.O_CLOEXEC != 0)
			}
			if !errors.Is(err, unix.EINTR) {
				return err
			}
		}
	}
	if found.is(unix.S_IFIFO) || found.is(unix.S_IFCHR) && unix.Major(found.stat.Rdev) != memoryMajor {
		return c.later(finish)
	}
	return finish()
}

func (c *call) mayOpen(found *node, flags int, writing bool) error {
	switch {
	case found.is(unix.S_IFLNK):
		return unix.ELOOP
	case found.is(unix.S_IFDIR) && (writing || flags&unix.O_CREAT != 0):
		return unix.EISDIR
	case found.is(unix.S_IFBLK), found.is(unix.S_IFCHR) && !ordinaryDevice(found):
		return unix.EACCES
	case found.is(unix.S_IFCHR):
		return c.mayOpenTerminal(found)
	case found.is(unix.S_IFDIR):
		return nil
	}
	if kernel, err := c.kernelFile(found, writing); kernel || err != nil {
		return err
	}
	switch {
	case !strings.HasPrefix(found.path, "/"), found.unnamed() && strings.HasPrefix(found.path, "/memfd:"):
		return nil
	// A deleted file may be a secret that was just replaced, in whatever mode it is opened.
	case !writing, found.unnamed():
		return c.spec.Warden.Read(c, found.path)
	}
	if flags&unix.O_ACCMODE != unix.O_WRONLY && flags&unix.O_TRUNC == 0 {
		if err := c.spec.Warden.Read(c, found.path); err != nil {
			return err
		}
	}
	return c.mayWrite(found)
}

func (c *call) mayWrite(found *node) error {
	// What the kernel would refuse anyway is not worth a saved copy or a word to the owner.
	if err := unix.Access(found.alias(), unix.W_OK); err != nil {
		return err
	}
	old, err := found.file()
	if err != nil {
		return err
	}
	return c.spec.Warden.Change(c, Change{Op: Write, Path: found.path, Old: old}, nil)
}

// ordinaryDevice leaves out the devices that give raw memory, disks or packets, or a terminal under another name.
func ordinaryDevice(device *node) bool {
	switch major := unix.Major(device.stat.Rdev); major {
	case memoryMajor:
		return slices.Contains([]uint32{3, 5, 7, 8, 9}, unix.Minor(device.stat.Rdev)) // null, zero, full, random, urandom
	case terminalMajor:
		return unix.Minor(device.stat.Rdev) != 1 // /dev/console
	case consoleMajor:
		return unix.Minor(device.stat.Rdev) != 0 // /dev/tty0 is whichever console is in use
	case ptyMajor:
		return true
	}
	return slices.ContainsFunc([]string{"/dev/tty", "/dev/dri/", "/dev/nvidia", "/dev/kfd", "/dev/snd/", "/dev/video"},
		func(prefix string) bool { return strings.HasPrefix(device.path, prefix) })
}

// kernelFile reports whether a file is the kernel's, and refuses those that we could open but
// the command must not: settings, and what other processes keep private.
func (c *call) kernelFile(found *node, writing bool) (bool, error) {
	if unix.Major(found.stat.Dev) != 0 {
		return false, nil
	}
	var system unix.Statfs_t
	if err := unix.Fstatfs(found.fd, &system); err != nil {
		return false, err
	}
	pid, rest, ofProcess := splitProcPath(found.path)
	inProc := strings.HasPrefix(found.path, "/proc/")
	switch {
	case system.Type != unix.PROC_SUPER_MAGIC && !inProc && !strings.HasPrefix(found.path, "/sys/"):
		return false, nil
	case system.Type == unix.PROC_SUPER_MAGIC && !inProc:
		return true, unix.EACCES
	case ofProcess && !writing && publicProcFile(rest):
		return true, nil
	case ofProcess && isOurs(pid) && isConfined(pid):
		if owner, _ := strconv.Atoi(processOf(pid)); strings.HasSuffix("/"+rest, "/mem") && !errors.Is(c.debug(owner), errProceed) {
			return true, unix.EACCES
		}
		return true, nil
	case ofProcess:
		return true, c.refuseProc(found.path, pid)
	case writing, found.stat.Mode&0o004 == 0:
		return true, unix.EACCES
	}
	return true, nil
}

func publicProcFile(name string) bool {
	name = name[strings.LastIndex(name, "/")+1:]
	return slices.Contains([]string{"stat", "statm", "status", "cmdline", "comm", "cgroup", "limits", "mounts", "mountinfo",
		"wchan", "oom_score", "oom_score_adj", "loginuid", "children"}, name)
}

// terminal finds what /dev/tty means to the caller, which may have a terminal of its own.
func (c *call) terminal(tty *node) (*node, error) {
	theirs, _ := statOf(c.tid)
	ours, _ := statOf(os.Getpid())
	switch theirs.terminal {
	case 0:
		return nil, unix.ENXIO
	case ours.terminal:
		return tty, nil
	}
	return c.adopt(unix.Open("/dev/pts/"+strconv.Itoa(int(unix.Minor(theirs.terminal))), handleFlags, 0))
}

// masked applies the caller's umask, unless the folder has a default access list, which the kernel applies in its place.
func (c *call) masked(dir *node, mode uint32) uint32 {
	if size, err := unix.Getxattr(dir.alias(), "system.posix_acl_default", nil); err != nil || size == 0 {
		mode &^= c.status.umask(c.tid)
	}
	return mode & uint32(fs.ModePerm|unix.S_ISVTX)
}
