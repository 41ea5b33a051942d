package secret

import "strings"

// Mask returns decoded settings without their secrets: those of the set, those that show by
// their look, and all text under a name that promises one. It changes settings.
func (s *Set) Mask(settings any) any { return s.mask(settings, false) }

func (s *Set) mask(value any, isSecret bool) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			_, isGroup := member.(map[string]any)
			holdsAny := listed(" env headers serviceaccount credentials ", strings.ToLower(name))
			value[name] = s.mask(member, isSecret || holdsAny || !isGroup && roleOf(name) != plain)
		}
	case []any:
		for i, element := range value {
			value[i] = s.mask(element, isSecret)
			// A program's arguments give a secret after its option.
			if option, _ := value[max(i-1, 0)].(string); i > 0 && strings.HasPrefix(option, "--") && roleOf(option[2:]) != plain {
				value[i] = s.mask(element, true)
			}
		}
	case string:
		if isSecret && value != "" {
			return markerPrefix + "secret]"
		}
		masked, _ := Redact(s.Redact(value))
		return masked
	}
	return value
}
