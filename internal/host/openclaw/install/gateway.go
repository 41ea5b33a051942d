package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Version is that of the OpenClaw on the PATH, or "".
func (i Installation) Version() string {
	var manifest struct{ Version string }
	if dir := packageDir(i.env); dir != "" {
		data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
		_ = json.Unmarshal(data, &manifest) // what cannot be read has no version
	}
	return manifest.Version
}

// Gateway returns the address of the gateway on this machine, and its token or password, if the config shows one.
func (i Installation) Gateway() (url, credential string) {
	c, _ := i.readConfig() // without a config, the defaults are tried
	auth := c.root.at("gateway", "auth")
	token := cmp.Or(auth.at("token").text(), c.env.get("OPENCLAW_GATEWAY_TOKEN"))
	password := cmp.Or(auth.at("password").text(), c.env.get("OPENCLAW_GATEWAY_PASSWORD"))
	if credential = cmp.Or(token, password); auth.at("mode").text() == "password" {
		credential = password
	}
	return fmt.Sprint("http://127.0.0.1:", controlPorts(c)[0]), credential
}
