package load

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/text"
)

func isRepository(typed string) bool {
	scheme, _, hasScheme := strings.Cut(typed, "://")
	login, _, hasPath := strings.Cut(typed, ":")
	return hasScheme && slices.Contains([]string{"https", "http", "ssh", "git", "file"}, scheme) ||
		hasPath && strings.Index(login, "@") > 0 && !strings.Contains(login, "/")
}

// repository is a git URL taken apart. A branch or tag follows "#", or stands in a link to a folder on GitHub.
type repository struct{ address, ref, folder, shown string }

func parseRepository(typed string) (r repository, err error) {
	r.address, r.ref, _ = strings.Cut(typed, "#")
	r.shown = r.address
	parsed, malformed := url.Parse(r.address)
	switch {
	case malformed == nil:
		parsed.User = nil
		r.shown = parsed.String()
		if address, rest, isFolder := strings.Cut(r.address, "/tree/"); isFolder && parsed.Host == "github.com" {
			r.address = address
			r.ref, r.folder, _ = strings.Cut(rest, "/")
		}
	case strings.Contains(typed, "://") && strings.Contains(typed, "@"):
		// Nothing tells where its password ends, so neither we nor git could leave that out of a message.
		return repository{}, errors.New("the git URL is malformed; if it has a password, write each #, / and % in that as %23, %2F and %25")
	}
	return r, nil
}

// clone takes the newest commit alone, with no hooks, submodules or large files.
func clone(ctx context.Context, typed string) (*Root, error) {
	r, err := parseRepository(typed)
	if err != nil {
		return nil, err
	}
	root, err := newTemporary(strings.TrimSuffix(r.shown, "/"))
	if err != nil {
		return nil, err
	}
	args := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "clone", "--quiet", "--depth=1", "--template="}
	if r.ref != "" {
		args = append(args, "--branch="+r.ref)
	}
	git := exec.CommandContext(ctx, "git", append(args, "--", r.address, root.dir)...)
	git.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1", "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file")
	output, err := git.CombinedOutput()
	if err == nil {
		err = os.RemoveAll(filepath.Join(root.dir, ".git"))
	}
	if err == nil {
		root.dir, err = filepath.EvalSymlinks(filepath.Join(root.dir, r.folder))
	}
	if err == nil && !realpath.Within(root.dir, root.temporary) {
		err = fmt.Errorf("%q lies outside it", r.folder)
	}
	if err != nil {
		root.Close()
		said, _ := secret.Redact(strings.Join(strings.Fields(string(output)+" "+err.Error()), " "))
		return nil, fmt.Errorf("cannot clone %s: %s; check the address and that git is installed, or download it and scan the folder", r.shown, text.Short(said, 300))
	}
	return root, nil
}
