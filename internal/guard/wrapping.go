package guard

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/shell"
)

// ObstacleToWrapping returns a test that says why one of the host's command jobs stays outside `cikada run`, or nothing.
// It reads only the command line, since the agent can change a script. A job that is wrapped stays so unless the owner lists it.
func ObstacleToWrapping(setting Setting) (func(id string, args []string, isWrapped bool) string, error) {
	settings, err := config.Load(setting.Home)
	return func(id string, args []string, isWrapped bool) string {
		if slices.Contains(settings.Runs.Unwrapped, id) {
			return "you listed it as `unwrapped` under [runs] in config.toml"
		}
		if isWrapped {
			return ""
		}
		line := (&ticket{Args: asBytes(args)}).line()
		reading, _ := effect.Reader{Home: setting.UserHome}.Command(line) // what cannot be read is wrapped
		commands, _ := shell.Read(line, shell.Env{Home: setting.UserHome})
		has := func(kind cik.EffectKind) bool {
			return slices.ContainsFunc(reading.Effects, func(e cik.Effect) bool { return e.Kind == kind })
		}
		switch {
		case has(cik.Tamper):
			return "it runs Cikada itself, so only what it hands to `cikada run` is confined"
		case has(cik.Unconfined):
			return "it uses a program that cannot be confined, such as sudo or docker"
		case slices.ContainsFunc(commands, func(c shell.Command) bool { return strings.TrimSuffix(c.Name(), ".mjs") == "openclaw" }):
			return "it runs OpenClaw's own program, which needs files that the sandbox hides"
		}
		return ""
	}, err
}
