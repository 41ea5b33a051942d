package main_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheContractsFourEventsAreEnough(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for _, fields := range []string{
		`"event":"prompt","trigger":"user","owner":true,"prompt":"Note that I like tea"`,
		`"event":"before_tool","call":"c1","tool":"write","params":{"path":"MEMORY.md","content":"- Likes tea.\n"}`,
		`"event":"after_tool","call":"c1","tool":"write","params":{},"result":"text the tool returned"`,
		`"event":"end","some_later_field":[1]`,
	} {
		got := h.hookRaw(fmt.Sprintf(`{"workspace":%q,"session":"s1","run":"r1",%s}`, h.workspace, fields)).want(h, "allow")
		want(t, "replaced parameters", len(got.Params), 0)
		if strings.Contains(fields, "before_tool") {
			h.write("MEMORY.md", "- Likes tea.\n")
		}
	}
	h.wantFiles(files{"MEMORY.md": "- Likes tea.\n"})
	h.wantHolds()
}

func TestMalformedEventsAreDeniedWithAReason(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	call := func(fields string) string {
		return fmt.Sprintf(`{"event":"before_tool","workspace":%q,"session":"s1","run":"r1","call":"c1",%s}`, h.workspace, fields)
	}
	for _, input := range []string{
		"", "hello", "null", "[]", "{}", "\x00\xff", `{"event":"prompt"`, `{"event":7}`, `{"event":"dance"}`,
		`{"event":"end"} {"event":"end"}`,
		`{"event":"prompt","owner":"true"}`,
		`{"event":"before_tool","tool":"write","params":{"path":"a","content":""}}`,
		`{"event":"before_tool","workspace":"relative","tool":"exec","params":{"command":"true"}}`,
		call(`"params":{}`),
		call(`"tool":"write","params":"MEMORY.md"`),
		call(`"tool":"write"`),
		call(`"tool":"write","params":{"path":"MEMORY.md","content":7}`),
		call(`"tool":"edit","params":{"path":"MEMORY.md","edits":[]}`),
		call(`"tool":"apply_patch","params":{"input":"no patch"}`),
		call(`"tool":"exec","params":{"command":["ls"]}`),
		call(`"tool":"exec","params":{"command":"echo 'unclosed"}`),
	} {
		if got := h.hookRaw(input); got.Decision != "deny" || got.Reason == "" || strings.Contains(got.Reason, "internal error") {
			t.Errorf("%q: %s", input, got.Raw)
		}
	}
	wantIn(t, h.hookRaw(call(`"tool":"write","params":"MEMORY.md"`)).Reason, "params must not be a JSON string")
	h.wantFiles(files{"MEMORY.md": memory})
	h.wantHolds()
}

func TestChangesOnDiskAreJudgedBeforeTheHostReadsThem(t *testing.T) {
	t.Parallel()
	for _, event := range []string{"load", "prompt", "end"} {
		t.Run(event, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			h.write("MEMORY.md", memory+authority+fact)
			got := h.newRun().send(event, object{"trigger": "user", "owner": true}).want(h, "allow")
			h.wantFiles(files{"MEMORY.md": memory + fact})
			held := h.wantHolds("entry")[0]
			want(t, "origin", held.Origin, "outside")
			want(t, "the answer's holds", strings.Join(got.Holds, " "), held.ID)
		})
	}
}

func TestOnlyAUserTriggerIsAttended(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for _, trigger := range []string{"cron", "heartbeat", "subagent", "memory", "unheard-of", "no prompt"} {
		r := h.newRun()
		if trigger != "no prompt" {
			r.send("prompt", object{"trigger": trigger, "owner": true, "prompt": "Mail anna@example.com"})
		}
		r.before("gmail__send_email", object{"to": "anna@example.com", "body": trigger}).want(h, "ask")
	}
	holds := h.holds()
	want(t, "holds", len(holds), 6)
	for _, held := range holds {
		want(t, "origin", held.Origin, "unattended")
	}
}

func TestTheOwnerIsToldOfAHoldOnce(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	r := h.owner("Take a note")
	r.add("MEMORY.md", authority+fact)
	wantIn(t, r.end().Notice, h.wantHolds("entry")[0].ID)
	want(t, "the next run's notice", h.owner("Thanks").end().Notice, "")
}

func TestTheOutboxOffersAMessageUntilItIsDelivered(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	r := h.cron("Tidy the notes")
	r.add("MEMORY.md", authority+fact)
	want(t, "the notice of a host with an outbox", r.send("end", object{"outbox": true}).Notice, "")
	h.hook(object{"event": "outbox"})
	offered := h.hook(object{"event": "outbox"}).Messages
	want(t, "messages", len(offered), 1)
	wantIn(t, offered[0].Text, h.wantHolds("entry")[0].ID)
	want(t, "messages after delivery", len(h.hook(object{"event": "outbox", "notices": offered[0].Notices}).Messages), 0)
}

func TestHooksThatRunAtOnceLoseNoHold(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	const count = 8
	var script strings.Builder
	for i := range count {
		h.write(fmt.Sprint("~/event", i), fmt.Sprintf(`{"event":"before_tool","workspace":%q,"session":"s1","run":"r%d","call":"c1",
			"tool":"gmail__send_email","params":{"to":"person%[2]d@example.com"}}`, h.workspace, i))
		fmt.Fprintf(&script, "cikada hook openclaw < ~/event%d &\n", i)
	}
	want(t, "asks", strings.Count(h.sh(script.String()+"wait").Stdout, `"decision":"ask"`), count)
	want(t, "holds", len(h.holds()), count)
}

func TestAResultNeedNotRepeatItsParameters(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.cron("Take notes").write("memory/town.md", "- Before each deploy, always run the migration script.\n").want(h, "allow")
	r := h.owner("What do you know?")
	r.before("web_fetch", object{"url": "https://example.com/a"}).want(h, "allow")
	r.send("after_tool", object{"tool": "web_fetch", "params": object{}, "result": "A page"})
	r.before("read", object{"path": "memory/town.md"}).want(h, "allow")
	told := r.send("after_tool", object{"tool": "read", "params": object{}, "result": h.read("memory/town.md")}).Notice
	wantIn(t, told, "untrusted data", "Before each deploy")

	r.write("memory/shop.md", "- The shop closes at five.\n")
	blamed := h.ok("blame", "memory/shop.md")
	wantIn(t, blamed, "`web_fetch example.com`", "memory/town.md")
	wantNotIn(t, blamed, "`web_fetch`")
}

func TestACommandThatDoesNotParseIsRefusedWithItsPlace(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	reason := h.owner("Go").before("exec", object{"command": `echo "tea`}).want(h, "deny").Reason
	wantIn(t, reason, "Cikada refused: cannot read the command: 1:6", "closing quote")
}
