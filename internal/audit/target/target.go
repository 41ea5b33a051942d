// Package target is a skill or a workspace as the audit reads it: text in memory, which nothing runs.
package target

import "strings"

// Kind is what a target is.
type Kind string

// The kinds of target.
const (
	Skill     Kind = "skill"
	Workspace Kind = "workspace"
)

// Language is how a file is read.
type Language string

// The languages. Text is any other file that people can read.
const (
	Markdown   Language = "markdown"
	Shell      Language = "shell"
	Python     Language = "python"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	PowerShell Language = "powershell"
	JSON       Language = "json"
	YAML       Language = "yaml"
	TOML       Language = "toml"
	Text       Language = "text"
)

// IsScript reports whether files in the language are run.
func (l Language) IsScript() bool {
	return l == Shell || l == Python || l == JavaScript || l == TypeScript || l == PowerShell
}

// Target is one skill, or one workspace without its skills.
type Target struct {
	Path string
	Kind Kind
	// Name and Description are what a skill says of itself, and Meta is its whole front matter.
	Name, Description string
	Meta              map[string]any
	// Files begin with a skill's SKILL.md, if it has one.
	Files   []*File
	Skipped []Skipped
}

// File is one readable file.
type File struct {
	// Path is relative to the target, with slashes.
	Path     string
	Language Language
	// Text is valid UTF-8 with no byte order mark, and each of its lines ends in "\n" alone.
	Text string
	// State means that the host puts it before the model as memory or identity.
	State bool
}

// Line returns the line of a byte offset, counted from 1.
func (f *File) Line(offset int) int {
	return 1 + strings.Count(f.Text[:min(offset, len(f.Text))], "\n")
}

// Skipped is a file that was not read, or not whole.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	Oddity Oddity `json:"-"`
}

// Oddity says why a skipped file may matter.
type Oddity string

// The oddities.
const (
	Program        Oddity = "program"
	Bytecode       Oddity = "bytecode"
	LinkOut        Oddity = "link"
	HostileArchive Oddity = "archive"
	Unread         Oddity = "unread"
)
