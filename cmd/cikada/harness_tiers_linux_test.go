package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// tier is one way in which Linux runs the sandbox.
type tier struct {
	root, namespaces bool
	abi              int
}

func (on tier) String() string {
	return fmt.Sprintf("%s, ABI %d, %s namespaces", map[bool]string{true: "root", false: "ordinary user"}[on.root], on.abi,
		map[bool]string{true: "with", false: "without"}[on.namespaces])
}

const (
	// ubuntuABI is the Landlock of Ubuntu 24.04.
	ubuntuABI = 4
	nobody    = 65534
	// tierVariable tells a test which tier it should find itself on.
	tierVariable = "CIKADA_TEST_TIER"
)

func kernelABI() int {
	abi, _, _ := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return int(abi)
}

func allTiers() (tiers []tier) {
	for _, abi := range slices.Compact([]int{min(ubuntuABI, kernelABI()), kernelABI()}) {
		for _, root := range []bool{true, false} {
			tiers = append(tiers, tier{root, true, abi}, tier{root, false, abi})
		}
	}
	return tiers
}

// tierStage is a folder that any user can enter, with the programs that the tiers run.
type tierStage struct{ *home }

func newTierStage(t *testing.T) tierStage {
	t.Helper()
	dir, err := os.MkdirTemp("", "tiers-")
	s := tierStage{&home{T: t, dir: dir}}
	s.must(err)
	t.Cleanup(func() { s.must(os.RemoveAll(dir)) })
	s.must(os.Chmod(dir, 0o755))
	s.must(listSources())
	if _, err := os.Stat("testdata"); err == nil {
		s.must(os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("testdata")))
	}
	s.copyProgram("/proc/self/exe", filepath.Join(dir, "cikada.test"))
	for _, on := range allTiers() {
		if os.Mkdir(s.program(on.abi, ""), 0o755) != nil {
			continue
		}
		if on.abi == kernelABI() {
			s.copyProgram(binary, s.program(on.abi, "cikada"))
		} else {
			s.compile(on.abi, "cikada", ".", "build")
		}
		s.must(os.Symlink("cikada", s.program(on.abi, "curl")))
	}
	return s
}

func (s tierStage) program(abi int, name string) string {
	return filepath.Join(s.dir, "abi"+strconv.Itoa(abi), name)
}

// copyProgram leaves the writing to another process, since a fork of this one could keep the file busy.
func (s tierStage) copyProgram(from, to string) {
	from, err := filepath.EvalSymlinks(from)
	s.must(err)
	s.must(exec.Command("install", "-m", "755", from, to).Run())
}

// compile builds a package with its Landlock ABI capped.
func (s tierStage) compile(abi int, name, pkg string, verb ...string) {
	s.Helper()
	flags := fmt.Sprintf("-ldflags=-s -w -X cikada/internal/sandbox.abiCap=%d", abi)
	command := exec.Command("go", append(verb, "-buildvcs=false", flags, "-o", s.program(abi, name), pkg)...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		s.Fatalf("%v: %v\n%s", command, err, output)
	}
	s.must(os.Chmod(s.program(abi, name), 0o755))
}

// each runs a test on every tier that this machine can give, and says which those were.
func (s tierStage) each(test func(t *testing.T, on tier)) {
	for _, on := range allTiers() {
		s.Run(on.String(), func(t *testing.T) {
			t.Parallel()
			outcome := "not run"
			defer func() { fmt.Printf("%s: %s: %s\n", s.Name(), on, outcome) }()
			if on.root && os.Geteuid() != 0 {
				t.Skip("the tests do not run as root")
			}
			if on.namespaces && !hasNamespaces(on.credential()) {
				t.Skip("this machine gives that user no namespaces")
			}
			outcome = "failed"
			if test(t, on); !t.Failed() {
				outcome = "passed"
			}
		})
	}
}

func (on tier) credential() *syscall.Credential {
	if on.root || os.Geteuid() != 0 {
		return nil
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}
}

// hasNamespaces tries what bubblewrap needs. Ubuntu 24.04 allows the first step and refuses the second.
func hasNamespaces(user *syscall.Credential) bool {
	command := exec.Command("unshare", "--user", "--map-root-user", "--mount", "true")
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Credential: user}
	return command.Run() == nil
}

// test runs the tests of a staged program that match a pattern, on a tier.
func (s tierStage) test(t *testing.T, on tier, program, pattern string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, "-test.v", "-test.timeout=10m", "-test.run", pattern)
	command.Dir, command.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: on.credential()}
	command.Env = append(os.Environ(), stagedBinary+"="+s.program(on.abi, "cikada"), tierVariable+"="+on.String())
	if hasRoomyMemoryDisk() {
		command.Env = append(command.Env, "TMPDIR="+memoryDisk)
	}
	if on.credential() != nil {
		command.Env = append(command.Env, "HOME="+s.dir, "PATH="+publicPath())
	}
	var output []byte
	ended := make(chan error)
	go func() {
		// A filter binds one thread and its children, and a thread that stays locked ends with its goroutine.
		runtime.LockOSThread()
		var err error
		if !on.namespaces {
			err = refuseNamespaces()
		}
		if err == nil {
			output, err = command.CombinedOutput()
		}
		ended <- err
	}()
	if err := <-ended; err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Errorf("%s: %v\n%s", filepath.Base(program), err, output)
	}
}

// memoryDisk spares the tiers the wait for the disk, which is most of their time.
const memoryDisk = "/dev/shm"

func hasRoomyMemoryDisk() bool {
	var disk unix.Statfs_t
	return unix.Statfs(memoryDisk, &disk) == nil && disk.Flags&(unix.ST_NOEXEC|unix.ST_RDONLY) == 0 && disk.Bavail*uint64(disk.Bsize) > 1<<30
}

// publicPath is the PATH without the folders that only this user can enter.
func publicPath() string {
	return strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		for ; dir != "/"; dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err != nil || !filepath.IsAbs(dir) || info.Mode()&0o001 == 0 {
				return true
			}
		}
		return false
	}), ":")
}

// refuseNamespaces does what Docker's default filter does about namespaces and other processes' descriptors.
func refuseNamespaces() error {
	const (
		load, is, has, answer = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET, unix.BPF_RET
		number, firstArgument = 0, 16
		anyNamespace          = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	)
	refuse := func(errno unix.Errno) unix.SockFilter {
		return unix.SockFilter{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
	}
	filter := []unix.SockFilter{{Code: load, K: number}, {Code: is, K: unix.SYS_CLONE3, Jf: 1}, refuse(unix.ENOSYS)}
	for _, call := range []uint32{unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MOUNT, unix.SYS_PIDFD_GETFD} {
		filter = append(filter, unix.SockFilter{Code: is, K: call, Jf: 1}, refuse(unix.EPERM))
	}
	filter = append(filter, unix.SockFilter{Code: is, K: unix.SYS_CLONE, Jf: 3}, unix.SockFilter{Code: load, K: firstArgument},
		unix.SockFilter{Code: has, K: anyNamespace, Jf: 1}, refuse(unix.EPERM), unix.SockFilter{Code: answer, K: unix.SECCOMP_RET_ALLOW})
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
