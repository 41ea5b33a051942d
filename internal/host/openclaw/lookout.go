package openclaw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/text"
)

// Unguarded words a gateway without the plugin as a problem.
const Unguarded = "OpenClaw's gateway is running WITHOUT the plugin, so nothing is guarded; run `cikada doctor`"

const (
	lookPatience = 5 * time.Second
	// sendPatience is for OpenClaw's command line, which is slow to start.
	sendPatience = 3 * time.Minute
)

// RunsUnguarded reports whether the gateway is up and answers that it has no plugin.
func RunsUnguarded(ctx context.Context, setting guard.Setting, found install.Installation) bool {
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	_, err := gateway{setting, found}.plugin(ctx)
	return errors.Is(err, errAbsent)
}

// Lookout tells the owner if a protected gateway runs without the plugin. FromGateway is the word of a hook
// in that gateway, which counts where it cannot be asked, as on a port that its config does not name.
func Lookout(ctx context.Context, g *guard.Guard, found install.Installation, fromGateway bool) (unguarded bool, err error) {
	if !found.IsProtected() {
		return false, nil
	}
	look, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_, err = gateway{g.Setting, found}.plugin(look)
	if unguarded = errors.Is(err, errAbsent) || fromGateway && err != nil && !errors.Is(err, errStarting); !unguarded {
		return false, nil
	}
	notice := "OpenClaw was found running WITHOUT the plugin on " + time.Now().Format("2 Jan at 15:04") +
		". Nothing is guarded until the plugin is back. Run `cikada doctor` on that machine."
	return true, g.ReportLapse(notice, func() error { return tellOwner(ctx, found, "Cikada: "+notice) })
}

// tellOwner uses OpenClaw's command line, which needs no plugin of ours.
func tellOwner(ctx context.Context, found install.Installation, message string) (failures error) {
	program := found.Host.Program
	if len(program) == 0 {
		return errors.New("cannot tell you in chat, since openclaw is not on the PATH")
	}
	ctx, cancel := context.WithTimeout(ctx, sendPatience)
	defer cancel()
	for _, owner := range found.Owners {
		channel, target, named := strings.Cut(owner, ":")
		if !named || target == "*" {
			continue
		}
		args := slices.Concat(program[1:], []string{"message", "send", "--channel=" + channel, "--target=" + target, "--message=" + message})
		send := exec.CommandContext(ctx, program[0], args...)
		send.WaitDelay = time.Second
		output, err := send.CombinedOutput()
		if err == nil {
			return nil
		}
		failures = errors.Join(failures, fmt.Errorf("cannot tell you on %s (%w): %s", text.Plain(channel), err, text.Plain(text.Short(string(bytes.TrimSpace(output)), 300))))
	}
	return failures
}
