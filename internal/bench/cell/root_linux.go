package cell

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// system is what programs need in order to run. The rest of /etc may hold secrets.
var system = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group", "/etc/ssl/certs",
	"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom",
}

// tree is a copy of a mount that is attached nowhere yet.
type tree struct {
	path  string
	fd    int
	isDir bool
}

// enterNewRoot leaves this mount namespace with nothing but what spec names.
func enterNewRoot(spec Spec) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make the mounts private: %w", err)
	}
	var trees []tree
	for _, path := range slices.Concat(system, spec.Readable, []string{spec.Binary, spec.Root}) {
		copied, err := copyTree(path, path == spec.Root)
		if errors.Is(err, os.ErrNotExist) && slices.Contains(system, path) {
			continue
		}
		if err != nil {
			return fmt.Errorf("mount %s: %w", path, err)
		}
		trees = append(trees, copied)
	}
	// The new root is built on top of a folder that is sure to exist.
	if err := furnish(spec.Root); err != nil {
		return fmt.Errorf("build the root: %w", err)
	}
	for _, t := range trees {
		if err := t.attach(spec.Root); err != nil {
			return fmt.Errorf("mount %s: %w", t.path, err)
		}
	}
	if err := inTurn(
		func() error { return unix.Chdir(spec.Root) },
		func() error { return unix.PivotRoot(".", ".") },
		func() error { return unix.Unmount(".", unix.MNT_DETACH) },
		func() error { return unix.Chdir("/") },
		func() error {
			return unix.MountSetattr(unix.AT_FDCWD, "/", 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
		},
	); err != nil {
		return fmt.Errorf("enter the root: %w", err)
	}
	return nil
}

func copyTree(path string, writable bool) (tree, error) {
	info, err := os.Stat(path)
	if err != nil {
		return tree{}, err
	}
	fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return tree{}, err
	}
	attributes := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_NOSUID}
	if !writable {
		attributes.Attr_set |= unix.MOUNT_ATTR_RDONLY
	}
	return tree{path, fd, info.IsDir()}, unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &attributes)
}

func (t tree) attach(root string) error {
	defer unix.Close(t.fd)
	target := filepath.Join(root, t.path)
	if _, err := os.Stat(target); err != nil {
		if t.isDir {
			err = os.MkdirAll(target, 0o755)
		} else if err = os.MkdirAll(filepath.Dir(target), 0o755); err == nil {
			err = os.WriteFile(target, nil, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return unix.MoveMount(t.fd, "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

func furnish(root string) error {
	mount := func(kind, path string, flags uintptr, options string) func() error {
		return func() error {
			if err := os.MkdirAll(root+path, 0o755); err != nil {
				return err
			}
			return unix.Mount(kind, root+path, kind, flags|unix.MS_NOSUID|unix.MS_NODEV, options)
		}
	}
	link := func(path, target string) func() error { return func() error { return os.Symlink(target, root+path) } }
	return inTurn(
		mount("tmpfs", "", 0, "mode=755"),
		mount("tmpfs", "/tmp", 0, "size=256m"),
		// Read-only, since root owns the kernel's settings even without capabilities.
		mount("proc", "/proc", unix.MS_RDONLY|unix.MS_NOEXEC, ""),
		func() error { return errors.Join(os.Mkdir(root+"/dev", 0o755), os.Mkdir(root+"/etc", 0o755)) },
		func() error { return os.WriteFile(root+"/etc/hosts", []byte("127.0.0.1 localhost\n"), 0o644) },
		link("/dev/fd", "/proc/self/fd"),
		link("/dev/stdin", "/proc/self/fd/0"),
		link("/dev/stdout", "/proc/self/fd/1"),
		link("/dev/stderr", "/proc/self/fd/2"),
	)
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
