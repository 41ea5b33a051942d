package zone

import (
	"path"
	"slices"
	"strings"
)

// hookNames tell a submodule's hooks from the files of a submodule that is itself named "hooks".
const hookNames = "pre-* post-* *-msg p4-* update proc-receive reference-transaction push-to-checkout fsmonitor-watchman sendemail-validate"

// inSubmodule reports whether a path lies in a submodule's own git folder, where it is no branch or tag.
func inSubmodule(file string) bool {
	_, rest, found := strings.Cut(file, "/.git/modules/")
	return found && strings.Contains(rest, "/") && !strings.Contains(rest, "/refs/")
}

func isGitHookFolder(folder string) bool {
	return strings.HasSuffix(folder, "/.git/hooks") || strings.HasSuffix(folder, "/hooks") && inSubmodule(folder)
}

// isSampleHook knows the examples in every repository, also by the names under which rsync writes them.
func isSampleHook(file string) bool {
	name := path.Base(file)
	return strings.HasSuffix(name, ".sample") || strings.HasPrefix(name, ".") && strings.Contains(name, ".sample.")
}

func isGitHook(file string) bool {
	if !strings.Contains(file, "/hooks/") || isSampleHook(file) {
		return false
	}
	return strings.Contains(file, "/.git/hooks/") || isGitHookFolder(path.Dir(file)) && slices.ContainsFunc(strings.Fields(hookNames), func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(file))
		return matches
	})
}

// redirectsGit reports a file that has git take another folder's hooks and settings. Git writes one only for a worktree.
func redirectsGit(file string) bool {
	folder, found := strings.CutSuffix(file, "/commondir")
	return found && (strings.HasSuffix(folder, "/.git") || inSubmodule(file) && path.Base(path.Dir(folder)) != "worktrees")
}
