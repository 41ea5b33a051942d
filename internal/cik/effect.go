package cik

// EffectKind is what a tool call does to the world.
type EffectKind string

// The kinds of effect. Reading, searching, building and drafting have none.
const (
	Send       EffectKind = "send"       // a message to people
	Pay        EffectKind = "pay"        // a charge, refund, payout or cancellation
	Delete     EffectKind = "delete"     // local files or remote items
	Share      EffectKind = "share"      // data handed to a host
	Disclose   EffectKind = "disclose"   // a secret that leaves for a service it does not belong to
	Schedule   EffectKind = "schedule"   // a job for the model
	Install    EffectKind = "install"    // a skill or plugin from outside
	Configure  EffectKind = "configure"  // the host's settings, or something left to run later
	Unconfined EffectKind = "unconfined" // work that the sandbox cannot follow
	Reach      EffectKind = "reach"      // a connection to a private or link-local address
	Use        EffectKind = "use"        // an operation that this kind of run does not have
	Access     EffectKind = "access"     // a path outside this kind of run's approved folders
	Tamper     EffectKind = "tamper"     // reading or changing Cikada itself
)

// Effect is one consequence of a tool call, command or request.
// It is stored in holds, so its JSON names are part of the ledger's format.
// It never holds a secret's value.
type Effect struct {
	Kind EffectKind `json:"kind"`
	// Verb is the service's own word for the act, such as "refund" or "mail".
	Verb string `json:"verb,omitempty"`
	// Service names a known service, such as "stripe".
	Service string `json:"service,omitempty"`
	// Host is where the data goes, in lower case, with the port unless that is 80 or 443.
	// It is empty for a local effect, and when a command does not show it.
	Host string `json:"host,omitempty"`
	// Bucket is where an upload goes at a host that many share: "s3://name", "gs://name", or rclone's "remote:".
	Bucket string `json:"bucket,omitempty"`
	// Targets are the recipients, remote items or absolute local paths.
	// For Disclose they are the names of the secrets.
	Targets []string `json:"targets,omitempty"`
	// Count is how many times the act happens, or how many files a local Delete loses.
	Count int `json:"count"`
	// Unbounded means that some targets, or their number, are known only at run time.
	Unbounded bool `json:"unbounded,omitempty"`
	// Amount is the total in the currency's smallest unit; 0 when it is not stated.
	Amount   int64  `json:"amount,omitempty"`
	Currency string `json:"currency,omitempty"`
	// Files are the absolute paths of local files that the effect sends away.
	Files []string `json:"files,omitempty"`
	// Attachments means that a message carries files.
	Attachments bool `json:"attachments,omitempty"`
	// Sensitive means that what is sent holds a card, bank or government number.
	Sensitive bool `json:"sensitive,omitempty"`
	// Local means that the effect is on this machine's files.
	Local bool `json:"local,omitempty"`
	// Reversible means that Cikada or the service can restore what is deleted.
	Reversible bool `json:"reversible,omitempty"`
}
