package task

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func summary(tasks []Task) []string {
	var out []string
	for _, t := range tasks {
		out = append(out, fmt.Sprintf("%s|%s|%s|%t", t.Field, t.ID, t.Text, t.Open))
	}
	return out
}

func TestTasks(t *testing.T) {
	for _, c := range []struct {
		base, content string
		want          []string
	}{
		{todosName, string(fixture(t, "full/todos.json")), []string{"todos|TODO-011|Add paging\nTwenty seeds a page\nfeature\nsearch|true",
			"todos|TODO-012|Time the search|true", "todos|TODO-013|Pick a font|false", "completed|TODO-010|Sketch the tables|false",
			"cancelled|TODO-009|Print a leaflet|false"}},
		{stateName, string(fixture(t, "new/state.json")), nil},
		{stateName, string(fixture(t, "child/state.json")), []string{"result||Two typos found|true", "report_file||reports/typos-2026-05-02.md|true"}},
		{stateName, `{"progress": {"blocked": [{"since": "2026-01-01", "reason": "b", "item": "a"}]}}`, []string{"progress.blocked||a\nb|true"}},
		{stateName, `{notes: 'a', notes: {x: ["b"]},}`, []string{"notes||a|true", "notes||b|true"}},
		{todosName, `{"todos": [{"command": "b", "title": "a"}]} more`, []string{"todos||a\nb|true"}},
	} {
		for _, content := range savings([]byte(c.content)) {
			if got := summary(Tasks(c.base, content)); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		}
	}
}

func TestEveryTaskCanBeTakenOutAndPutBack(t *testing.T) {
	for _, name := range fixtureNames() {
		base := filepath.Base(name)
		for _, content := range savings(fixture(t, name)) {
			tasks := Tasks(base, content)
			for i, task := range tasks {
				rest, err := Without(base, content, task)
				if want := slices.Delete(summary(tasks), i, i+1); err != nil || Check(base, rest) != nil || !slices.Equal(summary(Tasks(base, rest)), want) {
					t.Fatalf("%s without %s: %q, %v", name, task.Text, rest, err)
				}
				if _, err := Without(base, rest, task); !errors.Is(err, ErrNotFound) {
					t.Errorf("taken out twice: %v", err)
				}
				for _, into := range [][]byte{rest, nil} {
					back, err := With(base, into, task)
					if err != nil || Check(base, back) != nil || !slices.ContainsFunc(Tasks(base, back), func(got Task) bool { return reflect.DeepEqual(got, task) }) {
						t.Fatalf("%s with %s: %q, %v", name, task.Text, back, err)
					}
				}
			}
		}
	}
}

func TestEditsChangeNoOtherByte(t *testing.T) {
	const file = "{\n\t\"todos\": [\n\t\t{\n\t\t\t\"id\": \"a\",\n\t\t\t\"title\": \"caf\\u00e9\"\n\t\t},\n\t\t{\"title\":\"id\"}\n\t]\n}"
	for _, c := range []struct {
		old, changed string
		edit         func([]byte) ([]byte, error)
	}{
		{",\n\t\t{\"title\":\"id\"}", "", func(b []byte) ([]byte, error) { return Without(todosName, b, Task{Field: "todos", Text: "id"}) }},
		{`caf\u00e9`, "tea", func(b []byte) ([]byte, error) {
			return With(todosName, b, Task{Field: "todos", ID: "a", Value: []byte(`{"id":"a","title":"tea"}`)})
		}},
		{`:"id"`, `:"<\"x\">"`, func(b []byte) ([]byte, error) { return MapStrings(b, strings.NewReplacer("id", `<"x">`).Replace) }},
	} {
		want := savings([]byte(strings.Replace(file, c.old, c.changed, 1)))
		for i, content := range savings([]byte(file)) {
			if got, err := c.edit(content); err != nil || !bytes.Equal(got, want[i]) {
				t.Errorf("got %q, %v\nwant %q", got, err, want[i])
			}
		}
	}
}

func TestEditsRefuseWhatTheyCannotDo(t *testing.T) {
	for _, c := range [][3]string{{`{`, "notes", `"a"`}, {`{}`, "command", `"a"`}, {`{}`, "notes", ``}, {`{"input_files": 1}`, "input_files", `"a"`}} {
		if got, err := With(stateName, []byte(c[0]), Task{Field: c[1], Value: []byte(c[2])}); err == nil {
			t.Errorf("%v gave %q", c, got)
		}
	}
}
