package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// record is what protect did to the config, kept for unprotect. It lies outside the plugin's folder, which may be lost.
type record struct {
	// Changes are in the order in which they were made.
	Changes []change `json:"changes"`
	// Versions describe the files that the first protect edited.
	Versions []version `json:"versions,omitempty"`
	// isRepair is set when protect adds to an earlier record, and so finds no original to return to.
	isRepair bool
}

// version holds the digests of a config file before and after protect.
type version struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func (i Installation) recordPath() string {
	return filepath.Join(i.StateDir, "cikada-protect.json")
}

// backupPath depends on the content, so that one content is saved once. OpenClaw rotates only "openclaw.json.*".
func (i Installation) backupPath(path, digest string) string {
	return filepath.Join(i.StateDir, fmt.Sprintf("before-cikada-%.12s-%s", digest, filepath.Base(path)))
}

func digest(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// readRecord falls back on what protect does to an ordinary config if the record is lost or damaged.
func (i Installation) readRecord(c *config) record {
	var stored record
	data, _ := os.ReadFile(i.recordPath())
	lacksPath := func(ch change) bool { return len(ch.Path) == 0 }
	if json.Unmarshal(data, &stored) == nil && len(stored.Changes) > 0 && !slices.ContainsFunc(stored.Changes, lacksPath) {
		return stored
	}
	if !i.loadChange().isListed(c) {
		return record{}
	}
	var policy []change
	if hasOurPolicy(c) {
		policy = []change{{Action: create, Path: policyKey[:1]}, {Action: addEntry, Path: policyKey}}
	}
	return record{Changes: append(policy, []change{
		{Action: create, Path: loadPathsKey[:1]},
		{Action: create, Path: loadPathsKey[:2]},
		{Action: create, Path: loadPathsKey},
		i.loadChange(),
		{Action: create, Path: entryKey[:2]},
		{Action: addEntry, Path: entryKey},
		{Action: list, Path: allowKey, Element: pluginID},
	}...)}
}

// undo reverses the recorded changes in c, and describes the edits that this took.
func (r record) undo(c *config) ([]string, error) {
	var edits []string
	for _, ch := range slices.Backward(r.Changes) {
		before, file := c.snapshot(), c.home(ch.Path).file
		if err := ch.undo(c); err != nil {
			return nil, err
		}
		if c.snapshot() != before {
			edits = append(edits, ch.reverse().describeIn(file))
		}
	}
	return edits, nil
}
