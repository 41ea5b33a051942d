package guard

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/task"
	"cikada/internal/text"
)

const (
	taskFile  = "todos.json"
	taskField = "todos"
)

// Todo is the part of a task that a client writes. Its JSON names are those of todos.json.
type Todo struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Priority    string `json:"priority,omitempty"`
	Status      string `json:"status"`
	Created     string `json:"created,omitempty"`
	Due         string `json:"due_date,omitempty"`
}

// OpenTask is a task with where it came from. Pinned means that the owner has approved it as it reads.
type OpenTask struct {
	Todo
	Pinned bool
	Entry  state.Entry
}

// HandOff leaves a task for a later run, and returns its id.
func (c Client) HandOff(todo Todo) (id string, stored Stored, err error) {
	todo.ID, todo.Status, todo.Created = "T-"+rand.Text()[:6], "pending", time.Now().UTC().Format(time.RFC3339)
	value, _ := json.Marshal(todo) // it is plain data
	stored, err = c.amend(taskFile, func(old []byte) ([]byte, error) {
		return task.With(taskFile, old, task.Task{Field: taskField, ID: todo.ID, Value: value})
	})
	return todo.ID, stored, err
}

// FinishTask marks a task as completed, which ends its pin.
func (c Client) FinishTask(id string) (Stored, error) {
	return c.amend(taskFile, func(old []byte) ([]byte, error) {
		for _, found := range task.Tasks(taskFile, old) {
			var fields map[string]any
			if found.Open && strings.EqualFold(found.ID, id) && json.Unmarshal(found.Value, &fields) == nil {
				fields["status"], fields["completed_at"] = "completed", time.Now().UTC().Format(time.RFC3339)
				found.Value, _ = json.Marshal(fields) // they came from JSON
				return task.With(taskFile, old, found)
			}
		}
		return nil, fmt.Errorf("there is no open task %s; list the tasks to see their ids", text.Quote(id))
	})
}

// Tasks lists the open tasks. One that waits for the owner is in no file, and so not among them.
func (c Client) Tasks() (open []OpenTask, err error) {
	err = c.call(func(t *turn, _ []string) error {
		entries := map[string]state.Entry{}
		for _, known := range t.workspace(t.dir).Blame(t.tx, taskFile) {
			entries[known.Text] = known
		}
		// Shown takes out the secrets that the file had at set-up.
		for _, found := range task.Tasks(taskFile, []byte(t.secrets().WithoutKnown(state.Shown(t.tx.Content(t.dir, taskFile))))) {
			one := OpenTask{Entry: entries[found.Text]}
			if one.Pinned = one.Entry.Standing == ledger.Confirmed; found.Open && json.Unmarshal(found.Value, &one.Todo) == nil {
				open = append(open, one)
			}
		}
		return nil
	})
	return open, err
}
