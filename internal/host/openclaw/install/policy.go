package install

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
)

// PolicyCommand is Cikada's command that answers OpenClaw's install policy.
const PolicyCommand = "vet-install"

var policyKey = []string{"security", "installPolicy"}

// policyFor has the types that decoding gives, so that it compares with the config and the record.
func policyFor(binary string) map[string]any {
	return map[string]any{"enabled": true, "targets": []any{"skill", "plugin"},
		"exec": map[string]any{"source": "exec", "command": binary, "args": []any{PolicyCommand}, "timeoutMs": 60_000.0}}
}

func hasOurPolicy(c *config) bool {
	return slices.Equal(c.root.at(policyKey...).at("exec", "args").texts(), []string{PolicyCommand})
}

// policyChanges has skills and plugins audited before they are installed, or says why they will not be.
func policyChanges(c *config, settings Settings) (needed []change, warnings []string) {
	current, wanted := c.root.at(policyKey...), policyFor(settings.Binary)
	switch loose := writableByOthers(settings.Binary); {
	case !settings.VetsInstalls || reflect.DeepEqual(current.value, wanted):
	case current.value != nil && !hasOurPolicy(c):
		warnings = []string{"security.installPolicy is your own, so Cikada does not audit skills and plugins before they are installed. Have your policy run `cikada " + PolicyCommand + "`, or remove it and run protect again."}
	case loose != "":
		warnings = []string{"Skills and plugins are not audited before they are installed, since OpenClaw runs no policy that others could replace. Run `chmod go-w " + loose + "`, and protect again."}
	default:
		needed = []change{{Action: replace, Path: policyKey, Before: current.value, After: wanted, why: "security.installPolicy does not have Cikada audit skills and plugins"}}
	}
	return needed, warnings
}

// writableByOthers returns the file or folder above it for which OpenClaw would refuse a policy, and with it every install.
func writableByOthers(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.Mode()&0o022 != 0 && info.Mode()&os.ModeSticky == 0 {
			return path
		}
	}
	return ""
}
