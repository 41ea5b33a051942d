package sandbox

// Way is how one process reaches another.
type Way int

// The ways.
const (
	BySignal   Way = iota // it signals the other, or sets its limits or priority
	ByProc                // it opens one of the other's private entries in /proc
	BySocket              // it connects to the other's Unix socket
	ByPort                // it connects to the other's TCP port, past the Connector
	ByTerminal            // it opens the other's terminal, and so could read what is typed there
	ByDebugger            // it gets at the memory of another of the command's own
)

// Contact is an attempt to reach another process. But for ByDebugger, that is not the command's own.
type Contact struct {
	Way Way
	// Target is the process's number, the real path, an abstract name after "@", or the port.
	Target string
	// Name is what the other process calls itself, if it is known.
	Name string
	// Standing is what the other's supervisor gave to Declare. It is empty outside the sandbox.
	Standing string
}
