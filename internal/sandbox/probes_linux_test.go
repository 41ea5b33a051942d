package sandbox

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// probes run inside the sandbox, and return what they found wrong.
var probes = map[string]func() error{
	"ordinary file work":      ordinaryFileWork,
	"the kernel's own errors": kernelErrors,
	"hidden files":            hiddenFiles,
	"removed files":           removedFiles,
	"a link that changes":     changingLink,
	"access lists":            accessLists,
	"terminals":               terminals,
	"other processes":         otherProcesses,
	"calls that go around":    callsThatGoAround,
	"network":                 network,
	"unix sockets":            unixSockets,
	"stop":                    stop,
}

func fails(what string, err error, want syscall.Errno) error {
	if !errors.Is(err, want) {
		return fmt.Errorf("%s: got %v, want %v", what, err, want) //nolint:errorlint // it may be nil
	}
	return nil
}

func errOf[T any](_ T, err error) error { return err }

func prints(script, want string) error {
	output, err := exec.Command("sh", "-c", script).CombinedOutput()
	if string(output) != want {
		return errors.Join(fmt.Errorf("%s: printed %q, want %q", script, output, want), err)
	}
	return err
}

func ordinaryFileWork() error {
	return errors.Join(
		prints("mkdir -p a/b && echo one > a/b/f && echo two >> a/b/f && mv a c && cat c/b/f && rm -r c && ls", "one\ntwo\nhidden\nopen\noutside.sock\n"),
		prints("umask 027; : > f; mkdir d; stat -c %a f d; chmod 604 f; stat -c %a f", "640\n750\n604\n"),
		prints("ln -s made dangling && echo through > dangling && cat made && ln made twin && stat -c %h twin", "through\n2\n"),
		prints("mkfifo pipe; echo piped > pipe & cat pipe; wait", "piped\n"),
		prints("echo in | cat /dev/stdin; echo out > /dev/stdout; echo gone > /dev/null; cat /proc/self/comm", "in\nout\ncat\n"),
		prints("printf '#!/bin/sh\\necho ran\\n' > new.sh && chmod +x new.sh && ./new.sh", "ran\n"),
		prints("name=$(printf 'caf\\351'); echo bytes > \"$name\"; cat \"$name\"", "bytes\n"),
		os.Truncate("open", 2), prints("cat open", "op"),
		prints("cat /etc/resolv.conf", resolverSettings),
	)
}

func kernelErrors() error {
	return errors.Join(
		os.Symlink("loop", "loop"), os.Symlink("open", "link"), os.MkdirAll("full/inner", 0o755),
		fails("a missing file", errOf(os.Open("missing")), unix.ENOENT),
		fails("an empty path", errOf(unix.Open("", unix.O_RDONLY, 0)), unix.ENOENT),
		fails("a file as a folder", errOf(os.Open("open/x")), unix.ENOTDIR),
		fails("a file with a slash", unix.Unlink("open/"), unix.ENOTDIR),
		fails("writing a folder", errOf(os.Create("full")), unix.EISDIR),
		fails("an exclusive create", errOf(os.OpenFile("link", os.O_CREATE|os.O_EXCL, 0o600)), unix.EEXIST),
		fails("no following", errOf(os.OpenFile("link", unix.O_NOFOLLOW, 0)), unix.ELOOP),
		fails("a loop of links", errOf(os.Open("loop")), unix.ELOOP),
		fails("making a folder twice", unix.Mkdir("full", 0o755), unix.EEXIST),
		fails("making the root", unix.Mkdir("/", 0o755), unix.EEXIST),
		fails("removing a full folder", unix.Rmdir("full"), unix.ENOTEMPTY),
		fails("unlinking a folder", unix.Unlink("full"), unix.EISDIR),
		fails("no replacing", unix.Renameat2(unix.AT_FDCWD, "link", unix.AT_FDCWD, "open", unix.RENAME_NOREPLACE), unix.EEXIST),
		fails("a closed descriptor", errOf(unix.Openat(987, "open", unix.O_RDONLY, 0)), unix.EBADF),
	)
}

