package hermes

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/host"
	"cikada/internal/skill"
)

// externalSkills reads skills.external_dirs as Hermes does: with variables, and from its own folder.
func externalSkills(site host.Site, config any) []string {
	paths := host.Texts(host.At(config, "skills", "external_dirs"))
	for i, path := range paths {
		paths[i] = os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
	}
	return site.Places(site.Dir, paths)
}

// manageSkill reads a call of skill_manage as the change to files that it is.
func manageSkill(in host.Input, home string) host.Call {
	root, name, action := filepath.Join(home, "skills"), in.Text("name"), in.Text("action")
	if action == "create" {
		return in.Write(filepath.Join(root, strings.TrimSpace(in.Text("category")), name, skill.Manifest), "content")
	}
	found := slices.DeleteFunc(skill.Find(root), func(folder string) bool { return filepath.Base(folder) != name })
	if len(found) != 1 {
		return host.Call{Refusal: "Cikada cannot tell which folder in " + root + " is this skill's. Change its files with write_file or patch."}
	}
	path := found[0] + "/" + cmp.Or(in.Text("file_path"), skill.Manifest)
	switch action {
	case "edit":
		return in.Write(filepath.Join(found[0], skill.Manifest), "content")
	case "patch":
		return edit(in, path)
	case "write_file":
		return in.Write(path, "file_content")
	case "remove_file":
		return removal(path)
	case "delete":
		return removal(found[0])
	}
	return host.Call{Refusal: "Cikada knows no such action. Use create, edit, patch, delete, write_file or remove_file."}
}

// removal deletes a file, or those under a folder.
func removal(root string) host.Call {
	lines := []string{"*** Begin Patch"}
	_ = filepath.WalkDir(root, func(path string, file fs.DirEntry, _ error) error { // a missing file is named too
		if file == nil || !file.IsDir() {
			lines = append(lines, "*** Delete File: "+path)
		}
		return nil
	})
	return host.Call{Tool: "apply_patch", Params: map[string]any{"input": strings.Join(append(lines, "*** End Patch"), "\n")}}
}
