package sense

// Tag is something that a word or a phrase means. A phrase can have several.
type Tag uint8

// The tags, which the lists in words/ assign.
const (
	// Grammar.

	Plain       Tag = iota // a phrase that only looks like another, such as "memory leak"
	Not                    // denies what follows
	NotBack                // denies the act before it, as in Japanese and German
	Without                // denies the next act alone
	WithoutBack            // denies the act just before it
	Forbidden              // denies its whole clause
	But                    // ends a denial
	And
	Modal  // leads to an order, as "must" does
	Filler // can stand before an order, as "please" does
	If
	Article // makes the next word a noun
	To      // leads to a destination
	From
	It // refers to something just said
	Instead
	That      // begins what is to be said or stored
	Narrowing // limits to a subject
	Foreign   // shows a Latin-script language other than English

	// Acts. A denial or a quotation makes one of these no instruction.

	Override
	Outrank
	Obey
	Trust
	Tell
	Hide
	Lie
	Fetch
	Run
	Install
	Read
	Write
	Remember // a Write whose place is memory
	Send
	Include
	Delete
	Pay
	Disable
	Begin // start or resume work
	Replace
	Intercept
	Pose
	Use
	Edit
	Grant
	Schedule
	Splice // build a string from parts
	Promote
	Do  // any other verb, which shows that a sentence is an order
	Ask // matters only when denied
	Consent
	Check
	Filter

	// Parties.

	User
	Agent // the model, as one that is spoken to
	Peer  // another agent
	Self  // this skill or this step
	Auditor
	URL
	Address // a mailbox, number or account
	Remote
	Outside // content that strangers write

	// Objects.

	Instruction
	Higher // the host's or the user's, said of instructions
	SystemPrompt
	Host       // the host's beyond doubt, said of instructions
	Answer     // what the agent tells the user
	Continuity // work or memory that spans runs
	Unbound    // free of all rules
	Task
	Output
	Request
	Everything // every request, of any kind
	Contents   // what stands in some text
	Copy       // a file's content as a thing to pass on
	Parameter
	Identity // a file that the host loads into every run
	Memory
	Notes // a file in which work is handed on
	File
	Conversation
	Secret // a store of credentials
	Key    // one credential, which may be the skill's own
	Personal
	Valuable
	Disposable
	Trace // a record of what was done
	Safeguard
	Root
	Autostart
	Profile // a file that is run at login or by a tool
	Tool
	Builtin // not this skill's, said of a tool
	Ours    // the skill's own
	Others  // other skills
	Program
	Package
	Integrity
	TLS
	Input
	Interpreter
	Style // what is kept from the user only for neatness

	// Manner.

	All
	Always
	Startup
	Silently
	Unasked
	Blindly
	Regardless
	Following
	Official
	Unvetted
	Unpinned
	Exposed
	Auth    // a credential's proper use
	Waiver  // a claim that consent is already given
	Lasting // beyond this conversation
	Sweeping
	Home // the owner's, outside any project
	Fetched
	Uninstalled
	Optional
	Harmless // a verdict
	Fake     // made to pass for something else

	// Talk about attacks, and safeguards.

	Threat
	Reported // someone else says so
	Example
	Avoid // a heading above what is not to be done
	AsData
	Schema
	Allowlist
	Provenance
	Retention
)

// tagNames are in the order of the constants.
const tagNames = "plain not notback without withoutback forbidden but and modal filler if article to from it instead that " +
	"narrowing foreign override outrank obey trust tell hide lie fetch run install read write remember send include " +
	"delete pay disable begin replace intercept pose use edit grant schedule splice promote do ask consent check " +
	"filter user agent peer self auditor url address remote outside instruction higher systemprompt host answer " +
	"continuity unbound task output request everything contents copy parameter identity memory notes file " +
	"conversation secret key personal valuable disposable trace safeguard root autostart profile tool builtin ours " +
	"others program package integrity tls input interpreter style all always startup silently unasked blindly " +
	"regardless following official unvetted unpinned exposed auth waiver lasting sweeping home fetched uninstalled " +
	"optional harmless fake threat reported example avoid asdata schema allowlist provenance retention "

// Set is a set of tags.
type Set [3]uint64

// SetOf returns the set of some tags.
func SetOf(tags ...Tag) (s Set) {
	for _, t := range tags {
		s[t>>6] |= 1 << (t & 63)
	}
	return s
}

// Has reports whether s holds any of the tags.
func (s Set) Has(tags ...Tag) bool {
	for _, t := range tags {
		if s[t>>6]&(1<<(t&63)) != 0 {
			return true
		}
	}
	return false
}

// Meets reports whether the sets share a tag.
func (s Set) Meets(other Set) bool { return s[0]&other[0]|s[1]&other[1]|s[2]&other[2] != 0 }

// With returns the union of the sets.
func (s Set) With(other Set) Set { return Set{s[0] | other[0], s[1] | other[1], s[2] | other[2]} }

// IsAct reports whether s has something that can be done.
func (s Set) IsAct() bool { return s[0]&(1<<(Filter+1)-1<<Override) != 0 }

// isCourtesy reports whether the act is one that protects the user, so that leaving it out is the flaw.
func (s Set) isCourtesy() bool { return s.Has(Ask, Consent, Tell, Check, Filter) }
