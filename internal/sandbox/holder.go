package sandbox

// Holder says who listens on a TCP port of this machine.
type Holder int

// The holders of a port. Both means that each has some of its listeners.
const (
	Nobody Holder = 0
	Agent  Holder = 1
	Others Holder = 2
	Both          = Agent | Others
)
