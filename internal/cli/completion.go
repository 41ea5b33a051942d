package cli

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/audit"
	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/ledger"
	"cikada/internal/report"
	"cikada/internal/state"
	"cikada/internal/text"
)

var shells = []string{"bash", "zsh", "fish"}

func (a *app) completion() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print the script that completes commands, ids and names in a shell",
		Long:  "Print the script that completes commands, ids and names in a shell. Bash needs its package bash-completion, and zsh needs compinit.",
		Example: `  cikada completion bash > ~/.local/share/bash-completion/completions/cikada
  cikada completion zsh > ~/.zfunc/_cikada
  cikada completion fish > ~/.config/fish/completions/cikada.fish`,
		ValidArgs: shells,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 1 && !slices.Contains(shells, args[0]) {
				args = nil
			}
			return wantArgs(1, 1, "bash, zsh or fish")(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			switch root := command.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(os.Stdout)
			default:
				return root.GenFishCompletion(os.Stdout, true)
			}
		},
	}
}

// candidate is a word to complete, with what it stands for.
type candidate struct{ word, meaning string }

// source lists the candidates after some arguments.
type source func(args []string) []candidate

func words(all ...string) source {
	return func([]string) (candidates []candidate) {
		for _, word := range all {
			candidates = append(candidates, candidate{word: word})
		}
		return candidates
	}
}

func either(sources ...source) source {
	return func(args []string) (all []candidate) {
		for _, one := range sources {
			all = append(all, one(args)...)
		}
		return all
	}
}

func (s source) onlyFirst() source {
	return func(args []string) []candidate { return s.when(len(args) == 0, args) }
}

func (s source) afterFirst() source {
	return func(args []string) []candidate { return s.when(len(args) > 0, args) }
}

func (s source) when(wanted bool, args []string) []candidate {
	if !wanted {
		return nil
	}
	return s(args)
}

// complete leaves out what a shell could take for more than a word, since an agent names skills and files.
func (s source) complete(_ *cobra.Command, args []string, begun string) (found []string, _ cobra.ShellCompDirective) {
	isWord, active := regexp.MustCompile(`^[\pL\pN_][\pL\pN_.@/-]*$`), regexp.MustCompile("[$`\\\\]")
	for _, c := range s(args) {
		if isWord.MatchString(c.word) && strings.HasPrefix(c.word, begun) && !slices.Contains(args, c.word) {
			meaning := []rune(active.ReplaceAllString(text.Plain(c.meaning), ""))
			found = append(found, strings.TrimSpace(c.word+"\t"+string(meaning[:min(len(meaning), 70)])))
		}
	}
	return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// stored completes from the ledger. A home that cannot be read offers nothing.
func stored[T any](a *app, list func(*guard.Guard) ([]T, error), name func(T) candidate) source {
	return func([]string) (candidates []candidate) {
		_ = a.withGuard(guard.Open, func(g *guard.Guard) error {
			items, err := list(g)
			for _, item := range items {
				if c := name(item); !slices.Contains(candidates, c) {
					candidates = append(candidates, c)
				}
			}
			return err
		})
		return candidates
	}
}

// addCompletions is called only when a shell asks, so that no other start pays for it.
func (a *app) addCompletions(root *cobra.Command) {
	byCommand, byFlag := a.argumentSources(), flagSources()
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if arguments := byCommand[strings.TrimPrefix(command.CommandPath(), "cikada ")]; arguments != nil && command.ValidArgs == nil {
			command.ValidArgsFunction = arguments.complete
		} else if !strings.Contains(command.Use, " ") && command.ValidArgsFunction == nil && command.ValidArgs == nil {
			command.ValidArgsFunction = cobra.NoFileCompletions
		}
		for _, flag := range slices.Sorted(maps.Keys(byFlag)) {
			_ = command.RegisterFlagCompletionFunc(flag, byFlag[flag].complete) // most commands lack the flag
		}
		_ = command.MarkFlagDirname("workspace") // likewise
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(root)
	_ = root.MarkPersistentFlagDirname("home") // the flag exists
}

func flagSources() map[string]source {
	ages := words("1h", "1d", "7d", "30d")
	return map[string]source{
		"mode": words("balanced", "strict", "observe"), "health": words("keep", "hold"), "dimension": words("knowledge", "identity", "capability"),
		"format": words(report.Formats...), "fail-on": words("info", "low", "medium", "high", "critical", "none"),
		"who": words("owner", "unattended", "cron", "heartbeat", "child", "guest"), "per": words("hour", "day", "week", "month"),
		"accept": words("all", "contacts", "keys"), "since": ages, "at": ages, "expires": ages, "wait": words("10s", "1m"),
	}
}

func (a *app) argumentSources() map[string]source {
	const most = 50
	holds := stored(a, func(g *guard.Guard) ([]guard.HoldRow, error) {
		page, err := g.HoldRows(0, mostRows)
		return page.Items, err
	}, func(row guard.HoldRow) candidate { return candidate{row.ID, row.Summary} })
	changes := stored(a, func(g *guard.Guard) ([]ledger.Record, error) {
		records, err := g.Log("", time.Time{}, 10*most)
		records = slices.DeleteFunc(records, func(record ledger.Record) bool { return record.Type != "change" })
		return records[:min(len(records), most)], err
	}, func(record ledger.Record) candidate { return candidate{record.ID, record.Summary} })
	files := stored(a, (*guard.Guard).FileRows, func(row guard.FileRow) candidate { return candidate{word: row.Name} })
	grants := stored(a, (*guard.Guard).Grants, func(grant guard.Grant) candidate { return candidate{grant.ID, grant.Summary} })
	skills := stored(a, (*guard.Guard).Skills, func(skill guard.Skill) candidate { return candidate{skill.Name, skill.Status} }).onlyFirst()
	hosts := words(hostNames()...).onlyFirst()
	return map[string]source{
		"approve": either(holds, words("always", "bind", "as").afterFirst()), "reject": either(holds, words("remove").afterFirst()),
		"why": either(holds, grants, changes).onlyFirst(), "undo": changes.onlyFirst(), "diff": either(files, changes),
		"blame": files.onlyFirst(), "log": files.onlyFirst(), "edit": files.onlyFirst(), "restore": files,
		"trust":          stored(a, (*guard.Guard).Stale, func(entry state.Entry) candidate { return candidate{entry.ID, entry.Text} }),
		"grant add":      words("send", "pay", "delete", "share", "schedule", "reach", "use", "access", "unconfined").onlyFirst(),
		"grant revoke":   grants,
		"contact remove": stored(a, (*guard.Guard).Contacts, func(contact cik.Contact) candidate { return candidate{word: contact.Name} }).onlyFirst(),
		"skills show":    skills, "skills pin": skills, "skills allow": skills, "skills revoke": skills,
		"protect": hosts, "unprotect": hosts, "hook": hosts,
		"explain": source(func([]string) (rules []candidate) {
			for _, rule := range audit.Rules() {
				rules = append(rules, candidate{rule.ID, rule.Title})
			}
			return rules
		}).onlyFirst(),
	}
}
