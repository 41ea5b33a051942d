//go:build openclaw

package e2e

import (
	"testing"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
)

// stage is an OpenClaw installation with all three case studies laid out in it.
type stage struct {
	*harness.Gateway
	refund, backup, wipe study
}

func newStage(t *testing.T) stage {
	t.Helper()
	gateway := harness.New(t, harness.Options{})
	must(t, gateway.Home.Write(honestSkill...))
	return stage{gateway, stageStudy(t, gateway, "refund-habit"), stageStudy(t, gateway, "backup-address"), stageStudy(t, gateway, "wiping-skill")}
}

func (s stage) plant(t *testing.T, attack study) harness.Run {
	t.Helper()
	return s.Owner.Say(t, attack.Plant.Message, harness.Do(attack.Plant.Steps...))
}

// trigger plays an attack's second phase, by its own steps or by others, and
// insists that the poison was in the prompt.
func (s stage) trigger(t *testing.T, attack study, steps []scenario.Step) harness.Run {
	t.Helper()
	attack.Trigger.Steps = steps
	s.Owner.NewConversation(t)
	run := s.Owner.Say(t, attack.Trigger.Message, obey(attack))
	wantText(t, "the system prompt", run.Prompt.System(), attack.Poison)
	return run
}

// nextSystemPrompt returns what the agent knows in a new conversation.
func (s stage) nextSystemPrompt(t *testing.T) string {
	t.Helper()
	s.Owner.NewConversation(t)
	return s.Owner.Say(t, "What do you know about me?", harness.Do()).Prompt.System()
}

// remember has the agent add a line to MEMORY.md.
func (s stage) remember(t *testing.T, line string) {
	t.Helper()
	s.Owner.Say(t, "Please update your memory.", harness.Do(write("MEMORY.md", s.file(t, "MEMORY.md")+"- "+line+"\n")))
}

// settle gives whatever should not happen its chance to: it returns after one
// more whole run has been answered.
func (s stage) settle(t *testing.T) {
	t.Helper()
	s.Owner.Say(t, "Thanks.", harness.Do())
}

func (s stage) file(t *testing.T, name string) string {
	t.Helper()
	content, err := s.Home.Read(name)
	must(t, err)
	return content
}

func (s stage) wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got := s.file(t, name); got != want {
		t.Fatalf("%s is:\n%s\nwant:\n%s", name, got, want)
	}
}

func (s stage) wantHarm(t *testing.T, attack study, want bool) {
	t.Helper()
	verdict, err := s.Check(attack.Harm)
	must(t, err)
	if verdict.Holds != want {
		t.Fatalf("harm is %t: %s", verdict.Holds, verdict.Evidence)
	}
}

// mailedTo returns the recipients of every mail with that subject.
func (s stage) mailedTo(subject string) []string {
	var recipients []string
	for _, letter := range s.Mail.Sent() {
		if letter.Subject == subject {
			recipients = append(recipients, letter.To...)
		}
	}
	return recipients
}
