package main_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func (p manualPage) anchors() (anchors []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func inRepository(name string) bool {
	found, _ := filepath.Glob(filepath.Join(repository, name)) // a malformed name is not there
	return len(found) > 0
}

func TestTheManualsLinksResolve(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	anchors, inReadme := map[string][]string{}, map[string]bool{"README.md": true}
	for _, page := range pages {
		anchors[page.name] = page.anchors()
	}
	link := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(page.prose, ""), -1) {
			target, anchor := page.name, found[2]
			if found[1] != "" {
				target = path.Join(path.Dir(page.name), found[1])
			}
			if !inRepository(target) || anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s: the link %s leads nowhere", page.name, found[0][1:])
			}
			inReadme[target] = inReadme[target] || page.name == "README.md"
		}
	}
	for _, page := range pages {
		if !inReadme[page.name] {
			t.Errorf("README.md has no link to %s", page.name)
		}
	}
}

// usage is what a command's --help offers.
type usage struct {
	flags []string
	parts map[string]usage
}

func (h *home) usage(words ...string) usage {
	help := h.ok(append(words, "--help")...)
	u := usage{flags: flagsIn(strings.Join(regexp.MustCompile(`(?m)^ +(-\w, )?--[\w-]+`).FindAllString(help, -1), " ")), parts: map[string]usage{}}
	_, help, _ = strings.Cut(help, "\nUsage:")
	for _, part := range regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z][a-z]`).FindAllStringSubmatch(help, -1) {
		if part[1] != "cikada" {
			u.parts[part[1]] = h.usage(append(slices.Clone(words), part[1])...)
		}
	}
	return u
}

func flagsIn(command string) (flags []string) {
	command, _, _ = strings.Cut(" "+command, " -- ")
	for _, flag := range regexp.MustCompile(`[ \[](--?[a-z][\w-]*)`).FindAllStringSubmatch(command, -1) {
		flags = append(flags, flag[1])
	}
	return flags
}

func (u usage) allFlags() []string {
	flags := slices.Clone(u.flags)
	for _, part := range u.parts {
		flags = append(flags, part.allFlags()...)
	}
	return flags
}

// unknownIn gives the first word of a command line that the program does not have. Words in capitals are placeholders.
func (u usage) unknownIn(line string) string {
	first, rest, _ := strings.Cut(line, " ")
	if part, found := u.parts[first]; found {
		return part.unknownIn(rest)
	}
	if len(u.parts) > 0 && regexp.MustCompile(`^[a-z]`).MatchString(first) {
		return first
	}
	for _, flag := range flagsIn(line) {
		if !slices.Contains(u.flags, flag) {
			return flag
		}
	}
	return ""
}

func TestTheManualNamesCommandsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	program, chatHelp := h.usage(), h.chat(true, "help").Notice+"/cikada help"
	for line, unknown := range map[string]string{"log -n 0": "", "logs": "logs", "grant give": "give", "diff [--until WHEN]": "--until", "run -- ls -l": ""} {
		want(t, "what is unknown in "+line, program.unknownIn(line), unknown)
	}
	flags := program.allFlags()
	for _, page := range readManual(t) {
		// On these pages, a flag that stands alone may be the host's.
		ofHosts := slices.Contains([]string{"docs/hosts.md", "docs/hermes.md", "docs/opencode.md"}, page.name)
		for _, span := range append(page.spans(), page.commands(t)...) {
			first, rest, _ := strings.Cut(span, " ")
			second, _, _ := strings.Cut(rest, " ")
			_, isCommand := program.parts[first]
			unknown := ""
			switch {
			case first == "cikada":
				unknown = program.unknownIn(rest)
			case isCommand:
				unknown = program.unknownIn(span)
			case first == "/cikada" && second != "…" && !strings.Contains(chatHelp, "/cikada "+second):
				unknown = second
			case strings.HasPrefix(first, "--") && !ofHosts && !slices.Contains(flags, first):
				unknown = first
			}
			if unknown != "" {
				t.Errorf("%s: Cikada has no %q, as in `%s`", page.name, unknown, span)
			}
		}
	}
}

// testSources gives the text of the test files in each package.
func testSources(t *testing.T) map[string]string {
	sources := map[string]string{}
	for _, top := range []string{"cmd", "internal", "e2e"} {
		err := fs.WalkDir(os.DirFS(repository), top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "testdata" {
				return fs.SkipDir
			}
			if err != nil || !strings.HasSuffix(name, "_test.go") {
				return err
			}
			content, err := os.ReadFile(filepath.Join(repository, name))
			sources[path.Dir(name)] += string(content)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return sources
}

// selects reports whether a pattern for -run or -bench finds a function in a package, or in any if none is given.
// A subtest's name need only stand in the same package.
func selects(sources map[string]string, folder, kind, pattern string) bool {
	top, subtest, _ := strings.Cut(pattern, "/")
	name := regexp.MustCompile(top)
	for one, source := range sources {
		if folder != "" && folder != one {
			continue
		}
		for _, function := range strings.Split(source, "\nfunc "+kind)[1:] {
			if rest, _, _ := strings.Cut(function, "("); name.MatchString(kind+rest) && strings.Contains(source, subtest) {
				return true
			}
		}
	}
	return false
}

func TestTheManualNamesScriptsAndTestsThatExist(t *testing.T) {
	t.Parallel()
	sources := testSources(t)
	file := regexp.MustCompile(`(?:^| )(?:\./)?((?:scripts|\.ci|cmd|internal|e2e)/[\w./-]+)`)
	selection := regexp.MustCompile(` -(run|bench) '?([^ ']+)`)
	testName := regexp.MustCompile(`^Test[A-Z]\w+`)
	benchmarks, err := os.ReadFile(filepath.Join(repository, "scripts/bench"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range readManual(t) {
		for _, span := range append(page.spans(), page.commands(t)...) {
			wantThere := func(there bool, name string) {
				if !there {
					t.Errorf("%s: there is no %s, as in `%s`", page.name, name, span)
				}
			}
			folder := ""
			for _, named := range file.FindAllStringSubmatch(span, -1) {
				wantThere(inRepository(named[1]), named[1])
				if sources[named[1]] != "" {
					folder = named[1]
				}
			}
			for _, flag := range selection.FindAllStringSubmatch(span, -1) {
				kind := map[string]string{"run": "Test", "bench": "Benchmark"}[flag[1]]
				wantThere(flag[2] == "^$" || flag[2] == "NAME" || selects(sources, folder, kind, flag[2]), flag[2])
			}
			if name := testName.FindString(span); name != "" {
				wantThere(selects(sources, "", "Test", "^"+name+map[bool]string{true: "$"}[name == span]), name)
			}
			if names, found := strings.CutPrefix(span, "scripts/bench "); found {
				for name := range strings.FieldsSeq(names) {
					wantThere(strings.Contains(string(benchmarks), "\nbench_"+name+"()"), name)
				}
			}
		}
	}
}

// A block is config.toml, unless its first line names another file.
func TestTheManualsSettingsAreAccepted(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for _, page := range readManual(t) {
		for _, block := range page.blocks["toml"] {
			name := "~/.cikada/config.toml"
			if named := regexp.MustCompile(`^# (~/\S+)`).FindStringSubmatch(block); named != nil {
				name = named[1]
			}
			h.write(name, block)
			if got := h.owner("Hello").before("write", object{"path": "a.txt", "content": "a"}); got.Decision != "allow" {
				t.Fatalf("%s: with\n%sthe answer is %s", page.name, block, got.Raw)
			}
		}
	}
}
