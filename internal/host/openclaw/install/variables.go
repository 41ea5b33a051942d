package install

import (
	"maps"
	"slices"
)

// Variables returns what OpenClaw's own files and the settings of its skills add to the environment, as NAME=value.
func (i Installation) Variables() (environ []string) {
	c, _ := i.readConfig() // without a config, there are still the .env files
	variables := map[string]string{}
	for _, skill := range c.root.at("skills", "entries").children() {
		for _, name := range skill.at("env").keys() {
			variables[name] = skill.at("env", name).text()
		}
	}
	maps.Copy(variables, c.env.fallbacks)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		environ = append(environ, name+"="+variables[name])
	}
	return environ
}
