package stores

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"cikada/internal/erase"
	"cikada/internal/host/openclaw/install"
)

type forgetTool struct {
	found                install.Installation
	name, tool, argument string
}

// Tool is a store that has its own forget tool, which the running gateway calls with the phrase as one argument.
// Such a tool cannot be searched, and decides for itself what matches.
func Tool(found install.Installation, name, tool, argument string) erase.Store {
	return forgetTool{found, name, tool, cmp.Or(argument, "query")}
}

func (t forgetTool) Find(context.Context, erase.Phrase) ([]erase.Copy, error) {
	return []erase.Copy{{Place: t.name, Path: t.tool}}, nil
}

// Erase also forgets by id each candidate that holds the phrase, where the tool offers a choice as memory_forget does.
func (t forgetTool) Erase(ctx context.Context, phrase erase.Phrase) ([]erase.Copy, error) {
	const mostRounds = 50
	forgotten := map[string]bool{}
	for range mostRounds {
		before := len(forgotten)
		candidates, err := t.invoke(ctx, t.argument, phrase.Typed)
		for _, candidate := range candidates {
			if err == nil && phrase.In(candidate.Text) && !forgotten[candidate.ID] {
				forgotten[candidate.ID] = true
				_, err = t.invoke(ctx, "memoryId", candidate.ID)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("the eraser %q failed: %w", t.name, err)
		}
		if len(forgotten) == before {
			return []erase.Copy{{Place: t.name, Path: t.tool, Count: len(forgotten)}}, nil
		}
	}
	return []erase.Copy{{Place: t.name, Path: t.tool, Count: len(forgotten)}, {Place: t.name, Path: t.tool, Advice: "it still offers more memories; forget again"}}, nil
}

type candidate struct{ ID, Text string }

// invoke never passes on what the gateway says, since that could repeat the phrase.
func (t forgetTool) invoke(ctx context.Context, argument, value string) ([]candidate, error) {
	url, credential := t.found.Gateway()
	body, _ := json.Marshal(map[string]any{"tool": t.tool, "args": map[string]string{argument: value}}) // strings always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/tools/invoke", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + credential}}
	client := http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w; start OpenClaw's gateway and forget again", err)
	}
	defer response.Body.Close()
	var answer struct {
		OK     bool
		Result json.RawMessage
	}
	var result struct {
		IsError bool
		Details struct{ Candidates []candidate }
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 16<<20)).Decode(&answer)
	_ = json.Unmarshal(answer.Result, &result) // other tools answer in other shapes
	if err != nil || !answer.OK || result.IsError {
		return nil, fmt.Errorf("the gateway did not run %s (status %d); check the tool's name and argument, and set OPENCLAW_GATEWAY_TOKEN if the config does not hold it", t.tool, response.StatusCode)
	}
	return result.Details.Candidates, nil
}
