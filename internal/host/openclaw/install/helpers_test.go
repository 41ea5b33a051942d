package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"cikada/internal/json5"
)

const configName = ".openclaw/openclaw.json"

var testPlugin = fstest.MapFS{
	"index.js":    {Data: []byte("export default {}\n")},
	"lib/hook.js": {Data: []byte("export {}\n")},
	manifestFile:  {Data: []byte(`{"id": "cikada"}`)},
}

// machine is a throw-away home. In what a test gives it and gets from it, "@" stands for that folder.
type machine struct {
	*testing.T
	home string
	env  map[string]string
}

func newMachine(t *testing.T, config string) machine {
	m := machine{t, realPath(t.TempDir()), map[string]string{"HOME": "@"}}
	m.writeProgram("cikada")
	if config != "" {
		m.write(configName, config)
	}
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) path(name string) string  { return filepath.Join(m.home, name) }
func (m machine) long(text string) string  { return strings.ReplaceAll(text, "@", m.home) }
func (m machine) short(text string) string { return strings.ReplaceAll(text, m.home, "@") }
func (m machine) getenv(key string) string { return m.long(m.env[key]) }

func (m machine) settings() Settings {
	return Settings{Binary: m.path("cikada"), Home: m.path(".cikada"), ReadOnlyTools: []string{"read"}}
}

func (m machine) write(name, content string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(m.long(content)), 0o600))
}

func (m machine) writeProgram(name string) {
	m.Helper()
	m.write(name, "#!/bin/sh\n")
	m.must(os.Chmod(m.path(name), 0o700))
}

func (m machine) read(name string) string {
	m.Helper()
	data, err := os.ReadFile(m.path(name))
	m.must(err)
	return m.short(string(data))
}

// tree returns every file in the home with its content.
func (m machine) tree() map[string]string {
	files := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(m.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = m.read(name)
		}
		return err
	}))
	return files
}

func (m machine) locate() Installation {
	m.Helper()
	i, err := Locate(m.getenv)
	m.must(err)
	return i
}

func (m machine) protect() Plan {
	m.Helper()
	plan, err := m.locate().PlanProtect(testPlugin, m.settings())
	m.must(err)
	m.must(plan.Apply())
	return plan
}

func (m machine) unprotect() Plan {
	m.Helper()
	plan, err := m.locate().PlanUnprotect()
	m.must(err)
	m.must(plan.Apply())
	return plan
}

func (m machine) editConfig(path string, value any) {
	m.Helper()
	text, err := json5.Set([]byte(m.read(configName)), strings.Split(path, "."), value)
	m.must(err)
	m.write(configName, string(text))
}

func (m machine) equal(got, want any) {
	m.Helper()
	if !reflect.DeepEqual(got, want) {
		m.Errorf("got  %v\nwant %v", got, want)
	}
}

func (m machine) wantLines(got []string, want ...string) {
	m.Helper()
	m.equal(m.short(strings.Join(got, "\n")), strings.Join(want, "\n"))
}

func (m machine) wantError(err error, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(m.short(err.Error()), part) {
			m.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

// wantSettings compares the config's values, whatever its layout.
func (m machine) wantSettings(want string) {
	m.Helper()
	got, err := json5.Decode([]byte(m.read(configName)))
	m.must(err)
	wanted, err := json5.Decode([]byte(want))
	m.must(err)
	m.equal(got, wanted)
}

func (m machine) wantStatus(wantInstalled bool, wantProblems ...string) {
	m.Helper()
	i, _ := Locate(m.getenv)
	installed, problems := i.Status(testPlugin, m.settings())
	m.equal(installed, wantInstalled)
	m.wantLines(problems, wantProblems...)
}
