package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

func archRules() map[int]program {
	return map[int]program{unix.SYS_OPEN: openRule(1), unix.SYS_USELIB: refuse(unix.ENOSYS)}
}

// archHandlers covers the calls that predate their "at" forms.
func archHandlers() map[int]handler {
	return map[int]handler{
		unix.SYS_OPEN:    func(c *call) error { return c.open(c.path(0), c.int(1), c.mode(2)) },
		unix.SYS_CREAT:   func(c *call) error { return c.open(c.path(0), unix.O_CREAT|unix.O_WRONLY|unix.O_TRUNC, c.mode(1)) },
		unix.SYS_MKDIR:   func(c *call) error { return c.mkdir(c.path(0), c.mode(1)) },
		unix.SYS_MKNOD:   func(c *call) error { return c.mknod(c.path(0), c.mode(1)) },
		unix.SYS_SYMLINK: func(c *call) error { return c.symlink(c.path(0), c.path(1)) },
		unix.SYS_LINK:    func(c *call) error { return c.link(c.path(0), c.path(1), 0) },
		unix.SYS_UNLINK:  func(c *call) error { return c.unlink(c.path(0), 0) },
		unix.SYS_RMDIR:   func(c *call) error { return c.unlink(c.path(0), unix.AT_REMOVEDIR) },
		unix.SYS_RENAME:  func(c *call) error { return c.rename(c.path(0), c.path(1), 0) },
		unix.SYS_CHMOD:   func(c *call) error { return c.chmod(c.path(0), c.mode(1), 0) },
		unix.SYS_CHOWN:   func(c *call) error { return c.chown(c.path(0), c.int(1), c.int(2), 0) },
		unix.SYS_LCHOWN:  func(c *call) error { return c.chown(c.path(0), c.int(1), c.int(2), unix.AT_SYMLINK_NOFOLLOW) },
	}
}
