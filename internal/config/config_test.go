package config

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"cikada/internal/cik"
)

func homeWith(t *testing.T, text string) string {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(Path(home), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func load(t *testing.T, home string) Config {
	t.Helper()
	config, err := Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestTheTemplateAndAnEmptyFileGiveTheDefaults(t *testing.T) {
	for _, home := range []string{t.TempDir(), homeWith(t, "")} {
		if got := load(t, home); fmt.Sprint(got) != fmt.Sprint(defaults()) {
			t.Errorf("got %+v, want %+v", got, defaults())
		}
	}
}

func TestTheTemplatesExamplesAreValid(t *testing.T) {
	examples := regexp.MustCompile(`(?m)^# (\w+ = |\[\[|\[runs)`).ReplaceAllString(template, "$1")
	if got := load(t, homeWith(t, examples)); len(got.State) != 1 || len(got.Erasers) != 1 || len(got.Keys) != 1 || got.Health != "hold" {
		t.Errorf("the examples gave %+v", got)
	}
}

func TestAFileIsReadAsEditorsSaveIt(t *testing.T) {
	const text = "mode = \"strict\"\n\n[retention]\ndays = 9"
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"} {
		if got := load(t, homeWith(t, saved)); got.Mode != cik.Strict || got.Retention != (Retention{Days: 9, Megabytes: 2048}) {
			t.Errorf("%q gave %+v", saved, got)
		}
	}
}

func TestAFaultIsNamedWithItsLineAndCure(t *testing.T) {
	for text, want := range map[string]string{
		"\nmodus = 'strict'":                                        `line 2: there is no setting "modus"`,
		"\nmode = 'STRICT'":                                         "line 2: unknown mode",
		"mode = strict":                                             "in quotes",
		"mode = “strict”":                                           "line 1: an editor has curled its quotes",
		"mode =\u00a0'strict'":                                      "no-break",
		"mode = 1":                                                  "mode takes text in quotes",
		"sandbox = 'false'":                                         "sandbox takes true or false",
		"[retention]\ndays = '30'":                                  "line 2: days takes a whole number",
		"readable = '~/.aws'":                                       "readable takes a list",
		"retention = 30":                                            "retention takes a table",
		"[keys]\nKEY = 'example.com'":                               "line 2: KEY takes a list",
		"[retention]\nmode = 'strict'":                              "line 2: mode stands inside a [table]",
		"[keys]\nmode = 'strict'":                                   "line 2: mode stands inside a [table]",
		"[keys]\ncategories = ['fact']":                             "line 2: categories stands inside a [table]",
		"mode = 'strict'\nmode = 'observe'":                         "mode",
		"categories = ['facts']":                                    `line 1: unknown category "facts"`,
		"[webhook]\nurl = 'example.com/topic'":                      "line 2: the webhook's url must start with",
		"[webhook]\n\nformat = 'xml'":                               "line 3: unknown format",
		"webhook = 'https://example.com'":                           "line 1: webhook takes a table",
		"\ufeff# Mine\r\n\r\nretention.days = -1\r\n":               "line 3: days must be",
		"\nlimits = { processes = -1 }":                             "line 2: processes must be",
		"[runs.guest]\nroots = ['a']\n[runs.child]\nroots = ['/a']": "line 2: [runs.guest]: the root",
		"[runs.child]\n\noperations = ['fly']":                      "line 3: [runs.child]: unknown operation",
		"[[state]]\npath = 'a'\n[[state]]\npath = '..'\n[[state]]\npath = 'b'": "line 4: [[state]]",
		"[[eraser]]\nname = 'a'\ntool = 'b'\n[[eraser]]\nname = 'c'":           "line 4: [[eraser]]",
		"health = 'no'":                                       "keep or hold",
		"stale_days = -1":                                     "from 0 to",
		"[retention]\ndays = 999999":                          "line 2: days must be from 0 to",
		"[retention]\nmegabytes = -1":                         "line 2: megabytes must be",
		"readable = ['.aws']":                                 "must start with / or ~/",
		"[[state]]\npath = '../notes'":                        "inside the workspace",
		"[[state]]\npath = 'a'\ndimension = 'x'":              "unknown dimension",
		"[[eraser]]\nname = 'a'":                              "exactly one",
		"[[eraser]]\nname = 'a'\ntool = 'b'\ncommand = ['c']": "exactly one",
		"[[eraser]]\nname = 'a'\ncommand = 'erase --all'":     "line 3: command takes a list",
	} {
		home := homeWith(t, text)
		if _, err := Load(home); err == nil || !strings.Contains(err.Error(), "config.toml line ") || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), Path(home)) {
			t.Errorf("%q: got %v, want the path and %q", text, err, want)
		}
	}
}

func TestTheTemplateShowsEverySetting(t *testing.T) {
	var visit func(reflect.Type)
	visit = func(table reflect.Type) {
		for _, field := range reflect.VisibleFields(table) {
			if name := field.Tag.Get("toml"); !regexp.MustCompile(`\b` + name + `( = |[\].])`).MatchString(template) {
				t.Errorf("add %s to the template, with a comment", name)
			}
			if field.Type.Kind() == reflect.Struct {
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[Config]())
}

func TestSetChangesOneValueAndNoOtherByte(t *testing.T) {
	for before, after := range map[string]string{
		"# mine\r\n  mode='observe' # for now\r\n": "# mine\r\n  mode=\"strict\" # for now\r\n",
		"Mode = 'observe'":                         "Mode = \"strict\"",
		"# mode = 'observe'\n[retention]\n":        "mode = \"strict\"\n# mode = 'observe'\n[retention]\n",
	} {
		home := homeWith(t, before)
		err := Set(home, map[string]string{"mode": `"strict"`})
		if got, _ := os.ReadFile(Path(home)); err != nil || string(got) != after {
			t.Errorf("%q became %q (%v), want %q", before, got, err, after)
		}
	}
}

func TestAWrongValueIsNotWritten(t *testing.T) {
	home := homeWith(t, "announce = true")
	if Set(home, map[string]string{"mode": `"lax"`}) == nil || AddState(home, State{Path: "../x"}) == nil {
		t.Error("a wrong value was accepted")
	}
	added := State{Path: `it's "notes"/`, Dimension: cik.Identity, AlwaysLoaded: true}
	if err := AddState(home, added); err != nil {
		t.Fatal(err)
	}
	if got := load(t, home); !got.Announce || got.Mode != cik.Balanced || !reflect.DeepEqual(got.State, []State{added}) {
		t.Errorf("got %+v", got)
	}
}

func TestAllowlist(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 fmt.Sprint(cik.Categories),
		"mode = 'strict'":                  "[fact preference]",
		"mode = 'strict'\nhealth = 'keep'": "[fact preference health]",
		"categories = []":                  "[]",
		"categories = ['rule', 'health']\nhealth = 'hold'": "[rule]",
	} {
		if got := fmt.Sprint(load(t, homeWith(t, text)).Allowlist()); got != want {
			t.Errorf("%q allows %s, want %s", text, got, want)
		}
	}
}
