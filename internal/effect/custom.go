package effect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"cikada/internal/durable"
)

// Custom holds the programs and services that the owner describes. Each replaces the built-in file of its name.
type Custom struct {
	programs map[string]*program
	services []*service
}

// LoadCustom reads commands/*.toml and services/*.toml in Cikada's home.
// One bad file fails it, since going on without the file would drop the owner's rules.
func LoadCustom(home string) (Custom, error) {
	custom := Custom{programs: map[string]*program{}}
	err := eachDataFile(filepath.Join(home, "commands"), func(name string, content []byte) error {
		p := &program{}
		custom.programs[name] = p
		if err := decodeCustom(content, p); err != nil {
			return err
		}
		return p.check(content)
	})
	if err != nil {
		return Custom{}, err
	}
	err = eachDataFile(filepath.Join(home, "services"), func(name string, content []byte) error {
		s := &service{name: name}
		custom.services = append(custom.services, s)
		if err := decodeCustom(content, s); err != nil {
			return err
		}
		s.Credentials = cmp.Or(s.Credentials, name)
		return checkService(s, content)
	})
	if err != nil {
		return Custom{}, err
	}
	return custom, nil
}

// services returns the owner's services, and then the built-in ones that they do not replace.
func (r Reader) services() []*service {
	own := r.Custom.services
	if len(own) == 0 {
		return services()
	}
	return slices.Concat(own, slices.DeleteFunc(slices.Clone(services()), func(builtIn *service) bool {
		return slices.ContainsFunc(own, func(s *service) bool { return s.name == builtIn.name })
	}))
}

// eachDataFile puts the file's path before read's error, which starts with a line number.
func eachDataFile(folder string, read func(name string, content []byte) error) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name, isData := strings.CutSuffix(entry.Name(), ".toml")
		if !isData || strings.HasPrefix(name, ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		content, err := durable.ReadSettings(path)
		if err != nil {
			return err
		}
		if err := read(strings.ToLower(name), content); err != nil {
			return fmt.Errorf("%s, %w; correct the file or remove it", path, err)
		}
	}
	return nil
}

func decodeCustom(content []byte, into any) error {
	err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	return err
}
