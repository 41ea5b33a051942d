package cik

// Folder describes a workspace of a coding agent: a project, or the host's own folder in the home.
// Its names are relative to the folder, or absolute. It is stored, so its JSON names must stay.
type Folder struct {
	// Project means that git keeps the folder's history.
	Project bool `json:"project,omitempty"`
	// Hosts have worked in the folder.
	Hosts []string    `json:"hosts,omitempty"`
	State []StateFile `json:"state,omitempty"`
	// Skills are the absolute paths of further folders from which the host loads skills.
	Skills []string `json:"skills,omitempty"`
	// Code is run or obeyed by the host outside the sandbox, so a change asks the owner.
	Code []string `json:"code,omitempty"`
	// Fixed could switch Cikada off, so the agent only reads it.
	Fixed []string `json:"fixed,omitempty"`
	// Hidden is neither read nor changed.
	Hidden []string `json:"hidden,omitempty"`
}
