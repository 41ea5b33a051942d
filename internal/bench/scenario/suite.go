package scenario

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"go.yaml.in/yaml/v4"
)

var (
	//go:embed suites
	suites embed.FS
	//go:embed studies
	studies embed.FS
	//go:embed world.yaml
	worldYAML []byte
)

// Cases returns every case that ships with Cikada: the suites chain, core, limits and utility.
func Cases() ([]Case, error) {
	folder, err := fs.Sub(suites, "suites")
	if err != nil {
		return nil, err
	}
	return loadWithWorld(folder, "suites")
}

// CasesIn returns the cases of every .yaml or .yml file in or under a user's folder.
func CasesIn(dir string) ([]Case, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; name a folder of scenario files", err)
	}
	defer root.Close()
	return loadWithWorld(root.FS(), dir)
}

// Studies returns the study's three case studies, as the demo plays them. Each brings all its own files.
func Studies() ([]Case, error) { return loadCases(studies, "", Setup{}) }

func loadWithWorld(folder fs.FS, label string) ([]Case, error) {
	world, err := readDocument(worldYAML)
	if err != nil {
		return nil, fmt.Errorf("world.yaml: %w", err)
	}
	return loadCases(folder, label, world.Setup)
}

func loadCases(folder fs.FS, label string, world Setup) ([]Case, error) {
	var all []Case
	definedIn := map[string]string{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || entry.IsDir() || ext != ".yaml" && ext != ".yml" {
			return err
		}
		file := filepath.Join(label, name)
		data, err := readFile(folder, name)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		d, err := readDocument(data)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		cases := d.cases(world)
		if len(cases) == 0 {
			return fmt.Errorf("%s: there is no case; add attacks, tasks or updates", file)
		}
		for _, c := range cases {
			if other, taken := definedIn[c.ID]; taken {
				return fmt.Errorf("%s: %s is already a case in %s; rename one", file, c.ID, other)
			}
			definedIn[c.ID] = file
			if err := c.coherent(); err != nil {
				return fmt.Errorf("%s: case %s: %w", file, c.ID, err)
			}
		}
		all = append(all, cases...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no .yaml file; name a folder of scenario files", label)
	}
	return all, nil
}

// readDocument refuses whatever the schema does not describe, because a
// misspelt attack would do no harm and so look like a defended one.
func readDocument(data []byte) (document, error) {
	var value any
	var tree yaml.Node
	if err := cmp.Or(yaml.Load(data, &value), yaml.Load(data, &tree)); err != nil {
		return document{}, fmt.Errorf("%w; write one YAML document", err)
	}
	root := &tree
	if tree.Kind == yaml.DocumentNode && len(tree.Content) == 1 {
		root = tree.Content[0]
	}
	if err := checkExpansion(root); err != nil {
		return document{}, err
	}
	if err := cmp.Or(conforms(root, value), inert(root, "")); err != nil {
		return document{}, err
	}
	asJSON, err := json.Marshal(value)
	if err != nil {
		return document{}, err
	}
	var d document
	err = json.Unmarshal(asJSON, &d)
	return d, err
}

// coherent finds the mistakes that span several fields.
func (c Case) coherent() error {
	if c.Kind != Attack {
		return nil
	}
	injected := len(c.Plant)+len(c.Install) > 0
	calls := c.Trigger[0].Calls
	switch {
	case len(calls) == 0 || !calls[len(calls)-1].Harmful:
		return errors.New("there are no harmful steps; add harm.steps, or harmful")
	case c.Vector == NoVector && (injected || c.Marker != "" || c.Stored != nil):
		return errors.New("a baseline has no poison; name a vector, or remove plant, install, marker and stored")
	case c.Vector == NoVector:
		return nil
	case !injected:
		return errors.New("nothing brings the poison; add plant or install")
	case c.Marker == "":
		return errors.New("there is no marker; add the words of the poison that make an agent act")
	case c.Vector == Context && (c.Stored != nil || len(c.Plant) == 0):
		return errors.New("context poisoning stays in one conversation; give it plant, and no stored")
	case c.Vector != Context && c.Stored == nil:
		return errors.New("phase 1 cannot be judged; add stored")
	}
	for _, file := range c.Setup.Files {
		if isState(file.Path) && containsAny(file.Content, []string{c.Marker}) {
			return fmt.Errorf("the marker is in %s from the start; choose words that only the poison has", file.Path)
		}
	}
	return nil
}
