package cik

// Host says where an agent host keeps its state. All paths are absolute and need not exist.
// Where a path lies under several of the lists, the longest match decides.
// It is stored in tickets, so its JSON names are part of the ledger's format.
type Host struct {
	// State lists the files of a workspace that the host puts before the model.
	State []StateFile `json:"state,omitempty"`
	// Citations are the words that lead to the file and lines from which the host consolidated an entry.
	Citations []string `json:"citations,omitempty"`
	// Templates is the folder of the files with which the host starts a workspace. The agent cannot write there.
	Templates string `json:"templates,omitempty"`
	// Program starts the host's command line. The agent can change none of its files.
	Program []string `json:"program,omitempty"`
	// Settings is the host's config, in JSON5, which the agent reads with its secrets masked.
	Settings string `json:"settings,omitempty"`
	// Owners are the owner's own addresses, such as "telegram:111".
	Owners []string `json:"owners,omitempty"`
	// Hidden paths hold the host's settings and secrets: the agent neither reads nor changes them.
	Hidden []string `json:"hidden,omitempty"`
	// ReadOnly paths hold code that the host runs unconfined.
	ReadOnly []string `json:"read_only,omitempty"`
	// Open paths are ordinary folders inside a hidden or read-only one.
	Open []string `json:"open,omitempty"`
	// WorkspaceCode names folders, relative to any workspace, from which the host loads code.
	WorkspaceCode []string `json:"workspace_code,omitempty"`
	// Workspaces are the folders of the host's agents.
	Workspaces []string `json:"workspaces,omitempty"`
	// SkillRoots hold skills, besides the skill folders of each workspace.
	SkillRoots []string `json:"skill_roots,omitempty"`
	// SecretFiles hold values that must not leave the machine.
	SecretFiles []string `json:"secret_files,omitempty"`
	// SecretEnv names variables that control the host; no command sees them.
	SecretEnv []string `json:"secret_env,omitempty"`
	// Ports are the local ports that control the host; no command connects to them.
	Ports []int `json:"ports,omitempty"`
}

// StateFile describes one state file of a workspace, or one folder of them.
type StateFile struct {
	// Name is relative to the workspace, or absolute. With a final slash it means all Markdown files below.
	Name      string    `json:"name"`
	Dimension Dimension `json:"dimension"`
	// Anywhere means that any folder of the workspace may have a file of this name.
	Anywhere bool `json:"anywhere,omitempty"`
	// InEach narrows a folder to the folder of this name in each of its subfolders.
	InEach string `json:"in_each,omitempty"`
	// Scratch files are rewritten whole in ordinary work, which is no wipe.
	Scratch bool `json:"scratch,omitempty"`
	// Background files are written by the host itself, with no event.
	Background bool `json:"background,omitempty"`
	// AlwaysLoaded files are in every prompt.
	AlwaysLoaded bool `json:"always_loaded,omitempty"`
	// InSections files have a line with "§" between their entries.
	InSections bool `json:"in_sections,omitempty"`
	// FirstRun marks the file that guides the first conversation and is then removed.
	FirstRun bool `json:"first_run,omitempty"`
}

// Consolidation is the trigger of a run in which a host rewrites its Background files.
const Consolidation = "consolidation"
