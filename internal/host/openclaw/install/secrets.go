package install

import (
	"path/filepath"
	"slices"

	"cikada/internal/text"
)

var (
	// secretFileKey matches the settings that name a credential's file, such as channels.telegram.tokenFile.
	secretFileKey = text.Pattern(`(?i)(token|secret|password|key|serviceAccount)(File|Path)$`)
	// secretReference matches ${NAME} anywhere, and the shorthand $NAME.
	secretReference = text.Pattern(`\$\{?([A-Z_][A-Z0-9_]*)`)
)

// secretFiles returns the text files with credentials that exist now.
func (i Installation) secretFiles(c *config, agents []agent) []string {
	var files []string
	for _, file := range c.files {
		files = append(files, file.path)
	}
	files = slices.Concat(files, c.env.dotenvFiles,
		under(i.StateDir, ".env", "secrets.json", "gateway.token", "gateway.password", "identity/device.json", "identity/device-auth.json"),
		entriesWithPrefix(filepath.Join(i.StateDir, "credentials"), ""))
	if dir := c.env.path(c.env.get("OPENCLAW_OAUTH_DIR")); dir != "" {
		files = append(files, entriesWithPrefix(dir, "")...)
	}
	for _, a := range agents {
		files = append(files, under(a.dir, "auth-profiles.json", "auth.json", "models.json", "codex-home/auth.json")...)
	}
	for _, provider := range c.root.at("secrets", "providers").children() {
		if provider.at("source").text() == "file" {
			files = append(files, c.env.path(provider.at("path").text()))
		}
	}
	for _, section := range []string{"channels", "gateway"} {
		c.root.at(section).walk(func(key string, member setting) {
			if secretFileKey().MatchString(key) {
				files = append(files, c.env.path(member.text()))
			}
		})
	}
	return filter(distinct(files), isFile)
}

// secretVariables returns the variables that give control of the gateway, under whatever name the config gives them.
func secretVariables(c *config) []string {
	names := []string{"OPENCLAW_GATEWAY_TOKEN", "OPENCLAW_GATEWAY_PASSWORD", "OPENCLAW_MCP_TOKEN"}
	gateway := c.written.at("gateway")
	for _, secret := range []setting{
		gateway.at("auth", "token"), gateway.at("auth", "password"),
		gateway.at("remote", "token"), gateway.at("remote", "password"),
		c.written.at("hooks", "token"),
	} {
		if secret.at("source").text() == "env" {
			names = append(names, secret.at("id").text())
		}
		for _, match := range secretReference().FindAllStringSubmatch(secret.text(), -1) {
			// Anything else is a piece of a literal password.
			if match[0] == secret.text() || match[0][1] == '{' {
				names = append(names, match[1])
			}
		}
	}
	return distinct(names)
}
