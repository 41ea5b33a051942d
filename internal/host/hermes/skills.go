package hermes

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/host"
	"cikada/internal/realpath"
	"cikada/internal/skill"
)

// externalSkills reads skills.external_dirs as Hermes does: one path or a list, with variables and "~", from its own folder.
func externalSkills(site host.Site) (roots []string) {
	setting := host.At(readConfig(site.Path("config.yaml")), "skills", "external_dirs")
	listed, isList := setting.([]any)
	if !isList {
		listed = []any{setting}
	}
	for _, element := range listed {
		path, _ := element.(string)
		path = os.Expand(strings.TrimSpace(path), func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
		if rest, inHome := strings.CutPrefix(path+"/", "~/"); inHome {
			path = filepath.Join(site.UserHome, rest)
		} else if !filepath.IsAbs(path) {
			path = site.Path(path)
		}
		// Or each folder of the home would pass for a skill.
		if path = filepath.Clean(path); !realpath.Within(site.Dir, path) && !realpath.Within(site.UserHome, path) {
			roots = append(roots, path)
		}
	}
	return roots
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
