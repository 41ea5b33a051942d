package fuzzing

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// emptyRuleset handles the rights of Landlock's first version, and TCP where the kernel can. It grants none.
func emptyRuleset() (*os.File, error) {
	rights := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1}
	if abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION); errno == 0 && abi >= 4 {
		rights.Handled_access_net = unix.LANDLOCK_ACCESS_NET_CONNECT_TCP | unix.LANDLOCK_ACCESS_NET_BIND_TCP
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rights)), unsafe.Sizeof(rights), 0)
	if errno != 0 {
		return nil, errno
	}
	ruleset := os.NewFile(fd, "ruleset")
	if _, _, errno := syscall.AllThreadsSyscall6(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0, 0); errno != 0 {
		ruleset.Close()
		return nil, errno
	}
	return ruleset, nil
}

func canLockOut() error {
	ruleset, err := emptyRuleset()
	if err != nil {
		return err
	}
	return ruleset.Close()
}

func lockOut() error {
	ruleset, err := emptyRuleset()
	if err != nil {
		return err
	}
	defer ruleset.Close()
	if _, _, errno := syscall.AllThreadsSyscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset.Fd(), 0, 0); errno != 0 {
		return errno
	}
	return nil
}
