package sandbox

import (
	"maps"
	"slices"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data. Both supported architectures are little-endian.
const (
	offsetNumber = 0
	offsetArch   = 4
	offsetArgs   = 16
)

const (
	pass      = unix.SECCOMP_RET_ALLOW
	supervise = unix.SECCOMP_RET_USER_NOTIF
	// newestCall is the last system call that was reviewed. Later ones do not exist for a command.
	newestCall = unix.SYS_MSEAL

	fioSetOwn           = 0x8901 // FIOSETOWN
	ioPriorityOfProcess = 1      // IOPRIO_WHO_PROCESS

	newSpaces   = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID
	writingOpen = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC
)

// program is a piece of the filter. It ends in a verdict or falls through to the next piece.
type program = []unix.SockFilter

func verdict(action uint32) program { return program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func refuse(errno unix.Errno) program { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

// when runs then if the loaded word passes the test.
func when(test uint16, value uint32, then ...program) program {
	body := slices.Concat(then...)
	return append(program{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}}, body...)
}

func ifArgIs(arg, value uint32, then ...program) program {
	return append(program{load(offsetArgs + 8*arg)}, when(unix.BPF_JEQ, value, then...)...)
}

func ifArgHas(arg, bits uint32, then ...program) program {
	return append(program{load(offsetArgs + 8*arg)}, when(unix.BPF_JSET, bits, then...)...)
}

// ifSocketType ignores the flags that share the argument.
func ifSocketType(kind uint32, then ...program) program {
	masked := program{load(offsetArgs + 8), {Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: 0xf}}
	return append(masked, when(unix.BPF_JEQ, kind, then...)...)
}

// openRule lets through what cannot reach a file's content: folders and O_PATH handles.
func openRule(flagsArg uint32) program {
	return slices.Concat(
		ifArgHas(flagsArg, unix.O_PATH, verdict(pass)),
		ifArgHas(flagsArg, writingOpen, verdict(supervise)),
		ifArgHas(flagsArg, unix.O_DIRECTORY, verdict(pass)),
		verdict(supervise))
}

// signalRule lets through a probe, and the signal with which Go programs preempt themselves.
func signalRule(signalArg uint32) program {
	return slices.Concat(ifArgIs(signalArg, 0, verdict(pass)), ifArgIs(signalArg, uint32(unix.SIGURG), verdict(pass)), verdict(supervise))
}

// socketRule allows only sockets that must connect before they send: a datagram names its
// destination in memory, where no check holds.
func socketRule() program {
	no := refuse(unix.EPROTONOSUPPORT)
	tcp := slices.Concat(ifSocketType(unix.SOCK_STREAM, ifArgIs(2, 0, verdict(pass)), ifArgIs(2, unix.IPPROTO_TCP, verdict(pass))), no)
	return slices.Concat(
		ifArgIs(0, unix.AF_INET, tcp),
		ifArgIs(0, unix.AF_INET6, tcp),
		ifArgIs(0, unix.AF_UNIX, ifSocketType(unix.SOCK_STREAM, verdict(pass)), ifSocketType(unix.SOCK_SEQPACKET, verdict(pass)), no),
		ifArgIs(0, unix.AF_NETLINK, ifArgIs(2, unix.NETLINK_ROUTE, verdict(pass)), ifArgIs(2, unix.NETLINK_SOCK_DIAG, verdict(pass)), no),
		refuse(unix.EAFNOSUPPORT))
}

// noRoutesRule refuses source routes, with which a socket's packets go first to another host than the one it is connected to.
func noRoutesRule() program {
	no := refuse(unix.EPERM)
	return slices.Concat(
		ifArgIs(1, unix.IPPROTO_IP, ifArgIs(2, unix.IP_OPTIONS, no)),
		ifArgIs(1, unix.IPPROTO_IPV6, ifArgIs(2, unix.IPV6_RTHDR, no), ifArgIs(2, unix.IPV6_2292PKTOPTIONS, no)),
		verdict(pass))
}

// changingIoctls change a file or folder through a descriptor that is open only for reading, which Landlock does not see.
// A snapshot would also give hidden files new names.
func changingIoctls() []uint32 {
	return []uint32{
		unix.FS_IOC_SETFLAGS, unix.FS_IOC_ENABLE_VERITY, unix.FS_IOC_SET_ENCRYPTION_POLICY,
		0x401c5820,             // FS_IOC_FSSETXATTR
		0x50009401, 0x50009417, // BTRFS_IOC_SNAP_CREATE and _V2
		0x5000940e, 0x50009418, // BTRFS_IOC_SUBVOL_CREATE and _V2
		0x5000940f, 0x5000943f, // BTRFS_IOC_SNAP_DESTROY and _V2
		0x4008941a, // BTRFS_IOC_SUBVOL_SETFLAGS
	}
}

func ioctlRule() (rule program) {
	// These type into a terminal, or choose who gets a descriptor's signals.
	for _, request := range []uint32{unix.TIOCSTI, unix.TIOCLINUX, fioSetOwn, unix.SIOCSPGRP} {
		rule = append(rule, ifArgIs(1, request, refuse(unix.EPERM))...)
	}
	for _, request := range changingIoctls() {
		rule = append(rule, ifArgIs(1, request, refuse(unix.EOPNOTSUPP))...)
	}
	return append(rule, verdict(pass)...)
}

// unlessSelf supervises a call that names a process, where 0 is the caller.
func unlessSelf(pidArg uint32) program {
	return slices.Concat(ifArgIs(pidArg, 0, verdict(pass)), verdict(supervise))
}

// priorityRule refuses the forms that name a group or a user in place of one process.
func priorityRule(ofProcess uint32) program {
	return slices.Concat(ifArgIs(0, ofProcess, unlessSelf(1)), refuse(unix.EPERM))
}

func rules() map[int]program {
	orPass := func(parts ...program) program { return append(slices.Concat(parts...), verdict(pass)...) }
	denied := refuse(unix.EPERM)
	noFastOpen := func(flagsArg uint32) program {
		return orPass(ifArgHas(flagsArg, unix.MSG_FASTOPEN, refuse(unix.EOPNOTSUPP)))
	}
	table := map[int]program{
		unix.SYS_OPENAT:            openRule(2),
		unix.SYS_SOCKET:            socketRule(),
		unix.SYS_SOCKETPAIR:        socketRule(),
		unix.SYS_SENDTO:            noFastOpen(3),
		unix.SYS_SENDMSG:           noFastOpen(2),
		unix.SYS_SENDMMSG:          noFastOpen(3),
		unix.SYS_SETSOCKOPT:        noRoutesRule(),
		unix.SYS_KILL:              signalRule(1),
		unix.SYS_TKILL:             signalRule(1),
		unix.SYS_TGKILL:            signalRule(2),
		unix.SYS_RT_SIGQUEUEINFO:   signalRule(1),
		unix.SYS_RT_TGSIGQUEUEINFO: signalRule(2),
		unix.SYS_SETPRIORITY:       priorityRule(unix.PRIO_PROCESS),
		unix.SYS_IOPRIO_SET:        priorityRule(ioPriorityOfProcess),
		unix.SYS_IOCTL:             ioctlRule(),
		// A descriptor's owner gets signals, so setting one is a way to send them.
		unix.SYS_FCNTL: orPass(ifArgIs(1, unix.F_SETOWN, verdict(supervise)), ifArgIs(1, unix.F_SETOWN_EX, denied)),
		// The supervisor cannot read a process that is not dumpable, so that request only seems to work.
		// PR_SET_MM would let a process pass for another program.
		unix.SYS_PRCTL: orPass(ifArgIs(0, unix.PR_SET_DUMPABLE, refuse(0)), ifArgIs(0, unix.PR_SET_MM, denied)),
		unix.SYS_PTRACE: orPass(ifArgIs(0, unix.PTRACE_TRACEME, verdict(supervise)), ifArgIs(0, unix.PTRACE_ATTACH, verdict(supervise)),
			ifArgIs(0, unix.PTRACE_SEIZE, verdict(supervise))),
		// With the supervisor gone, a listener of the command's own could answer in its place.
		unix.SYS_SECCOMP: orPass(ifArgHas(1, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, refuse(unix.EBUSY))),
		// In another namespace, paths and process numbers would mean something else.
		unix.SYS_CLONE:   orPass(ifArgHas(0, newSpaces, denied)),
		unix.SYS_UNSHARE: orPass(ifArgHas(0, newSpaces, denied)),
	}
	for _, number := range limitingCalls() {
		table[number] = unlessSelf(0)
	}
	maps.Copy(table, archRules())
	for number := range handlers() {
		if table[number] == nil {
			table[number] = verdict(supervise)
		}
	}
	for errno, numbers := range map[unix.Errno][]int{
		// Programs fall back from these to the calls that are supervised.
		unix.ENOSYS: {unix.SYS_OPENAT2, unix.SYS_CLONE3, unix.SYS_PIDFD_SEND_SIGNAL, unix.SYS_IO_URING_SETUP,
			unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY},
		// Access lists are attributes, and would change permissions unseen.
		unix.EOPNOTSUPP: {unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR,
			unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR},
		unix.EPERM: {unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_FANOTIFY_INIT, unix.SYS_SETNS, unix.SYS_CHROOT, unix.SYS_PIVOT_ROOT,
			unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT, unix.SYS_FSOPEN, unix.SYS_FSPICK,
			unix.SYS_FSMOUNT, unix.SYS_MOUNT_SETATTR, unix.SYS_BPF, unix.SYS_USERFAULTFD},
	} {
		for _, number := range numbers {
			table[number] = refuse(errno)
		}
	}
	return table
}

// wholeFilter joins the rules into the program that the kernel runs.
func wholeFilter() program {
	native := append(program{load(offsetNumber)}, when(unix.BPF_JGT, newestCall, refuse(unix.ENOSYS))...)
	table := rules()
	for _, number := range slices.Sorted(maps.Keys(table)) {
		native = append(native, when(unix.BPF_JEQ, uint32(number), table[number])...)
	}
	return slices.Concat(
		program{load(offsetArch), {Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: auditArch, Jt: 1}},
		verdict(unix.SECCOMP_RET_KILL_PROCESS), native, verdict(pass))
}
