// Package sandbox runs a command so that it touches files and the network only
// through the calling process, which becomes its supervisor. It holds no policy:
// the caller's Warden and Connector decide.
//
// On Linux, Landlock refuses the command every change to the file system and every
// TCP connection. A seccomp filter hands those calls, and the opening of files, to the
// supervisor. The supervisor resolves each path to a descriptor, asks about the
// descriptor's real path, and acts on that same descriptor, so the command gains
// nothing by changing a path or its own memory after the check.
//
// Start with Start. Package early has the parts that run in other processes.
package sandbox

import (
	"errors"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"syscall"
)

// Spec describes one confined command.
type Spec struct {
	Args []string
	Dir  string
	Env  []string
	// Certificate is the proxy's, as PEM, for the libraries that no variable can tell of it.
	Certificate []byte
	// Group is the process group that the command joins; 0 means the supervisor's.
	Group int
	// SocketDirs are the folders in which the command may create Unix sockets.
	SocketDirs []string
	Warden     Warden
	Connect    Connector
	// Answer may return the function that serves a connection to a Unix socket, in place of what is at that path.
	Answer func(by Process, socket string) (serve func(net.Conn))
	// Profile takes the place of those four where the system NeedsProfile.
	Profile string
}

// Command is a running command with all that it started.
type Command interface {
	// Wait returns the exit status, and whether background children are left.
	Wait() (status int, lingers bool)
	// WaitAll waits for those too.
	WaitAll()
	// Signal signals the command, unless it has ended.
	Signal(number syscall.Signal)
	// Kill ends the command and its children, and waits for that.
	Kill()
}

// shellStatus counts a fatal signal as 128 plus its number.
func shellStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// A Warden decides about files and other processes. Its methods are called one at a time.
// An error refuses the call: a syscall.Errno reaches the command as it is, ErrStop
// also ends the command, and any other reads as "permission denied".
type Warden interface {
	// Read is asked before the file at a real path is opened for reading. The path of a file that
	// is reached through a handle after its removal ends in Removed.
	Read(by Process, path string) error
	// Change is asked about a change, and calls act to have it made. Act is nil where
	// the command makes the change itself, through the file or socket that it gets.
	Change(by Process, change Change, act Act) error
	// Contact is asked before the command reaches a process that is not its own. It alone may be called
	// while another method runs. A port that it refuses goes to the Connector, and has no Process.
	// An entry in /proc is refused whatever it says.
	Contact(by Process, contact Contact) error
}

// Removed is what the kernel adds to the path of a file that has lost that name.
const Removed = " (deleted)"

// An Act makes a change. If that created a file, it describes the file.
type Act func() (created fs.FileInfo, err error)

// ErrStop is returned by a Warden to end the command and all that it started.
var ErrStop = errors.New("the command must stop")

// ErrAgain is returned by a Warden that may have changed files itself, to have the paths of the call resolved anew.
var ErrAgain = errors.New("the call must be read again")

// Substitute is returned by a Warden's Read to have the command read this text in place of the file.
// Where that cannot be done, it refuses the call.
type Substitute string

func (Substitute) Error() string { return "only a substitute may be read" }

// Editable is a Substitute that may also be opened for reading and writing, if the Warden allows that Change.
// The command then works on a draft, which Take is given to read and to close.
type Editable struct {
	Substitute
	Take func(draft *os.File)
}

func (e Editable) Unwrap() error { return e.Substitute }

// A Connector is asked about each TCP connection that does not go to a server of the
// agent's own. It returns the function that serves the command's end of it.
// Port 53 is the command's name service, which it reaches by TCP.
type Connector func(to netip.AddrPort) (serve func(net.Conn), err error)

// Op is a kind of change to the file system.
type Op int

// The kinds of change.
const (
	Create   Op = iota // a new file or pipe
	MakeDir            // a new folder
	Symlink            // a new symbolic link
	Write              // an existing file is opened for writing or truncated
	Remove             // a file or an empty folder
	Rename             // From becomes Path
	HardLink           // From gains the name Path
	SetMode            // permissions or ownership
)

// Change is one change to the file system. Paths are absolute and hold no symbolic link.
type Change struct {
	Op   Op
	Path string
	// Old is what stands at Path now, or nil.
	Old *File
	// From and Source are the existing path and file of a Rename or HardLink.
	From   string
	Source *File
	// Mode holds the new permissions of a SetMode.
	Mode fs.FileMode
}

// File is a file that is pinned by a descriptor for the length of a Warden's call.
type File struct {
	Info fs.FileInfo
	// Link is the target of a symbolic link.
	Link string
	// Open opens a regular file for reading.
	Open func() (*os.File, error)
}

// Process is the confined process that makes a call.
type Process interface {
	// Program returns the real path of its executable, or "".
	Program() string
	// Args returns its command line, which it can forge.
	Args() []string
	// Launch returns how its program was started, which it cannot. It is empty if that is not known.
	Launch() Launch
}

// Launch is what a program was given when it began.
type Launch struct {
	Args, Env []string
	Dir       string
}
