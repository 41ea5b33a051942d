package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Probe names the confinement that this system gives, or says why it gives none.
func Probe() (string, error) {
	abi, err := landlockABI()
	if err != nil {
		return "", fmt.Errorf("this kernel offers no Landlock (%w); it needs Linux 5.19 or later with Landlock enabled", err)
	}
	// ABI 2 came with Linux 5.19, as did the seccomp wait that signals cannot restart.
	if abi < 2 {
		return "", fmt.Errorf("this kernel has Landlock ABI %d; the sandbox needs Linux 5.19 or later", abi)
	}
	action := uint32(unix.SECCOMP_RET_USER_NOTIF)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action))); errno != 0 {
		return "", fmt.Errorf("this kernel offers no seccomp notification (%w)", errno)
	}
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	if level := strings.TrimSpace(string(scope)); level == "3" || level == "2" && os.Geteuid() != 0 {
		return "", fmt.Errorf("kernel.yama.ptrace_scope is %s, so a command's calls cannot be read; the sandbox needs 1 or 0", level)
	}
	user := "an ordinary user"
	if os.Geteuid() == 0 {
		user = "root"
	}
	return fmt.Sprintf("Landlock ABI %d with seccomp supervision, as %s", abi, user), nil
}

// Weaknesses says where this system's tier gives less than the best one.
func Weaknesses() []string {
	abi, _ := landlockABI() // Probe reports a failure
	return weaknessesAt(abi, os.Geteuid() == 0)
}

func weaknessesAt(abi int, asRoot bool) (weaknesses []string) {
	if abi < 3 {
		weaknesses = append(weaknesses, "before Linux 6.2, Landlock does not back up the supervisor when a file is truncated")
	}
	if abi < 4 {
		weaknesses = append(weaknesses, "before Linux 6.7, Landlock cannot refuse connections, so only the supervisor holds a command to the proxy")
	}
	if asRoot {
		weaknesses = append(weaknesses, "as root, commands can read other users' files, and only the system folders that Cikada lists are guarded; run the agent as an ordinary user")
	}
	return weaknesses
}

// landlockRuleset refuses a process every change to the file system and every TCP connection,
// so that a call which gets past the filter does nothing. It also shuts it out of other
// processes' memory. It grants the two things that the supervisor cannot do for a process:
// binding a socket, and opening the other end of a terminal that it holds (TIOCGPTPEER).
func landlockRuleset(socketDirs []string) (int, error) {
	abi, err := landlockABI()
	if err != nil {
		return 0, err
	}
	rights := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM}
	if abi >= 3 {
		rights.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if abi >= 4 {
		rights.Handled_access_net = unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rights)), unsafe.Sizeof(rights), 0)
	if errno != 0 {
		return 0, errno
	}
	granted := map[string]uint64{"/dev/pts": unix.LANDLOCK_ACCESS_FS_WRITE_FILE}
	for _, path := range socketDirs {
		granted[path] |= unix.LANDLOCK_ACCESS_FS_MAKE_SOCK
	}
	for path, access := range granted {
		dir, err := unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(dir)}
		_, _, errno = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		unix.Close(dir)
		if errno != 0 {
			unix.Close(int(ruleset))
			return 0, errno
		}
	}
	return int(ruleset), nil
}

// abiCap lets tests stand in for an older kernel. Only the linker sets it (-X), so nothing
// that the agent controls can lower it.
var abiCap string

func landlockABI() (int, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, errno
	}
	if limit, err := strconv.Atoi(abiCap); err == nil {
		return min(int(abi), limit), nil
	}
	return int(abi), nil
}
