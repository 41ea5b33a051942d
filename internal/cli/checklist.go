package cli

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/guard"
	"cikada/internal/text"
)

// offered is one line of a checklist.
type offered struct {
	// Key comes from what is proposed, so it still means the same when the list has changed.
	Key string `json:"key"`
	guard.Proposal
	Accepted bool `json:"accepted"`
}

type checklist []offered

// offer accepts the proposals whose keys were given or, on a terminal, those that the owner agrees to.
func (a *app) offer(g *guard.Guard, proposals []guard.Proposal, accept string) (checklist, error) {
	list, keys := checklist{}, strings.FieldsFunc(strings.ToLower(accept), func(r rune) bool { return r == ',' || r == ' ' })
	for _, proposal := range proposals {
		list = append(list, offered{Key: fmt.Sprintf("%x", sha256.Sum256([]byte(proposal.Summary)))[:8], Proposal: proposal})
	}
	for _, key := range keys {
		if key != "all" && key != "none" && !slices.ContainsFunc(list, func(line offered) bool { return line.Key == key }) {
			return nil, fmt.Errorf("no proposal has the key %s, so none was accepted; `cikada grant suggest` lists them", text.Quote(key))
		}
	}
	for i, line := range list {
		wanted := slices.Contains(keys, "all") || slices.Contains(keys, line.Key)
		if accept == "" && !a.json && hasTerminal() {
			wanted = ask(fmt.Sprintf("%s (%s). Allow that?", line.Summary, line.Reason))
		}
		if !wanted {
			continue
		}
		added, err := g.AddGrant(line.Grant)
		if err != nil {
			return nil, err
		}
		list[i].Grant, list[i].Accepted = added.Grant, true
	}
	return list, nil
}

func (list checklist) report() string {
	if len(list) == 0 {
		return "There is nothing to propose."
	}
	var lines []string
	for _, line := range list {
		box := "[ ]"
		if line.Accepted {
			box = "[x]"
		}
		lines = append(lines, fmt.Sprintf("%s %s  %s (%s)", box, line.Key, line.Summary, line.Reason))
	}
	if slices.ContainsFunc(list, func(line offered) bool { return !line.Accepted }) {
		lines = append(lines, "What is not ticked waits for you each time. To tick some: cikada grant suggest --accept KEY,KEY")
	}
	return strings.Join(lines, "\n")
}
