package host

import (
	"encoding/json"

	"cikada/internal/cik"
)

// Some hosts' own hooks cannot rewrite a call. There a plugin of ours carries each event to the binary, and the answer back.

// PluginAnswer is what such a plugin reads. It takes anything without a decision for a refusal.
type PluginAnswer struct {
	// Decision is "allow" or "deny". Allowing leaves the host's own checks to come.
	Decision cik.Decision   `json:"decision"`
	Reason   string         `json:"reason,omitempty"`
	Args     map[string]any `json:"args,omitempty"`
	ForModel string         `json:"for_model,omitempty"`
	ForOwner string         `json:"for_owner,omitempty"`
}

// ToPlugin is the Adapter.Encode of such a host.
func ToPlugin(_ Request, reply Reply) any {
	return PluginAnswer{Decision: reply.Decision, Reason: reply.Reason, Args: reply.Input, ForModel: reply.ForModel, ForOwner: reply.ForOwner}
}

// PluginSettings is the file that tells a plugin how to start the binary.
func (s Site) PluginSettings(name string) Edit {
	settings, _ := json.MarshalIndent(map[string]any{ // plain data
		"command": []string{s.Binary, "hook", s.Name, "--home", s.Home},
		"wrapper": s.Wrapper(),
		"seconds": Timeout.Seconds(),
	}, "", "  ")
	return OwnFile(s.Path(name), "the settings of Cikada's plugin", append(settings, '\n'))
}
