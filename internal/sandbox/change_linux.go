package sandbox

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// apply has the warden make a change that creates no file.
func (c *call) apply(change Change, act func() error) error {
	return c.spec.Warden.Change(c, change, func() (fs.FileInfo, error) { return nil, act() })
}

// create has the warden make a new file. The act must fail if the name is taken.
func (c *call) create(op Op, at place, act func() error) error {
	if at.node != nil {
		return unix.EEXIST
	}
	if err := c.writable(at.dir); err != nil {
		return err
	}
	return c.spec.Warden.Change(c, Change{Op: op, Path: at.path()}, func() (fs.FileInfo, error) {
		if err := act(); err != nil {
			return nil, err
		}
		created, _ := os.Lstat(at.dir.alias() + "/" + at.name) // another program may have removed it
		return created, nil
	})
}

// writable fails early where the kernel would, so that the warden hears only of real changes.
func (c *call) writable(dir *node) error {
	if _, err := c.kernelFile(dir, true); err != nil {
		return err
	}
	return unix.Faccessat(dir.fd, ".", unix.W_OK, 0)
}

func (c *call) mkdir(path argument, mode uint32) error {
	at, err := c.locate(path)
	if err != nil {
		return err
	}
	return c.create(MakeDir, at, func() error { return unix.Mkdirat(at.dir.fd, at.name, c.masked(at.dir, mode)) })
}

func (c *call) mknod(path argument, mode uint32) error {
	kind := mode & unix.S_IFMT
	if kind != unix.S_IFIFO && kind != unix.S_IFREG && kind != 0 {
		return unix.EPERM
	}
	at, err := c.locate(path)
	if err != nil {
		return err
	}
	return c.create(Create, at, func() error { return unix.Mknodat(at.dir.fd, at.name, kind|c.masked(at.dir, mode), 0) })
}

func (c *call) symlink(target, path argument) error {
	if target.err != nil {
		return target.err
	}
	at, err := c.locate(path)
	if err != nil {
		return err
	}
	return c.create(Symlink, at, func() error { return unix.Symlinkat(target.text, at.dir.fd, at.name) })
}

func (c *call) link(from, to argument, flags int) error {
	lookupFlags := flags & unix.AT_EMPTY_PATH
	if flags&unix.AT_SYMLINK_FOLLOW == 0 {
		lookupFlags |= unix.AT_SYMLINK_NOFOLLOW
	}
	source, err := c.find(from, lookupFlags)
	if err != nil {
		return err
	}
	at, err := c.locate(to)
	if err != nil {
		return err
	}
	if at.node != nil {
		return unix.EEXIST
	}
	change := Change{Op: HardLink, Path: at.path(), From: source.path}
	if change.Source, err = source.file(); err != nil {
		return err
	}
	return c.apply(change, func() error {
		return unix.Linkat(unix.AT_FDCWD, source.alias(), at.dir.fd, at.name, unix.AT_SYMLINK_FOLLOW)
	})
}

// existing locates a name that is about to be removed or moved.
func (c *call) existing(path argument) (place, error) {
	at, err := c.locate(path)
	switch {
	case err != nil:
		return at, err
	case at.node == nil:
		return at, unix.ENOENT
	case at.name == "." || at.name == "..":
		return at, unix.EINVAL
	case at.mustBeDir && !at.node.is(unix.S_IFDIR):
		return at, unix.ENOTDIR
	}
	return at, c.writable(at.dir)
}

func (c *call) unlink(path argument, flags int) error {
	at, err := c.existing(path)
	switch wantDir := flags&unix.AT_REMOVEDIR != 0; {
	case err != nil:
		return err
	case wantDir && !at.node.is(unix.S_IFDIR):
		return unix.ENOTDIR
	case !wantDir && at.node.is(unix.S_IFDIR):
		return unix.EISDIR
	}
	change := Change{Op: Remove, Path: at.path()}
	if change.Old, err = at.file(); err != nil {
		return err
	}
	return c.apply(change, func() error { return unix.Unlinkat(at.dir.fd, at.name, flags) })
}

func (c *call) rename(from, to argument, flags int) error {
	// As on file systems that cannot exchange two names; programs fall back to plain renames.
	if flags&^unix.RENAME_NOREPLACE != 0 {
		return unix.EINVAL
	}
	source, err := c.existing(from)
	if err != nil {
		return err
	}
	at, err := c.locate(to)
	switch {
	case err != nil:
		return err
	case at.node != nil && flags != 0:
		return unix.EEXIST
	case at.name == "." || at.name == "..":
		return unix.EBUSY
	case at.mustBeDir && !source.node.is(unix.S_IFDIR):
		return unix.ENOTDIR
	case at.node != nil && at.node.stat.Dev == source.node.stat.Dev && at.node.stat.Ino == source.node.stat.Ino:
		return nil
	}
	change := Change{Op: Rename, Path: at.path(), From: source.path()}
	if change.Source, err = source.file(); err != nil {
		return err
	}
	if change.Old, err = at.file(); err != nil {
		return err
	}
	return c.apply(change, func() error {
		return unix.Renameat2(source.dir.fd, source.name, at.dir.fd, at.name, uint(flags))
	})
}

func (c *call) truncate(path argument, size int64) error {
	found, err := c.find(path, 0)
	if err != nil {
		return err
	}
	if err := c.mayOpen(found, unix.O_WRONLY, true); err != nil {
		return err
	}
	return unix.Truncate(found.alias(), size)
}

func (c *call) chmod(path argument, mode uint32, flags int) error {
	found, err := c.find(path, flags)
	if err != nil {
		return err
	}
	if found.is(unix.S_IFLNK) {
		return unix.EOPNOTSUPP
	}
	if !found.is(unix.S_IFDIR) {
		mode &^= unix.S_ISUID | unix.S_ISGID
	}
	return c.setMode(found, mode, func() error { return unix.Chmod(found.alias(), mode) })
}

func (c *call) chown(path argument, user, group, flags int) error {
	found, err := c.find(path, flags)
	if err != nil {
		return err
	}
	if (user == -1 || user == int(found.stat.Uid)) && (group == -1 || group == int(found.stat.Gid)) {
		return nil
	}
	// A new owner can take away all rights, so it is judged as the narrowest mode.
	return c.setMode(found, 0, func() error { return unix.Fchownat(found.fd, "", user, group, unix.AT_EMPTY_PATH) })
}

func (c *call) setMode(found *node, mode uint32, act func() error) error {
	if found.unnamed() || found.is(unix.S_IFCHR) && unix.Major(found.stat.Rdev) == ptyMajor {
		return act()
	}
	if kernel, _ := c.kernelFile(found, true); kernel || found.is(unix.S_IFCHR) || found.is(unix.S_IFBLK) {
		return unix.EPERM
	}
	old, err := found.file()
	if err != nil {
		return err
	}
	return c.apply(Change{Op: SetMode, Path: found.path, Old: old, Mode: fs.FileMode(mode).Perm()}, act)
}
