package guard

import (
	"errors"

	"cikada/internal/text"
)

// keyFileForTool masks all of a file's secrets, since a tool only shows them to the model.
// A coding agent edits only what it has read under its own name, and so gets the shell's settings as they are.
func (t *turn) keyFileForTool(path string) *keyFile {
	file := t.readKeyFile(path)
	if file == nil || file.isStartUp && t.event.Agent != nil {
		return nil
	}
	return t.maskedFully(*file)
}

// keepsKeys refuses a file tool's write that would lose a key, or uncover one.
func (t *turn) keepsKeys(write *fileWrite) error {
	old := t.keyFileForTool(write.path)
	if old == nil {
		return nil
	}
	changed, err := write.Apply([]byte(old.real))
	switch name := text.Quote(t.homely(write.path)); {
	case err != nil, changed == nil, t.exposes(t.readKeyFile(write.path), write.path, string(changed)):
		return errors.New(name + " holds keys, which this change might uncover; change the other lines alone, or use a command")
	case old.fill(string(changed)) != string(changed):
		return errors.New(name + " holds keys, and this would store their placeholders; change the other lines alone, or use a command")
	}
	return nil
}
