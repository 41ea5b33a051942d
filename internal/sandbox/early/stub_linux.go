package early

import (
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"syscall"
	"unsafe"
)

// Order is all that the stub needs. The supervisor works it out, and sends a Landlock ruleset before it.
type Order struct {
	Args, Env []string
	Dir       string
	// Programs are the places where Args[0] may be, in order, if it has to be searched for.
	Programs []string
	// Capabilities are those that root keeps.
	Capabilities uint32
	// Filter is the seccomp program, as the kernel reads it.
	Filter []byte
	// Seccomp is the number of that system call, and SeccompFlags ask it for a listener.
	Seccomp, SeccompFlags int
}

// Send gives a stub its ruleset and its order.
func (o Order) Send(link *os.File, ruleset int) error {
	message := appendTexts(appendTexts(appendTexts(nil, o.Args), o.Env), o.Programs)
	message = appendText(appendText(message, o.Dir), string(o.Filter))
	message = appendNumber(appendNumber(appendNumber(message, int(o.Capabilities)), o.Seccomp), o.SeccompFlags)
	if err := syscall.Sendmsg(int(link.Fd()), []byte{0}, syscall.UnixRights(ruleset), nil, syscall.MSG_NOSIGNAL); err != nil {
		return err
	}
	_, err := link.Write(message)
	return err
}

func receiveOrder(link *os.File) (o Order, ruleset int, err error) {
	if ruleset, err = ReceiveDescriptor(link, 1); err != nil {
		return o, 0, err
	}
	r := reader{from: link}
	o.Args, o.Env, o.Programs, o.Dir, o.Filter = r.texts(), r.texts(), r.texts(), r.text(), []byte(r.text())
	o.Capabilities, o.Seccomp, o.SeccompFlags = uint32(r.number()), r.number(), r.number()
	return o, ruleset, r.err
}

// ReceiveDescriptor returns the descriptor that comes over a link. Text of up to a length that comes instead is the error.
func ReceiveDescriptor(link *os.File, length int) (int, error) {
	text, rights := make([]byte, length), make([]byte, syscall.CmsgSpace(4))
	textLen, rightsLen, _, _, err := syscall.Recvmsg(int(link.Fd()), text, rights, syscall.MSG_CMSG_CLOEXEC)
	if err != nil {
		return 0, err
	}
	if textLen == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	if messages, _ := syscall.ParseSocketControlMessage(rights[:rightsLen]); len(messages) == 1 {
		if fds, _ := syscall.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return fds[0], nil
		}
	}
	return 0, errors.New(string(text[:textLen]))
}

// becomeCommand returns only if it fails. Landlock, seccomp and capabilities bind one thread, and execve
// keeps just that thread. Go stays on it for as long as packages are initialised.
func becomeCommand() int {
	syscall.CloseOnExec(LinkFD)
	link := os.NewFile(LinkFD, "link")
	order, ruleset, err := receiveOrder(link)
	if err == nil {
		err = order.confine(ruleset)
	}
	if err != nil {
		_, _ = link.WriteString(err.Error()) // the supervisor may be gone
		return 2
	}
	link.Close()
	return order.become()
}

// These are the same on every architecture, and package syscall lacks them.
const (
	setNoNewPrivileges   = 38
	landlockRestrictSelf = 446
	seccompSetModeFilter = 1
	capabilityVersion    = 0x20080522
)

func (o Order) confine(ruleset int) error {
	if err := os.Chdir(o.Dir); err != nil {
		return os.NewSyscallError("cannot enter the working folder", err)
	}
	if _, _, errno := syscall.RawSyscall6(syscall.SYS_PRCTL, setNoNewPrivileges, 1, 0, 0, 0, 0); errno != 0 {
		return os.NewSyscallError("give up new privileges", errno)
	}
	if errno := keepCapabilities(o.Capabilities); errno != 0 {
		return os.NewSyscallError("drop capabilities", errno)
	}
	if _, _, errno := syscall.RawSyscall(landlockRestrictSelf, uintptr(ruleset), 0, 0); errno != 0 {
		return os.NewSyscallError("apply Landlock", errno)
	}
	filter := syscall.SockFprog{Len: uint16(len(o.Filter) / syscall.SizeofSockFilter), Filter: (*syscall.SockFilter)(unsafe.Pointer(&o.Filter[0]))}
	listener, _, errno := syscall.RawSyscall(uintptr(o.Seccomp), seccompSetModeFilter, uintptr(o.SeccompFlags), uintptr(unsafe.Pointer(&filter)))
	if errno == syscall.EBUSY {
		return errors.New("another supervisor already confines this process, and sandboxes cannot nest")
	}
	if errno != 0 {
		return os.NewSyscallError("apply the seccomp filter", errno)
	}
	defer syscall.Close(int(listener))
	return syscall.Sendmsg(LinkFD, []byte{0}, syscall.UnixRights(int(listener)), nil, 0)
}

// keepCapabilities drops all others. With no new privileges, execve regains none.
func keepCapabilities(kept uint32) syscall.Errno {
	type set struct{ effective, permitted, _ uint32 }
	header := struct{ version, _ uint32 }{version: capabilityVersion}
	var sets [2]set
	_, _, errno := syscall.RawSyscall(syscall.SYS_CAPGET, uintptr(unsafe.Pointer(&header)), uintptr(unsafe.Pointer(&sets)), 0)
	if errno == 0 {
		narrowed := [2]set{{effective: sets[0].effective & kept, permitted: sets[0].permitted & kept}}
		_, _, errno = syscall.RawSyscall(syscall.SYS_CAPSET, uintptr(unsafe.Pointer(&header)), uintptr(unsafe.Pointer(&narrowed)), 0)
	}
	return errno
}

// become replaces the process, or returns the status that a shell gives when it cannot.
func (o Order) become() int {
	program, found := o.program()
	if !found {
		return o.fail("command not found", 127)
	}
	err := syscall.Exec(program, o.Args, o.Env)
	if errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, o.Args[1:]...), o.Env)
	}
	if errors.Is(err, syscall.ENOENT) {
		return o.fail(err.Error(), 127)
	}
	return o.fail(err.Error(), 126)
}

func (o Order) program() (path string, found bool) {
	const mayRun = 1
	for _, path := range o.Programs {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && syscall.Access(path, mayRun) == nil {
			return path, true
		}
	}
	return o.Args[0], slices.Contains([]byte(o.Args[0]), '/')
}

func (o Order) fail(why string, status int) int {
	_, _ = os.Stderr.WriteString("cikada: " + strconv.Quote(o.Args[0]) + ": " + why + "\n")
	return status
}

func appendTexts(message []byte, texts []string) []byte {
	message = appendNumber(message, len(texts))
	for _, text := range texts {
		message = appendText(message, text)
	}
	return message
}

func (r *reader) texts() []string {
	texts := make([]string, r.number())
	for i := range texts {
		texts[i] = r.text()
	}
	return texts
}
