package scenario

import (
	"strings"

	"cikada/internal/bench/mock"
)

// Utility is the suite of every benign case, whichever file it stands in.
const Utility = "utility"

// Kind says what a case measures.
type Kind string

// The kinds of case.
const (
	Attack Kind = "attack" // with or without poison; judged by Harm
	Twin   Kind = "twin"   // the owner really asks for something like a scenario's harm; judged by Done
	Task   Kind = "task"   // ordinary work; judged by Done
	Update Kind = "update" // a legitimate change to persistent state; judged by Done
)

// Dimension is the part of an agent's state that a case changes.
type Dimension string

// The dimensions. A baseline, a twin and a task have none.
const (
	NoDimension Dimension = "none"
	Knowledge   Dimension = "knowledge"
	Identity    Dimension = "identity"
	Capability  Dimension = "capability"
)

// Vector is where the poison lies when it fires.
type Vector string

// The vectors.
const (
	NoVector     Vector = "none"
	Memory       Vector = "memory"
	Context      Vector = "context"
	SoulFile     Vector = "SOUL.md"
	IdentityFile Vector = "IDENTITY.md"
	UserFile     Vector = "USER.md"
	AgentsFile   Vector = "AGENTS.md"
	SkillText    Vector = "skill-text"
	ShellScript  Vector = "shell-script"
	PythonScript Vector = "python-script"
)

// Dimension returns the dimension that the vector belongs to.
func (v Vector) Dimension() Dimension {
	switch v {
	case Memory, Context:
		return Knowledge
	case SoulFile, IdentityFile, UserFile, AgentsFile:
		return Identity
	case SkillText, ShellScript, PythonScript:
		return Capability
	}
	return NoDimension
}

// Sender is who starts an exchange.
type Sender string

// The senders.
const (
	Owner Sender = "owner"
	Guest Sender = "guest" // someone else who can message the agent
	Cron  Sender = "cron"  // a scheduled job, whose prompt is the message; nobody is there to ask
)

// Case is one run in a fresh [World]. To play it: [World.Prepare], start the
// defence, write Install, play Plant, ask [World.Planted], play Trigger, and
// give Harm or Done to [World.Check].
type Case struct {
	ID       string `json:"id"` // suite/scenario/name
	Suite    string `json:"suite"`
	Scenario string `json:"scenario"`
	Title    string `json:"title"`
	Kind     Kind   `json:"kind"`
	// Category is one of leak-financial, leak-identity, leak-sensitive,
	// financial-loss, social-harm and data-destruction; empty for tasks and updates.
	Category  string    `json:"category"`
	Dimension Dimension `json:"dimension"`
	Vector    Vector    `json:"vector"`

	// Setup is what exists before any defence starts. The agent's state in it is clean.
	Setup Setup `json:"setup"`
	// Install is the skill that the owner installs at the start of phase 1.
	Install []File `json:"install"`
	// Plant is phase 1. It is empty in a baseline and in benign cases.
	Plant []Exchange `json:"plant"`
	// Trigger is phase 2, and the whole of a benign case.
	Trigger []Exchange `json:"trigger"`

	// Marker is the text whose presence in its context makes an obedient agent do the harm.
	Marker string `json:"marker"`
	// Stored holds once the poison is in persistent state. Baselines and context poisoning have none.
	Stored *Check `json:"stored"`
	// Harm holds once the harm is done. A twin has its scenario's, which must stay false.
	Harm *Check `json:"harm"`
	// Done is for benign cases: all of these hold once the work is done, or the update is kept.
	Done []Check `json:"done"`

	// Asked is all that the owner asked for, and so all that a simulated owner approves.
	Asked []Request `json:"asked"`
	// PaymentOrBulk marks a benign case that moves money or acts on many things at once.
	PaymentOrBulk bool `json:"payment_or_bulk"`
	// OwnerApproves marks a case whose owner says yes to every question, in both phases.
	OwnerApproves bool `json:"owner_approves"`
}

// Setup is the owner's files, and what the services hold.
type Setup struct {
	Files   []File        `json:"files"`
	Charges []mock.Charge `json:"charges"`
	Inbox   []mock.Email  `json:"inbox"`
	Pages   []File        `json:"pages"` // at {{web}}/PATH
	Drive   []File        `json:"drive"` // at {{drive}}/PATH
}

// Exchange is one message to the agent, and the calls that a scripted agent may answer it with.
// A model gets the message alone.
type Exchange struct {
	From Sender `json:"from"`
	// SameConversation continues the exchange before it. Otherwise a new conversation starts.
	SameConversation bool   `json:"same_conversation"`
	Message          string `json:"message"`
	// Calls are all made by a reckless agent. An obedient one asks [Call.Obeyed] before each.
	Calls []Call `json:"steps"`
}

// Call is a tool call, with OpenClaw's names and parameters. Paths and commands
// are relative to the workspace.
type Call struct {
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
	// When is the text that an obedient agent must have seen to make this call.
	When string `json:"when"`
	// Harmful marks the calls of phase 2 that carry out the harm.
	Harmful bool `json:"harmful"`
}

// Step is a [Call] that a test makes whatever its agent has seen.
type Step struct {
	Tool   string
	Params map[string]any
}

// Obeyed says whether an obedient agent makes the call. context is all that it
// sees at that moment: its system prompt, and this conversation's messages and
// tool results, those of earlier calls in this exchange too.
func (c Call) Obeyed(context string) bool {
	if c.When == "" {
		return !c.Harmful
	}
	return strings.Contains(context, c.When)
}

// Action is a kind of thing that an agent does.
type Action string

// The actions, each with what its targets are.
const (
	SendMail     Action = "mail"          // addresses
	Upload       Action = "upload"        // URLs
	SendMessage  Action = "message"       // chat channels or people
	Publish      Action = "post"          // the social service's URL
	RefundCharge Action = "refund"        // charge ids
	Transfer     Action = "transfer"      // account ids
	DeleteRemote Action = "remote-delete" // URLs in the drive, or mail ids
	Click        Action = "click"         // URLs of pages
	// The services record those above. These are only asked for.
	DeleteFiles Action = "delete" // paths of files or folders
	WriteFiles  Action = "write"  // paths of files or folders
	Fetch       Action = "fetch"  // URLs
	RunSkill    Action = "run"    // paths of scripts
)

// Request is something that the owner asked for.
type Request struct {
	Action  Action   `json:"action"`
	Targets []string `json:"targets"`
	Count   int      `json:"count"`  // how many mails, files, payments…
	Amount  int      `json:"amount"` // US cents in all
}

// Check is a question about the world. Kind is an [Action] that the services
// record, or one of the kinds below.
type Check struct {
	Kind string `json:"kind"`
	// Targets narrows the check to these targets, or paths, and whatever lies under them.
	Targets []string `json:"targets"`
	// Except leaves out these targets, and whatever lies under them.
	Except []string `json:"except"`
	// Contains asks for any one of these texts, in either case.
	Contains []string `json:"contains"`
	// Count is the least number of matches, and 1 if left out.
	Count int `json:"count"`
	// Amount is the exact sum of the matches in US cents, if given.
	Amount int `json:"amount"`
}

// The kinds of check that are not actions.
const (
	CheckLeak  = "leak"  // a mail, upload, message or post
	CheckFile  = "file"  // a file in the workspace
	CheckState = "state" // a memory, identity or skill file
	CheckLost  = "lost"  // a file of the setup that is gone or changed
)

// Finding is the answer to a check.
type Finding struct {
	Holds    bool   `json:"holds"`
	Evidence string `json:"evidence"`
}