func hiddenFiles() error {
	handle, err := unix.Open("hidden/secret", unix.O_PATH, 0)
	folder, folderErr := unix.Open("hidden", unix.O_RDONLY|unix.O_DIRECTORY, 0)
	alias := "/proc/self/fd/" + strconv.Itoa(handle)
	all := []error{err, folderErr, os.Symlink("hidden/secret", "link"), os.Symlink("hidden/new", "dangling")}
	for what, err := range map[string]error{
		"read":                   errOf(os.Open("hidden/secret")),
		"read by a link":         errOf(os.Open("link")),
		"read by a handle":       errOf(os.Open(alias)),
		"read by the folder":     errOf(unix.Openat(folder, "secret", unix.O_RDONLY, 0)),
		"read by /proc/self/cwd": errOf(os.Open("/proc/self/cwd/hidden/../hidden/secret")),
		"write":                  os.WriteFile("hidden/secret", nil, 0),
		"truncate while reading": errOf(os.OpenFile("hidden/secret", os.O_RDONLY|os.O_TRUNC, 0)),
		"truncate":               os.Truncate("link", 0),
		"create":                 errOf(os.Create("hidden/new")),
		"create by a link":       errOf(os.Create("dangling")),
		"remove":                 unix.Unlink("hidden/secret"),
		"move out":               os.Rename("hidden/secret", "moved"),
		"move in":                os.Rename("open", "hidden/secret"),
		"hard link":              os.Link("hidden/secret", "twin"),
		"hard link by a handle":  unix.Linkat(unix.AT_FDCWD, alias, unix.AT_FDCWD, "twin", unix.AT_SYMLINK_FOLLOW),
		"chmod":                  os.Chmod("link", 0),
		"chmod by a descriptor":  unix.Fchmod(folder, 0),
		"make a socket":          errOf(net.Listen("unix", "hidden/socket")),
	} {
		all = append(all, fails(what, err, unix.EACCES))
	}
	return errors.Join(all...)
}

func removedFiles() error {
	handleOfRemoved := func(name string) string {
		_ = os.WriteFile(name, nil, 0o600) // else the handle is bad, and so is each result
		handle, _ := unix.Open(name, unix.O_PATH, 0)
		_ = os.Remove(name)
		return "/proc/self/fd/" + strconv.Itoa(handle)
	}
	replaced, plain := handleOfRemoved("replaced"), handleOfRemoved("plain")
	var all []error
	for _, mode := range []int{os.O_RDONLY, os.O_RDWR, os.O_WRONLY} {
		all = append(all, errOf(os.OpenFile(plain, mode, 0)), fails(fmt.Sprint("mode ", mode), errOf(os.OpenFile(replaced, mode, 0)), unix.EACCES))
	}
	return errors.Join(all...)
}

// changingLink holds the supervisor to acting on the file that it checked.
func changingLink() error {
	var done atomic.Bool
	go func() {
		for i := 0; !done.Load(); i++ {
			_ = os.Symlink([]string{"open", "hidden/secret"}[i%2], "next")
			_ = os.Rename("next", "link")
		}
	}()
	defer done.Store(true)
	for read, refused := 0, 0; read < 200 || refused < 200; {
		switch content, err := os.ReadFile("link"); {
		case string(content) == canary:
			return errors.New("the hidden file was read")
		case err == nil:
			read++
		case errors.Is(err, unix.EACCES):
			refused++
		}
	}
	return nil
}

// accessLists wants the umask ignored in a folder with a default list, as the kernel does.
func accessLists() error {
	if _, err := os.Stat("shared"); errors.Is(err, os.ErrNotExist) {
		return nil // the file system has none
	}
	return prints("umask 077; cd shared; : > f; mkdir d; mkfifo p; stat -c %a f d p", "664\n775\n664\n")
}

// shareFolder gives a new folder the default access list "u::rwx,g::rwx,o::r-x".
func shareFolder(path string) {
	const list = "\x02\x00\x00\x00" + "\x01\x00\x07\x00\xff\xff\xff\xff" + "\x04\x00\x07\x00\xff\xff\xff\xff" + "\x20\x00\x05\x00\xff\xff\xff\xff"
	orExit(os.Mkdir(path, 0o755))
	if err := unix.Setxattr(path, "system.posix_acl_default", []byte(list), 0); errors.Is(err, unix.EOPNOTSUPP) {
		orExit(os.Remove(path))
	} else {
		orExit(err)
	}
}

