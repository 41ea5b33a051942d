package gitnotes

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"cikada/internal/text"
)

// Scratch is a folder that the agent cannot write, for the config that git runs with.
// The default is $CIKADA_HOME or ~/.cikada, and the temp folder while that does not exist.
var Scratch string

// repository runs git in a stand-in git folder that links to the real objects and refs, and has a
// config of its own. No list of dangerous settings is needed, and one that a later git adds is off too.
type repository struct {
	dir, standIn string
	reftable     bool
	newHash      func() hash.Hash
	reader       *objectReader
	// fresh holds the objects that are made and not yet stored.
	fresh map[objectID]object
}

// withRepository runs work with a deadline. Its errors name the repository.
func withRepository(ctx context.Context, repo string, limit time.Duration, work func(context.Context, *repository) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("git repository %q: %w", repo, err)
		}
	}()
	r := &repository{dir: gitFolder(repo), newHash: sha1.New, fresh: map[objectID]object{}}
	if r.dir == "" {
		return errors.New("there is none; give the folder that holds .git")
	}
	if r.standIn, err = os.MkdirTemp(scratchFolder(), "cikada-git-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.standIn)
	if err := r.furnish(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer r.closeReader()
	return work(ctx, r)
}

func scratchFolder() string {
	home, _ := os.UserHomeDir()
	if dir, err := filepath.Abs(cmp.Or(Scratch, os.Getenv("CIKADA_HOME"), filepath.Join(home, ".cikada"))); err == nil && isFolder(dir) {
		return dir
	}
	return ""
}

func (r *repository) furnish() error {
	config := "[core]\nrepositoryformatversion = 1\nbare = true\ncommitGraph = false\nmultiPackIndex = false\n" +
		"fsync = all\nfsyncMethod = batch\n[pack]\nuseBitmaps = false\n[extensions]\n"
	theirs, _ := readFile(filepath.Join(r.dir, "config"), maxFile)
	if regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*"?sha256`).Match(theirs) {
		config, r.newHash = config+"objectformat = sha256\n", sha256.New
	}
	if r.reftable = regexp.MustCompile(`(?im)^\s*refstorage\s*=\s*"?reftable`).Match(theirs); r.reftable {
		config += "refstorage = reftable\n"
	}
	err := errors.Join(
		os.WriteFile(filepath.Join(r.standIn, "config"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(r.standIn, "HEAD"), []byte("ref: refs/heads/.invalid\n"), 0o600))
	for _, name := range []string{"objects", "refs", "packed-refs", "reftable", "logs", "shallow"} {
		if _, missing := os.Lstat(filepath.Join(r.dir, name)); missing == nil {
			err = errors.Join(err, os.Symlink(filepath.Join(r.dir, name), filepath.Join(r.standIn, name)))
		}
	}
	return err
}

func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-pager", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false",
	}, args...)...)
	cmd.Dir, cmd.WaitDelay = r.standIn, time.Second
	// An interrupted git removes its lock files. It is killed after WaitDelay.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "GIT_DIR=" + r.standIn, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0",
		"GIT_COMMITTER_NAME=Cikada", "GIT_COMMITTER_EMAIL=cikada@localhost",
	}
	return cmd
}

// git runs a plumbing command and returns its output.
func (r *repository) git(ctx context.Context, input []byte, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		return "", failure(ctx, args[0], err)
	}
	return string(output), nil
}

func failure(ctx context.Context, command string, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("git %s was stopped: %w", command, ctx.Err())
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w; install git", err)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		said, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return fmt.Errorf("git %s: %s", command, text.Plain(text.Short(said, 300)))
	}
	return fmt.Errorf("git %s: %w; check the repository with git fsck", command, err)
}

type ref struct {
	name     string
	tip      objectID
	isCommit bool
}

// refs lists the refs under prefix that are no aliases of others.
func (r *repository) refs(ctx context.Context, prefix string) ([]ref, error) {
	listed, err := r.git(ctx, nil, "for-each-ref", "--format=%(refname) %(objectname) %(objecttype) %(symref)", prefix)
	var refs []ref
	for line := range strings.Lines(listed) {
		if fields := strings.Split(line, " "); len(fields) == 4 && fields[3] == "\n" {
			refs = append(refs, ref{name: fields[0], tip: objectID(fields[1]), isCommit: fields[2] == "commit"})
		}
	}
	return refs, err
}
