// Package gittest makes throw-away git repositories for tests, with the real git.
package gittest

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a repository with one commit.
type Repo struct {
	T   *testing.T
	Dir string
}

// New passes its options to git init.
func New(t *testing.T, options ...string) Repo {
	t.Helper()
	t.Setenv("CIKADA_HOME", t.TempDir())
	repo := Repo{T: t, Dir: t.TempDir()}
	repo.Git(append([]string{"init", "-q", "-b", "main"}, options...)...)
	repo.Commit("README.md", "A workspace.\n")
	return repo
}

// Git returns a command's trimmed output.
func (r Repo) Git(args ...string) string {
	r.T.Helper()
	return r.Feed("", args...)
}

// Feed is Git with standard input.
func (r Repo) Feed(input string, args ...string) string {
	r.T.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Agent", "-c", "user.email=agent@example.com",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Stdin = r.Dir, strings.NewReader(input)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.T.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Write writes a file below the repository's top.
func (r Repo) Write(name, content string) {
	r.T.Helper()
	if err := os.WriteFile(filepath.Join(r.Dir, name), []byte(content), 0o700); err != nil {
		r.T.Fatal(err)
	}
}

// Commit commits one file and returns the commit's id.
func (r Repo) Commit(name, content string) string {
	r.T.Helper()
	r.Write(name, content)
	r.Git("add", name)
	r.Git("commit", "-q", "-m", "Write a file")
	return r.Git("rev-parse", "HEAD")
}

// Note sets the note on an object in refs/notes/REF.
func (r Repo) Note(ref, on, content string) {
	r.T.Helper()
	r.Feed(content, "notes", "--ref", ref, "add", "-f", "-F", "-", on)
}

// Holds reports whether any object, or any file of the git folder, has the text.
func (r Repo) Holds(text string) bool {
	r.T.Helper()
	return strings.Contains(r.Git("cat-file", "--batch-all-objects", "--batch"), text) || FilesHold(r.T, filepath.Join(r.Dir, ".git"), text)
}

// Check fails the test if git fsck says anything.
func (r Repo) Check(options ...string) {
	r.T.Helper()
	if said := r.Git(append([]string{"fsck", "--full", "--strict", "--no-progress"}, options...)...); said != "" {
		r.T.Errorf("git fsck: %s", said)
	}
}

// FilesHold reports whether the bytes of a file below dir have the text.
func FilesHold(t *testing.T, dir, text string) (holds bool) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		if err != nil || !file.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		holds = holds || bytes.Contains(content, []byte(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return holds
}