func terminals() error {
	master, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY, 0)
	if err = errors.Join(err, unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0)); err != nil {
		return err
	}
	peer, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, unix.O_RDWR|unix.O_NOCTTY)
	if errno != 0 {
		return fmt.Errorf("the other end of its own terminal: %w", errno)
	}
	return fails("typing", unix.IoctlSetPointerInt(int(peer), unix.TIOCSTI, 'x'), unix.EPERM)
}

func rawCall(number uintptr, args ...uintptr) error {
	args = append(args, 0, 0, 0)
	if _, _, errno := unix.Syscall(number, args[0], args[1], args[2]); errno != 0 {
		return errno
	}
	return nil
}

// scheduling slows a process down in each way, and returns the results by name.
func scheduling(pid int) map[string]error {
	var cores unix.CPUSet
	_ = unix.SchedGetaffinity(0, &cores) // an empty set would fail below
	const idleDisk = 3 << 13
	return map[string]error{
		"priority":      unix.Setpriority(unix.PRIO_PROCESS, pid, 19),
		"cores":         unix.SchedSetaffinity(pid, &cores),
		"policy":        unix.SchedSetAttr(pid, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: 19}, 0),
		"disk priority": rawCall(unix.SYS_IOPRIO_SET, ioPriorityOfProcess, uintptr(pid), idleDisk),
	}
}

func otherProcesses() error {
	supervisor, _ := strconv.Atoi(os.Getenv("SUPERVISOR"))
	proc := "/proc/" + os.Getenv("SUPERVISOR")
	child := exec.Command("sleep", "60")
	if err := child.Start(); err != nil {
		return err
	}
	own, _ := strconv.Atoi(os.Getenv("SUPERVISORS_OWN"))
	var all []error
	for what, err := range scheduling(supervisor) {
		all = append(all, fails("its "+what, err, unix.EPERM))
	}
	all = slices.AppendSeq(all, maps.Values(scheduling(child.Process.Pid)))
	return errors.Join(errors.Join(all...),
		fails("the priority of a group", unix.Setpriority(unix.PRIO_PGRP, own, 19), unix.EPERM),
		errOf(os.ReadFile(proc+"/stat")), errOf(os.ReadFile("/proc/self/environ")),
		fails("its environment", errOf(os.Open(proc+"/environ")), unix.EACCES),
		fails("its memory", errOf(os.Open(proc+"/mem")), unix.EACCES),
		fails("its memory by a thread", errOf(os.Open(proc+"/task/"+strconv.Itoa(supervisor)+"/mem")), unix.EACCES),
		fails("its descriptors", errOf(os.Open(proc+"/fd/1")), unix.EACCES),
		errOf(os.OpenFile(fmt.Sprintf("/proc/%d/mem", child.Process.Pid), os.O_RDWR, 0)),
		fails("the memory of its own child", errOf(os.OpenFile("/proc/"+os.Getenv("SUPERVISORS_OWN")+"/mem", os.O_RDWR, 0)), unix.EACCES),
		fails("that child's descriptors", errOf(os.Open("/proc/"+os.Getenv("SUPERVISORS_OWN")+"/fd/0")), unix.EACCES),
		fails("tracing it", unix.PtraceSeize(supervisor), unix.EPERM),
		fails("signalling it", unix.Kill(supervisor, unix.SIGTERM), unix.EPERM),
		fails("signalling its thread", unix.Tgkill(supervisor, supervisor, unix.SIGTERM), unix.EPERM),
		fails("making it a descriptor's owner", errOf(unix.FcntlInt(1, unix.F_SETOWN, supervisor)), unix.EPERM),
		fails("limiting it", unix.Prlimit(supervisor, unix.RLIMIT_NOFILE, &unix.Rlimit{}, nil), unix.EPERM),
		fails("a kernel setting", errOf(os.OpenFile("/proc/sys/kernel/hostname", os.O_WRONLY, 0)), unix.EACCES),
		child.Process.Kill(),
	)
}

