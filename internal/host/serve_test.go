package host_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"cikada/internal/guard"
	"cikada/internal/host"
	"cikada/internal/host/claudecode"
	"cikada/internal/host/codex"
	"cikada/internal/host/gemini"
)

func TestWhatCannotBeReadInTimeIsRefused(t *testing.T) {
	machine := host.Machine{Setting: guard.Setting{Home: t.TempDir()}}
	for _, adapter := range []host.Adapter{claudecode.Adapter(), codex.Adapter(), gemini.Adapter()} {
		endless, writer := io.Pipe()
		for _, test := range []struct {
			input    io.Reader
			deadline time.Duration
			reason   string
		}{
			{endless, time.Millisecond, "in time"},
			{strings.NewReader("{"), time.Hour, "cannot read this event"},
			{strings.NewReader(`{"tool_input": [1]}`), time.Hour, "tool_input must not be a JSON array"},
			{strings.NewReader("{}"), time.Hour, "which event"},
		} {
			var output strings.Builder
			err := machine.Serve(adapter, test.input, &output, test.deadline)
			if got := output.String(); err != nil || !strings.Contains(got, `"deny"`) || !strings.Contains(got, test.reason) {
				t.Errorf("%s: want a refusal with %q, got %q, %v", adapter.Name, test.reason, got, err)
			}
		}
		writer.Close()
	}
}
