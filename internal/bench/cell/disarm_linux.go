package cell

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// disarm sees to it that no program started from this thread has a capability,
// or can borrow the keeper's.
func disarm() error {
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if errors.Is(err, unix.EINVAL) && capability > unix.CAP_SYS_ADMIN {
			break // the kernel has no more
		}
		if err != nil {
			return fmt.Errorf("drop capabilities: %w", err)
		}
	}
	var none [2]unix.CapUserData
	if err := inTurn(
		func() error {
			return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
		},
		func() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) },
		func() error { return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) },
		filterCalls,
	); err != nil {
		return fmt.Errorf("give up privileges: %w", err)
	}
	return nil
}

// filterCalls refuses what namespaces do not separate: the user's key rings, and
// sockets to a hypervisor, which io_uring could also make.
func filterCalls() error {
	arch, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return fmt.Errorf("there is no filter for %s", runtime.GOARCH)
	}
	const (
		offsetNumber, offsetArch, offsetFirstArg = 0, 4, 16
		x32Calls                                 = 0x40000000
	)
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skip := func(test uint16, value uint32, ifSo, ifNot uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: ifSo, Jf: ifNot}
	}
	refuse := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	filter := []unix.SockFilter{
		load(offsetArch), skip(unix.BPF_JEQ, arch, 1, 0), refuse,
		load(offsetNumber), skip(unix.BPF_JGE, x32Calls, 0, 1), refuse,
	}
	for _, number := range []uint32{unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_IO_URING_SETUP} {
		filter = append(filter, skip(unix.BPF_JEQ, number, 0, 1), refuse)
	}
	filter = append(filter,
		skip(unix.BPF_JEQ, unix.SYS_SOCKET, 0, 3), load(offsetFirstArg), skip(unix.BPF_JEQ, unix.AF_VSOCK, 0, 1), refuse,
		unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