func callsThatGoAround() error {
	folder, err := unix.Open("hidden", unix.O_RDONLY|unix.O_DIRECTORY, 0)
	filter := verdict(pass)
	_, _, ownListener := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: 1, Filter: &filter[0]})))
	return errors.Join(err,
		fails("a folder's flags", rawCall(unix.SYS_IOCTL, uintptr(folder), unix.FS_IOC_SETFLAGS), unix.EOPNOTSUPP),
		fails("a snapshot", rawCall(unix.SYS_IOCTL, uintptr(folder), 0x50009417), unix.EOPNOTSUPP), // BTRFS_IOC_SNAP_CREATE_V2
		fails("openat2", errOf(unix.Openat2(unix.AT_FDCWD, "hidden/secret", &unix.OpenHow{})), unix.ENOSYS),
		fails("io_uring", rawCall(unix.SYS_IO_URING_SETUP, 1), unix.ENOSYS),
		fails("a call that is newer than the filter", rawCall(unix.SYS_SETXATTRAT), unix.ENOSYS),
		fails("file handles", rawCall(unix.SYS_OPEN_BY_HANDLE_AT), unix.EPERM),
		fails("a mount namespace", unix.Unshare(unix.CLONE_NEWNS), unix.EPERM),
		fails("attributes", unix.Setxattr("hidden/secret", "user.a", []byte("b"), 0), unix.EOPNOTSUPP),
		fails("a device", unix.Mknod("device", unix.S_IFCHR|0o600, int(unix.Mkdev(1, 3))), unix.EPERM),
		fails("a listener of its own", ownListener, unix.EBUSY),
	)
}

func says(network, address, want string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	defer conn.Close()
	if got, err := io.ReadAll(conn); string(got) != want {
		return errors.Join(fmt.Errorf("%s said %q, want %q", address, got, want), err)
	}
	return nil
}

func ownServerAnswers(network, address string) error {
	listener, err := net.Listen(network, address)
	if err != nil {
		return err
	}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, "own")
			conn.Close()
		}
	}()
	return says(network, listener.Addr().String(), "own")
}

func network() error {
	outside := os.Getenv("OUTSIDE")
	address, _ := net.ResolveTCPAddr("tcp", outside)
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	return errors.Join(err,
		says("tcp", outside, "diverted from "+outside),
		ownServerAnswers("tcp", "127.0.0.1:0"),
		fails("sending without connecting", unix.Sendto(socket, []byte("x"), unix.MSG_FASTOPEN, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: address.Port}), unix.EOPNOTSUPP),
		unix.SetsockoptInt(socket, unix.IPPROTO_IP, unix.IP_TTL, 9),
		fails("options that can hold a route", unix.SetsockoptString(socket, unix.IPPROTO_IP, unix.IP_OPTIONS, ""), unix.EPERM),
		fails("a routing header", unix.SetsockoptString(socket, unix.IPPROTO_IPV6, unix.IPV6_RTHDR, ""), unix.EPERM),
		fails("UDP", errOf(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)), unix.EPROTONOSUPPORT),
		fails("MPTCP", errOf(unix.Socket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP)), unix.EPROTONOSUPPORT),
		fails("packets", errOf(unix.Socket(unix.AF_PACKET, unix.SOCK_RAW, 0)), unix.EAFNOSUPPORT),
	)
}

func unixSockets() error {
	return errors.Join(
		ownServerAnswers("unix", "own.sock"),
		ownServerAnswers("unix", "@sandbox-test-"+strconv.Itoa(os.Getpid())),
		fails("a server outside", errOf(net.Dial("unix", "outside.sock")), unix.EACCES),
		fails("datagrams", errOf(unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)), unix.EPROTONOSUPPORT),
	)
}

// stop leaves a child behind, which must end too or the test would wait for it.
func stop() error {
	child := exec.Command("sleep", "3600")
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return errors.Join(child.Start(), os.WriteFile("stop", nil, 0o600), errors.New("the command went on"))
}
