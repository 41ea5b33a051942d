package effect

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func checkRule(t *testing.T, file string, r rule) {
	t.Helper()
	if !oneOf(string(r.Kind), "query batch send pay delete share schedule install configure unconfined") {
		t.Errorf("%s: unknown kind %q", file, r.Kind)
	}
	if len(r.Match) == 0 || (r.Verb == "") != (r.Kind == query || r.Kind == batch) {
		t.Errorf("%s: %q needs a pattern, and a verb unless it is a query", file, r.Match)
	}
	patterns := strings.ReplaceAll(strings.Join(r.Match, " "), "*}", "}") + " {body} {stdin} {program}"
	for _, names := range slices.Concat(r.Targets, r.Message, r.Files, r.TextFiles) {
		for name := range strings.SplitSeq(names, "/") {
			if strings.HasPrefix(name, "{") && !strings.Contains(patterns, name) {
				t.Errorf("%s: %q captures no %s", file, r.Match, name)
			}
		}
	}
}

func TestServiceFiles(t *testing.T) {
	for _, s := range services() {
		for _, r := range s.rules() {
			checkRule(t, s.name, r)
			for _, match := range r.Match {
				if _, pattern, _ := strings.Cut(match, " "); !strings.HasPrefix(pattern, "/") {
					t.Errorf("%s: %q is not a method and a path", s.name, match)
				}
			}
		}
	}
}

func TestCommandFiles(t *testing.T) {
	files, _ := fs.Glob(dataFiles, "commands/*.toml")
	for _, file := range files {
		p := Reader{}.programNamed(strings.TrimSuffix(path.Base(file), ".toml"))
		if p == nil {
			t.Fatalf("%s: same_as names no program", file)
		}
		if err := p.check(nil); err != nil {
			t.Errorf("%s: %v", file, err)
		}
		for _, r := range p.Rules {
			if (r.Verb == "") != (r.Kind == query) {
				t.Errorf("%s: %q needs a verb unless it is a query", file, r.Match)
			}
		}
	}
}

func BenchmarkLoadServices(b *testing.B) {
	for b.Loop() {
		loadServices()
	}
}
