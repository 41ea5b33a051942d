package main_test

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// killAtChange runs a script, and kills it with all its processes when one of them is about to make the nth system
// call that changes a file. That does not depend on the machine's load. It returns how many such calls were begun.
// It waits for every child of its thread, so no other test may run meanwhile.
func (h *home) killAtChange(nth int, script string) (begun int) {
	h.Helper()
	// Only the thread that started a process can trace it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	nothing, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	h.must(err)
	defer nothing.Close()
	first, err := syscall.ForkExec("/bin/sh", []string{"sh", "-c", script}, &syscall.ProcAttr{Dir: h.workspace, Env: h.env,
		Files: []uintptr{nothing.Fd(), nothing.Fd(), nothing.Fd()}, Sys: &syscall.SysProcAttr{Ptrace: true}})
	if errors.Is(err, unix.EPERM) {
		h.Skip("this machine lets no process trace its child")
	}
	h.must(err)
	_, err = unix.Wait4(first, nil, 0, nil)
	h.must(errors.Join(err, unix.PtraceSetOptions(first, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACEFORK|unix.PTRACE_O_TRACEVFORK|
		unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_TRACEEXEC|unix.PTRACE_O_EXITKILL), unix.PtraceSyscall(first, 0)))
	live, killed := map[int]bool{}, false
	for {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-1, &status, unix.WALL|unix.WNOTHREAD, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return begun
		}
		if !status.Stopped() {
			delete(live, thread)
			continue
		}
		signal := status.StopSignal()
		live[thread] = true
		if signal == unix.SIGTRAP|0x80 && !killed && entersChange(thread) {
			begun++
			killed = begun == nth
		}
		if killed {
			for one := range live {
				_ = unix.Kill(one, unix.SIGKILL) // it may have ended
			}
			continue
		}
		if signal&0x7f == unix.SIGTRAP || signal == unix.SIGSTOP {
			signal = 0
		}
		_ = unix.PtraceSyscall(thread, int(signal)) // likewise
	}
}

// entersChange reads a ptrace_syscall_info.
func entersChange(thread int) bool {
	var call struct {
		stop   uint8
		_      [23]byte
		number uint64
		args   [6]uint64
	}
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0)
	switch {
	case call.stop != unix.PTRACE_SYSCALL_INFO_ENTRY:
		return false
	case call.number == unix.SYS_OPENAT:
		return call.args[2]&(unix.O_CREAT|unix.O_TRUNC) != 0
	}
	return slices.Contains([]uint64{unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FTRUNCATE, unix.SYS_RENAMEAT,
		unix.SYS_RENAMEAT2, unix.SYS_UNLINKAT, unix.SYS_MKDIRAT, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_SYMLINKAT, unix.SYS_LINKAT}, call.number)
}
