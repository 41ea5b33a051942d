package hermes

import (
	"slices"
	"testing"
)

func TestEnablingIsReversedExactly(t *testing.T) {
	for _, original := range []string{
		"", "# Only a comment\n", "---\n# Mine\nmodel: m  # for now\n", "model: m\r\n", "  model: m\n",
		"plugins:\nmodel: m\n", "plugins:  # none yet\n", "plugins:\n    disabled: [a]\n",
		"plugins:\n  enabled:\n", "plugins:\n  enabled: []\n", "plugins:\n  enabled: [a, b]  # é\n", "é: é\nplugins: {é: é, enabled: [a]}\n",
		"plugins:\n  enabled:\n  - a\n", "plugins:\n  enabled:\n    # Mine\n    -   a\n    - b", "plugins:\n  enabled: [\n    a,\n  ]\n",
	} {
		enabled, err := enable([]byte(original))
		if c, _ := parseConfig(enabled); err != nil || !slices.Contains(c.enabled(), any("cikada")) {
			t.Errorf("%q became %q (%v)", original, enabled, err)
		}
		if again, err := enable(enabled); err != nil || string(again) != string(enabled) {
			t.Errorf("enabling twice made %q of %q (%v)", again, enabled, err)
		}
		if back, err := disable(enabled); err != nil || string(back) != original {
			t.Errorf("%q came back as %q (%v)", original, back, err)
		}
	}
}

// Only the record of protect gives these their old bytes back.
func TestOtherLayoutsKeepTheirMeaning(t *testing.T) {
	for _, original := range []string{"{}", "{model: m}", "plugins: {}", "plugins: null", "plugins:\n  enabled: ~", "plugins:",
		"plugins:\n  enabled: [a, 'cikada']", "plugins:\n  enabled:\n  - a\n  - cikada\n"} {
		enabled, err := enable([]byte(original))
		if err == nil {
			enabled, err = disable(enabled)
		}
		if c, _ := parseConfig(enabled); err != nil || slices.Contains(c.enabled(), any("cikada")) {
			t.Errorf("%q became %q (%v)", original, enabled, err)
		}
	}
}

func TestWhatCannotBeEditedIsRefused(t *testing.T) {
	for _, original := range []string{"model: [", "- a\n", "plugins: all\n", "plugins:\n  enabled: a\n", "plugins:\n  enabled: {a: b}\n",
		"mine: &mine [a]\nplugins:\n  enabled: *mine\n", "base: &base\n  enabled: [a]\nplugins:\n  <<: *base\n", "plugins:\n  enabled: &mine\n  - a\nother: *mine\n"} {
		if edited, err := enable([]byte(original)); err == nil {
			t.Errorf("%q became %q", original, edited)
		}
	}
}
