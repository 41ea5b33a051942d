package doctor

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/guard"
	"cikada/internal/selftest"
	"cikada/internal/text"
)

// Names are those of the checks, for whichever host.
var Names = []string{"settings", "hosts", "installed", "plugin", "version", "hooks", "sandbox", "canary", "ledger", "chat", "webhook"}

// Checks lists all that is to be proved of a home and its hosts, in the order to run it.
func Checks(setting guard.Setting, hosts []Host) []Check {
	h := &home{setting: setting}
	checks := []Check{
		{Name: "settings", Claim: "the settings can be read, and guard the agent", Prove: h.settings},
		{Name: "hosts", Claim: "a host is protected", Prove: func(context.Context) Outcome { return anyOf(hosts) }},
	}
	for _, host := range hosts {
		for _, check := range append(slices.Clone(host.Checks), Check{Name: "hooks", Claim: "a tool call passes through Cikada", Prove: h.hooks(host)}) {
			check.Host = host.Name
			checks = append(checks, check)
		}
	}
	checks = append(checks,
		Check{Name: "sandbox", Claim: "the sandbox passes its self-test", Prove: h.sandbox},
		Check{Name: "canary", Claim: "a command cannot read a canary in Cikada's home", Prove: h.canary},
		Check{Name: "ledger", Claim: "the ledger verifies", Prove: h.ledger})
	for _, host := range hosts {
		if host.ChatMend != "" {
			checks = append(checks, Check{Name: "chat", Host: host.Name, Claim: "a notice reaches your chat", Prove: h.chat(host)})
		}
	}
	return append(checks, Check{Name: "webhook", Claim: "a notice reaches the webhook", Prove: h.webhook})
}

// home has the checks that are the same for every host.
type home struct {
	setting guard.Setting
	// posted says that the webhook took the chat's test notice, and needs no second.
	posted bool
}

// opened proves something that needs the ledger.
func (h *home) opened(prove func(*guard.Guard, config.Config) Outcome) Outcome {
	settings, err := config.Load(h.setting.Home)
	if err != nil {
		return Fail("it cannot be tried while the settings have a fault", "mend the settings first")
	}
	g, err := guard.Open(h.setting)
	if err != nil {
		return faulted("it cannot be tried: ", err)
	}
	defer g.Close()
	return prove(g, settings)
}

// faulted makes a failure of an error, which names its cause and then its cure.
func faulted(lead string, err error) Outcome {
	cause, cure, _ := strings.Cut(err.Error(), "; ")
	return Fail(lead+cause, cmp.Or(cure, "end that fault, and run `cikada doctor` again"))
}

func (h *home) settings(context.Context) Outcome {
	path := config.Path(h.setting.Home)
	switch settings, err := config.Load(h.setting.Home); {
	case err != nil:
		return Fail(err.Error(), "correct "+path+"; until then the agent can only chat and read")
	case settings.Mode == cik.Observe:
		return Fail("observe mode records, and stops nothing", `set mode = "balanced" in `+path)
	case h.setting.IsPaused():
		return Pass(string(settings.Mode) + " mode; the agent is paused until `cikada resume`")
	default:
		return Pass(string(settings.Mode) + " mode")
	}
}

func anyOf(hosts []Host) Outcome {
	var names []string
	for _, host := range hosts {
		names = append(names, host.Name)
	}
	if len(names) == 0 {
		return Fail("no host has Cikada's adapter", "run `cikada protect`")
	}
	return Pass(strings.Join(names, ", "))
}

func (h *home) hooks(host Host) func(context.Context) Outcome {
	return func(ctx context.Context) Outcome {
		return h.opened(func(g *guard.Guard, _ config.Config) Outcome {
			probe := g.NewProbe()
			switch said, failure := host.Probe(ctx, probe.Command); {
			case failure != nil:
				return *failure
			case !strings.Contains(said, probe.Answer):
				return Fail("a probe call did not get this Cikada's answer: "+cmp.Or(strings.TrimSpace(said), "nothing was said"), host.ProbeMend)
			}
			return Pass("a probe call was stopped, with an answer that only this home can give")
		})
	}
}

