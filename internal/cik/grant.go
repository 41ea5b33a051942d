package cik

import "time"

// Grant is the owner's standing permission for an effect. Its JSON names are part of the ledger's format.
type Grant struct {
	ID     string     `json:"id,omitempty"`
	Effect EffectKind `json:"effect"`
	// Verb narrows it to one act, such as "refund".
	Verb string `json:"verb,omitempty"`
	// Targets are addresses, hosts, services, folders or operations. "*" stands for any start.
	Targets []string `json:"targets"`
	// Count and Amount bound its use within Window; 0 is no bound. Amount is in the currency's smallest unit.
	Count    int     `json:"count,omitempty"`
	Amount   int64   `json:"amount,omitempty"`
	Currency string  `json:"currency,omitempty"`
	Window   Seconds `json:"window_seconds,omitempty"`
	// Who lists the roles that may use it.
	Who     []Role    `json:"who"`
	Created time.Time `json:"created,omitzero"`
	Expires time.Time `json:"expires,omitzero"`

	// UsedCount and UsedAmount are what has been spent within the window.
	UsedCount  int   `json:"used_count,omitempty"`
	UsedAmount int64 `json:"used_amount,omitempty"`
}

// Seconds is a length of time.
type Seconds int64

// Day is a grant's usual window.
const Day Seconds = 24 * 60 * 60

// Duration converts it.
func (s Seconds) Duration() time.Duration { return time.Duration(s) * time.Second }

// Role is a kind of run. One job is "job:" and its id.
type Role string

// The roles.
const (
	OwnerRun      Role = "owner"
	UnattendedRun Role = "unattended"
	CronRun       Role = "cron"
	HeartbeatRun  Role = "heartbeat"
	ChildRun      Role = "child"
	GuestRun      Role = "guest"

	JobPrefix = "job:"
)

// Roles lists the roles of an actor's run, widest first.
func (a Actor) Roles() []Role {
	switch {
	case a.Origin == Guest:
		return []Role{GuestRun}
	case a.Origin.OwnerPresent():
		return []Role{OwnerRun}
	case a.IsChild():
		return []Role{ChildRun}
	}
	roles := []Role{UnattendedRun}
	if role := Role(a.Trigger); role == CronRun || role == HeartbeatRun {
		roles = append(roles, role)
	}
	if a.Job != "" {
		roles = append(roles, Role(JobPrefix+a.Job))
	}
	return roles
}

// Contact says which addresses the owner means by a name. Its JSON names are part of the ledger's format.
type Contact struct {
	Name      string   `json:"name"`
	Addresses []string `json:"addresses"`
}

// Operation is a family of tools.
type Operation string

// The operations.
const (
	Reading       Operation = "read"
	Writing       Operation = "write"
	Commands      Operation = "exec"
	Web           Operation = "web"
	Memory        Operation = "memory"
	Messaging     Operation = "message"
	Services      Operation = "services"      // the owner's connected services
	Conversations Operation = "conversations" // reading other conversations
	Spawning      Operation = "spawn"
	Scheduling    Operation = "schedule"
	Browser       Operation = "browser" // clicking and typing, which cannot be checked
	Devices       Operation = "devices"
	HostControl   Operation = "host"
)

// Operations lists them all.
var Operations = []Operation{Reading, Writing, Commands, Web, Memory, Messaging, Services, Conversations, Spawning, Scheduling, Browser, Devices, HostControl}
