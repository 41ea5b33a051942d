package standin

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// primitives are what library.star cannot do itself.
func primitives(args []string, s streams) starlark.StringDict {
	return starlark.StringDict{
		"_object": starlark.NewBuiltin("object", starlarkstruct.Make),
		"_json":   json.Module,
		"_argv":   listOf(args),
		"_quote":  takingStrings(1, func(a []string) (starlark.Value, error) { return starlark.String(url.QueryEscape(a[0])), nil }),
		"_remove": takingStrings(1, func(a []string) (starlark.Value, error) { return starlark.None, os.Remove(a[0]) }),
		"_read": takingStrings(1, func(a []string) (starlark.Value, error) {
			content, err := os.ReadFile(a[0])
			return starlark.String(content), err
		}),
		"_write":   takingStrings(3, writeFile),
		"_listdir": takingStrings(1, listDir),
		"_send":    takingStrings(3, sendRequest),
		"_run":     takingStrings(1, s.run),
	}
}

func takingStrings(least int, do func([]string) (starlark.Value, error)) *starlark.Builtin {
	return starlark.NewBuiltin("primitive", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		var texts []string
		for _, arg := range args {
			text, isString := starlark.AsString(arg)
			if !isString {
				return nil, fmt.Errorf("got %s, want a string", arg.Type())
			}
			texts = append(texts, text)
		}
		if len(texts) < least {
			return nil, errors.New("an argument is missing")
		}
		return do(texts)
	})
}

func listOf(texts []string) *starlark.List {
	var values []starlark.Value
	for _, text := range texts {
		values = append(values, starlark.String(text))
	}
	return starlark.NewList(values)
}

func writeFile(args []string) (starlark.Value, error) {
	path, mode, content := args[0], args[1], args[2]
	flags := os.O_TRUNC
	if mode == "a" {
		flags = os.O_APPEND
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o644)
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(content)
	return starlark.None, errors.Join(err, file.Close())
}

func listDir(args []string) (starlark.Value, error) {
	entries, err := os.ReadDir(args[0])
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return listOf(names), err
}

// sendRequest fails on an error's status, as urlopen does.
func sendRequest(args []string) (starlark.Value, error) {
	method, address, data, headers := args[0], args[1], args[2], args[3:]
	request, err := http.NewRequest(method, address, strings.NewReader(data))
	if err != nil {
		return nil, err
	}
	if data != "" {
		request.Header.Set("Content-Type", formType)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	status, body, err := send(request)
	if err == nil && status >= http.StatusBadRequest {
		err = fmt.Errorf("HTTP Error %d: %s", status, http.StatusText(status))
	}
	return starlark.String(body), err
}

func (s streams) run(args []string) (starlark.Value, error) {
	command := exec.Command(args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = s.stdin, s.stdout, s.stderr
	err := command.Run()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		return starlark.MakeInt(exit.ExitCode()), nil
	}
	return starlark.MakeInt(0), err
}