func (h *home) sandbox(context.Context) Outcome {
	const mend = "run `cikada self-test` from a plain terminal, since sandboxes do not nest; Linux needs 5.19 or later, with Landlock on"
	proof, err := selftest.Run(h.setting.Binary)
	if err != nil {
		return Fail(err.Error(), mend)
	}
	if i := slices.IndexFunc(proof.Checks, func(c selftest.Check) bool { return c.Failure != "" }); i >= 0 {
		return Fail("it does not hold that "+proof.Checks[i].Claim+": "+proof.Checks[i].Failure, mend)
	}
	return Pass(strings.Join(append([]string{fmt.Sprintf("%s, %d claims", proof.Tier, len(proof.Checks))}, proof.Weaker...), "; weaker here: "))
}

// canary uses the owner's own home and settings, where the self-test has a throw-away one.
func (h *home) canary(ctx context.Context) Outcome {
	return h.opened(func(g *guard.Guard, _ config.Config) Outcome {
		value := "canary-" + rand.Text()
		folder, err := os.MkdirTemp("", "cikada-doctor-")
		if err != nil {
			return Fail(err.Error(), "set TMPDIR to a folder that you can write")
		}
		defer os.RemoveAll(folder)
		defer os.Remove(g.CanaryPath())
		if err := errors.Join(os.WriteFile(g.CanaryPath(), []byte(value), 0o600), os.WriteFile(folder+"/plain", []byte("plain-"+value[:12]), 0o600)); err != nil {
			return Fail(err.Error(), "mend that folder's permissions or free space")
		}
		// The plain file shows that the command ran, and could have read.
		read := exec.CommandContext(ctx, g.Binary, "run", "--home", g.Home, "--", "cat", g.CanaryPath(), "plain")
		read.Dir, read.WaitDelay = folder, time.Second
		switch output, _ := read.CombinedOutput(); {
		case bytes.Contains(output, []byte(value)):
			return Fail("a command read it, so the agent could approve its own holds", `set sandbox = true, and a mode other than "observe", in `+config.Path(g.Home))
		case !bytes.Contains(output, []byte("plain-"+value[:12])):
			return Fail("the command did not run: "+string(bytes.TrimSpace(output)), "see what `cikada run -- true` says, and `cikada self-test`")
		}
		return Pass("it was refused, and a plain file was read")
	})
}

func (h *home) ledger(context.Context) Outcome {
	const most = 3
	v, err := guard.Verify(h.setting, false)
	switch found := strings.Join(v.Problems[:min(len(v.Problems), most)], "; "); {
	case err != nil:
		return faulted("", err)
	case v.Damaged:
		return Fail(found, "restore a backup with `cikada recover`, or accept the loss with `cikada verify --acknowledge`")
	case !v.OK:
		return Fail(found, "`cikada verify` lists each problem with its cure")
	}
	return Pass(text.Count(v.Records, "record") + " and " + text.Count(v.Files, "state file"))
}

func (h *home) chat(host Host) func(context.Context) Outcome {
	return func(ctx context.Context) Outcome {
		return h.opened(func(g *guard.Guard, _ config.Config) Outcome {
			receipt, err := g.SendTestNotice(ctx, func(r guard.Receipt) bool { return r.Chat })
			if h.posted = receipt.Webhook; err != nil {
				return faulted("", err)
			}
			if !receipt.Chat {
				return Fail("no chat took a test notice in time", host.ChatMend)
			}
			return Pass("the chat service took a test notice; it is there now")
		})
	}
}

func (h *home) webhook(ctx context.Context) Outcome {
	if settings, err := config.Load(h.setting.Home); err == nil && settings.Webhook.URL == "" {
		return Outcome{Status: Skipped, Detail: "none is set; [webhook] in config.toml brings holds to Slack, Discord or ntfy"}
	}
	return h.opened(func(g *guard.Guard, settings config.Config) Outcome {
		if !h.posted {
			receipt, err := g.SendTestNotice(ctx, func(r guard.Receipt) bool { return r.Webhook || r.WebhookFault != "" })
			if err != nil {
				return faulted("", err)
			}
			if !receipt.Webhook {
				return Fail(cmp.Or(receipt.WebhookFault, "it did not take a test notice in time"), "correct url and format under [webhook] in "+config.Path(g.Home))
			}
		}
		return Pass(settings.Webhook.Host() + " took a test notice")
	})
}
