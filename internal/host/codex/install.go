package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"cikada/internal/host"
	"cikada/internal/json5"
	"cikada/internal/realpath"
)

func edits(site host.Site) []host.Edit {
	lists := site.HookLists(host.Timeout.Seconds(), "PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop")
	for i := range lists {
		lists[i].Filler = map[string]any{"hooks": []any{}} // Codex trusts a hook by its place
	}
	hooks := host.JSONLists(site.Path("hooks.json"), "Cikada's hooks", lists...)
	// Codex lifts its sandbox only if a rule allows each part of a command, so these leave that to the owner's rules for the rest.
	rules := fmt.Sprintf("# Cikada's wrapper. Your own rules decide about the command that follows it.\n"+
		"prefix_rule(pattern = [%s, \"redeem\", %s], decision = \"allow\")\nprefix_rule(pattern = [\"exit\"], decision = \"allow\")\n",
		compact(site.Binary), compact(site.Home))
	return []host.Edit{
		host.OwnFile(site.Path("rules/cikada.rules"), "the rules that let Cikada's wrapper and `exit` pass", []byte(rules)),
		hooks,
		{Path: site.Path("config.toml"), What: "your trust in Cikada's hooks, without which Codex skips them",
			Add: func(config []byte) ([]byte, error) {
				installed, err := hooks.Add(host.ReadFile(hooks.Path))
				if err != nil {
					return nil, err
				}
				return trust(config, hashesOf(site, installed, lists))
			},
			Remove: func(config []byte) ([]byte, error) { return distrust(config, nil), nil }},
	}
}

// compact is JSON as Codex writes it. A string of it is one in TOML and Starlark too.
func compact(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it holds only strings, numbers and lists
	return bytes.TrimSpace(out.Bytes())
}

// hashesOf gives Codex's key for each of Cikada's hooks, and the hash by which it knows that the hook is unchanged.
func hashesOf(site host.Site, hooksFile []byte, lists []host.List) map[string]any {
	settings, _ := json5.Decode(hooksFile) // it was just edited
	hashes := map[string]any{}
	for i, list := range lists {
		groups, _ := host.At(settings, list.Path...).([]any)
		event := snakeCase(list.Path[1])
		hook := map[string]any{"type": "command", "command": site.HookCommand(i == 0), "timeout": host.Timeout.Seconds(), "async": false}
		hash := fmt.Sprintf("sha256:%x", sha256.Sum256(compact(map[string]any{"event_name": event, "hooks": []any{hook}})))
		// Codex resolves the links in $CODEX_HOME, but not in its default.
		for _, dir := range []string{site.Dir, realpath.Resolve(site.Dir)} {
			hashes[fmt.Sprintf("%s/hooks.json:%s:%d:0", dir, event, slices.IndexFunc(groups, list.IsOurs))] = hash
		}
	}
	return hashes
}

func snakeCase(name string) string {
	var words strings.Builder
	for i, letter := range name {
		if i > 0 && letter < 'a' {
			words.WriteByte('_')
		}
		words.WriteRune(letter)
	}
	return strings.ToLower(words.String())
}

// ourMark ends the lines by which Cikada knows its tables after Codex has edited the file.
const ourMark = " # cikada"

func tableOf(key string) string { return fmt.Sprintf("[hooks.state.%s]", compact(key)) }

func trust(config []byte, hashes map[string]any) ([]byte, error) {
	var settings any
	if err := toml.Unmarshal(config, &settings); err != nil {
		return nil, err
	}
	keys := host.Keys(hashes)
	if !slices.ContainsFunc(keys, func(key string) bool {
		state := host.At(settings, "hooks", "state", key)
		return host.At(state, "trusted_hash") != hashes[key] || host.At(state, "enabled") == false
	}) {
		return config, nil
	}
	if config = distrust(config, keys); len(config) > 0 && !bytes.HasSuffix(config, []byte("\n")) {
		config = append(config, '\n')
	}
	for _, key := range keys {
		config = fmt.Appendf(config, "\n%s\ntrusted_hash = %q%s\n", tableOf(key), hashes[key], ourMark)
	}
	if err := toml.Unmarshal(config, new(any)); err != nil {
		return nil, fmt.Errorf("hooks.state must be written as tables with headers: %w", err)
	}
	return config, nil
}

// distrust takes out Cikada's tables, and those of some keys, each with the empty line before it.
func distrust(config []byte, keys []string) []byte {
	lines, kept := slices.Collect(strings.Lines(string(config))), []string{}
	for at := 0; at < len(lines); at++ {
		header, end := strings.TrimSpace(lines[at]), at+1
		for end < len(lines) && (strings.HasPrefix(lines[end], "trusted_hash") || strings.HasPrefix(lines[end], "enabled")) {
			end++
		}
		isOurs := strings.Contains(strings.Join(lines[at:end], ""), ourMark) || slices.ContainsFunc(keys, func(key string) bool { return header == tableOf(key) })
		if !strings.HasPrefix(header, "[hooks.state.") || !isOurs {
			kept = append(kept, lines[at])
			continue
		}
		if at = end - 1; len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1]) == "" {
			kept = kept[:len(kept)-1]
		}
	}
	return []byte(strings.Join(kept, ""))
}

// readConfig returns nil for a file that cannot be read.
func readConfig(path string) (settings any) {
	_ = toml.Unmarshal(host.ReadFile(path), &settings)
	return settings
}

func dirsOf(site host.Site, projects []string) []string {
	dirs := []string{site.Dir}
	for _, project := range projects {
		dirs = append(dirs, filepath.Join(project, ".codex"))
	}
	return dirs
}

// configsIn lists a folder's config, and those of its profiles.
func configsIn(dir string) []string {
	paths := []string{filepath.Join(dir, "config.toml")}
	listed, _ := os.ReadDir(dir)
	for _, file := range listed {
		if strings.HasSuffix(file.Name(), ".config.toml") {
			paths = append(paths, filepath.Join(dir, file.Name()))
		}
	}
	return paths
}

func switchesHooksOff(settings any) bool {
	features, profiles := host.At(settings, "features"), host.At(settings, "profiles")
	return host.At(features, "hooks") == false || host.At(features, "codex_hooks") == false ||
		slices.ContainsFunc(host.Keys(profiles), func(name string) bool { return switchesHooksOff(host.At(profiles, name)) })
}

func obstacles(site host.Site, projects []string) (found []string) {
	for _, dir := range dirsOf(site, projects) {
		for _, path := range configsIn(dir) {
			if switchesHooksOff(readConfig(path)) {
				found = append(found, path+" switches all hooks off, so Codex runs unguarded; remove that from [features]")
			}
		}
	}
	return found
}

func cautions(site host.Site, projects []string) []string {
	found := host.BesideSandbox("Codex")
	for _, dir := range dirsOf(site, projects) {
		found = append(found, site.RivalHooks(filepath.Join(dir, "hooks.json"), "PreToolUse")...)
		for _, path := range configsIn(dir) {
			found = append(found, site.RivalHooksIn(path, readConfig(path), "PreToolUse")...)
		}
	}
	return found
}
