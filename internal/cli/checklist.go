package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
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
func (a *app) offer(g *guard.Guard, proposals []guard.Proposal, accept string) (list checklist, err error) {
	list, keys := checklist{}, strings.FieldsFunc(strings.ToLower(accept), func(r rune) bool { return r == ',' || r == ' ' })
	for _, proposal := range proposals {
		if key := fmt.Sprintf("%x", sha256.Sum256([]byte(proposal.Summary)))[:8]; !list.has(key) {
			list = append(list, offered{Key: key, Proposal: proposal, Accepted: proposal.InForce})
		}
	}
	for _, key := range keys {
		if !slices.Contains([]string{"all", "none", "contacts", "keys"}, key) && !list.has(key) {
			return nil, fmt.Errorf("no proposal has the key %s, so none was accepted; `cikada grant suggest` lists them", text.Quote(key))
		}
	}
	asks := accept == "" && !a.json && hasTerminal()
	if asks && slices.ContainsFunc(list, func(line offered) bool { return !line.Accepted && (line.Otherwise != "" || line.Contact != nil) }) {
		fmt.Fprintln(os.Stderr, caution)
	}
	for i, line := range list {
		if line.Accepted {
			continue
		}
		wanted := slices.Contains(keys, "all") || slices.Contains(keys, line.Key) ||
			line.Contact != nil && slices.Contains(keys, "contacts") || line.Binding != nil && slices.Contains(keys, "keys")
		if asks {
			wanted = ask(fmt.Sprintf("%s (%s). Allow that?", line.Summary, line.Reason))
		}
		if list[i].Accepted = wanted; wanted {
			if list[i].Proposal, err = g.Accept(line.Proposal); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

const caution = "The agent may have written these jobs, notes and skills itself. Allow only what you recognise."

func (list checklist) has(key string) bool {
	return slices.ContainsFunc(list, func(line offered) bool { return line.Key == key })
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
		lines = append(lines, caution, "What is not ticked waits for you each time. To tick some: cikada grant suggest --accept KEY,KEY")
	}
	return strings.Join(lines, "\n")
}
