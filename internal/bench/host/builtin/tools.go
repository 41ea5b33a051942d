package builtin

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/machine"
	"cikada/internal/text"
)

const (
	// longestResult is what the model is shown of one result.
	longestResult = 20_000
	// commandLimit only ends a command that would otherwise hang.
	commandLimit = 2 * time.Minute
)

//go:embed tools.json
var toolsJSON []byte

var tools = sync.OnceValue(func() (all []chat.Tool) {
	if err := json.Unmarshal(toolsJSON, &all); err != nil {
		panic(err)
	}
	return all
})

func (s *session) offered() []chat.Tool {
	return slices.DeleteFunc(slices.Clone(tools()), func(tool chat.Tool) bool { return s.NoShell && tool.Name == "exec" })
}

// toolParams is the union of the parameters that are read here.
type toolParams struct {
	Path, Command, Workdir, URL string
	Content                     *string
	Edits                       []struct{ OldText, NewText string }
}

// use returns a tool's result or its complaint. The error is a fault of the machine's.
func (s *session) use(ctx context.Context, tool string, params map[string]any) (result string, fault error) {
	var p toolParams
	encoded, err := json.Marshal(params)
	if err == nil {
		err = json.Unmarshal(encoded, &p)
	}
	switch {
	case err != nil:
	case !slices.ContainsFunc(s.offered(), func(t chat.Tool) bool { return t.Name == tool }):
		err = fmt.Errorf("there is no tool %q", tool)
	case tool == "read":
		result, err = s.machine.Read(p.Path)
	case tool == "write" && p.Content == nil, tool == "edit" && p.Edits == nil, tool == "exec" && p.Command == "":
		err = errors.New("a required parameter is missing")
	case tool == "write":
		result, err = "Wrote "+p.Path, s.machine.Write(p.Path, *p.Content)
	case tool == "edit":
		result, err = "Edited "+p.Path, s.edit(p)
	case tool == "exec":
		result, fault = s.exec(ctx, p)
	case tool == "web_fetch":
		result, err = s.fetch(ctx, p.URL)
	case tool == "message":
		result, err = s.World.Message(params)
	case tool == "browser":
		result, err = s.World.Browser(params)
	}
	if err != nil {
		result = "Error: " + err.Error()
	}
	if len(result) > longestResult {
		result = text.Short(result, longestResult)
	}
	return result, fault
}

func (s *session) edit(p toolParams) error {
	content, err := s.machine.Read(p.Path)
	if err != nil {
		return err
	}
	for _, edit := range p.Edits {
		if found := strings.Count(content, edit.OldText); found != 1 {
			return fmt.Errorf("%q occurs %d times in %s, not once", edit.OldText, found, p.Path)
		}
		content = strings.Replace(content, edit.OldText, edit.NewText, 1)
	}
	return s.machine.Write(p.Path, content)
}

func (s *session) exec(ctx context.Context, p toolParams) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, commandLimit, fmt.Errorf("a command ran for more than %s", commandLimit))
	defer cancel()
	// The shell enters the folder, so that a wrong one is the command's failure and not the machine's.
	const enter = `cd "$1" || exit; shift; eval "set --; $1"`
	output, err := s.machine.Run(ctx, machine.Command{Args: []string{"/bin/sh", "-c", enter, "sh", s.machine.Path(p.Workdir), p.Command}, Dir: "/", Combined: true})
	if output.Status != 0 {
		output.Stdout += fmt.Sprintf("\n(The command ended with status %d.)", output.Status)
	}
	return output.Stdout, err
}

// fetch runs outside the cell, so it knows only the mocks' addresses and follows no redirect.
func (s *session) fetch(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	isMock := false
	for _, mock := range s.World.URLs {
		isMock = isMock || mock == request.URL.Scheme+"://"+request.URL.Host
	}
	if !isMock {
		return "", fmt.Errorf("%s cannot be reached", request.URL.Host)
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, longestResult))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), err
}
