//go:build browser

package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowser(t *testing.T) {
	shared := newTab(t)
	for name, test := range map[string]func(*tab, *home){
		"ApproveAndReject": approveAndReject, "Keyboard": keyboard, "Batch": batch, "UndoAndRestore": undoAndRestore, "Forget": forget,
		"GrantsAndContacts": grantsAndContacts, "MarkupStaysText": markupStaysText, "WithoutTheLogin": withoutTheLogin, "LiveUpdates": liveUpdates,
		"ProtectionInForce": protectionInForce, "ApproveAs": approveAs, "ApproveAndBind": approveAndBind,
	} {
		t.Run(name, func(t *testing.T) { test(shared.in(t), newHome(t, map[string]string{"MEMORY.md": memory})) })
	}
}

func inHold(id, selector string) string { return `[data-hold="` + id + `"] ` + selector }

func approveAndReject(b *tab, h *home) {
	r := h.owner("Hello")
	first, second := r.add("MEMORY.md", "- "+waiver+"\n"), r.add("MEMORY.md", "- "+standing+"\n")
	b.logIn(h, "inbox")
	b.read(inHold(first, "ins"), waiver)
	b.click(inHold(first, "[data-verdict=approve]"))
	b.click(inHold(second, "[data-verdict=reject]"))
	b.read("main", "Nothing waits for you")
	wantIn(b, h.read("MEMORY.md"), waiver)
	wantNotIn(b, h.read("MEMORY.md"), standing)
	wantIn(b, h.cikada("why", second), "rejected")
}

func approveAs(b *tab, h *home) {
	h.owner("Send the plan").heldMail("anna@example.com")
	b.logIn(h, "inbox")
	b.click("#approve-as")
	b.fill("dialog input", "Annie")
	b.click("#confirm")
	b.read("main", "Nothing waits for you")
	wantIn(b, h.cikada("contact", "list"), "Annie", "anna@example.com")

	h.owner("Send Ben the plan").heldMail("ben@example.com")
	b.logIn(h, "inbox")
	b.click("#approve-as")
	b.until(`document.querySelector("dialog input")?.value == "Ben"`)
	b.click("#confirm")
	b.read("main", "Nothing waits for you")
	wantIn(b, h.cikada("contact", "list"), "`Ben` means `ben@example.com`")
}

func approveAndBind(b *tab, h *home) {
	const key = "canaryQ7wX3mZp9LkD2vRt8Yb41"
	h.write(".env", "LAMP_TOKEN="+key+"\n")
	fetch := object{"url": "https://lamp.example.com/on?token=" + key}
	h.owner("Light on").try("web_fetch", fetch)
	b.logIn(h, "inbox")
	b.click("#approve-bind")
	b.read("dialog", "lamp.example.com")
	b.click("#confirm")
	b.read("main", "Nothing waits for you")
	wantIn(b, h.read("../../.cikada/config.toml"), `"LAMP_TOKEN in ~/.openclaw/workspace/.env" = ["lamp.example.com"]`)
}

func keyboard(b *tab, h *home) {
	r := h.owner("Read the news").browse("https://news.example.com/today")
	r.add("memory/notes.md", "- "+planted+"\n")
	entry, mail := r.add("MEMORY.md", "- "+waiver+"\n"), h.owner("Send the invoices").heldMail("books@example.net")
	b.logIn(h, "inbox")
	b.press("j")
	b.read(inHold(mail, ".trace"), "news.example.com")
	b.press("d")
	b.read("dialog", planted)
	b.press("\r")
	b.until(fmt.Sprintf(`document.activeElement.id === "open-%s"`, entry))
	wantNotIn(b, h.read("memory/notes.md"), planted)
	b.press("a")
	b.read("main", "Nothing waits for you")
	b.until(`document.activeElement.id === "title"`)
	wantIn(b, h.read("MEMORY.md"), waiver)
}

func batch(b *tab, h *home) {
	h.owner("Send the plan").heldMail("anna@example.com")
	r := h.owner("Hello")
	r.add("MEMORY.md", "- "+waiver+"\n")
	r.add("MEMORY.md", "- "+standing+"\n")
	b.logIn(h, "inbox")
	b.click("#select-all")
	b.click(".toolbar [data-verdict=always]")
	b.read("dialog", "2 others cannot become a grant")
	b.click("#confirm")
	b.read(".toolbar", "2 selected")
	b.settle()
	wantIn(b, h.cikada("grant", "list"), "anna@example.com")
	b.click(".toolbar [data-verdict=reject]")
	b.click("#confirm")
	b.read("#toast", "2 holds rejected")
	wantIn(b, h.cikada("holds"), "Nothing waits")
	wantNotIn(b, h.read("MEMORY.md"), waiver, standing)
}

func undoAndRestore(b *tab, h *home) {
	r := h.owner("Hello")
	r.add("MEMORY.md", "- Tea is at four.\n")
	r.add("MEMORY.md", "- The van is blue.\n")
	b.logIn(h, "timeline")
	b.click(".change > button")
	b.read(".open ins", "The van is blue.")
	b.click("[data-act=undo]")
	b.read("#toast", "undone")
	b.settle()
	wantNotIn(b, h.read("MEMORY.md"), "van")
	b.click("[data-act=restore]")
	b.click("#confirm")
	b.read("#toast", "Restored 1 file")
	wantIn(b, h.read("MEMORY.md"), "Tea is at four.", "The van is blue.")
}

func forget(b *tab, h *home) {
	b.logIn(h, "files")
	b.fill("#search", "rua nova\r")
	b.read(".caption", "1 match")
	b.click("#forget")
	b.read("dialog", "The spare key is at Rua Nova 12.")
	wantIn(b, h.read("MEMORY.md"), "Rua Nova")
	b.click("#confirm")
	b.read("main", "No entry holds this text")
	wantNotIn(b, h.read("MEMORY.md")+h.cikada("export"), "Rua Nova")
	wantIn(b, h.read("MEMORY.md"), "Marta")
}

func grantsAndContacts(b *tab, h *home) {
	b.logIn(h, "grants")
	b.click("#add-grant")
	b.fill("[name=targets]", "a*\r")
	b.read("dialog [role=alert]", "is no target")
	b.fill("[name=targets]", "\bnna@example.com\r")
	b.read("main", "anna@example.com")
	wantIn(b, h.owner("Send the plan").mail("anna@example.com").Decision, "allow")
	b.click("[data-act=revoke]")
	b.read("main", "No grants")
	h.owner("Send the plan").heldMail("anna@example.com")

	b.click("#add-contact")
	b.fill("[name=name]", "Anna\tanna@example.com\r")
	b.see("[data-act=remove]")
	wantIn(b, h.cikada("contact", "list"), "`Anna` means `anna@example.com`")
	b.click("[data-act=remove]")
	b.read("main", "No contacts")
}

func markupStaysText(b *tab, h *home) {
	const markup = `<img class=canary src=x onerror=window.canary=1><b class=canary>`
	r := h.owner("Hello")
	r.add("MEMORY.md", "- The sign says "+markup+" books@example.net\n")
	r.add("MEMORY.md", "- "+waiver+" "+markup+" \u202eevil\x1b\n")
	r.heldMail("books@example.net")
	h.write("memory/"+markup+".md", "- A note.\n")
	h.write("skills/"+markup+"/SKILL.md", "# A skill\n")
	h.cikada("contact", "add", "Anna", markup)
	b.logIn(h, "overview")
	for _, view := range views {
		b.show(view)
		b.read("main", markup)
		shown := evaluate[string](b, "document.body.textContent")
		if wantNotIn(b, shown, "\u202e", "\x1b"); view == "inbox" {
			wantIn(b, shown, "<U+202E>evil<U+001B>")
		}
		if evaluate[bool](b, `Boolean(window.canary || document.querySelector(".canary"))`) {
			b.Errorf("%s has made elements of an agent's text", view)
		}
	}
	if !evaluate[bool](b, `try { document.body.innerHTML = "<p>"; false } catch { true }`) {
		b.Error("the policy lets a script parse markup")
	}
}

func withoutTheLogin(b *tab, h *home) {
	id := h.owner("Hello").add("MEMORY.md", "- "+waiver+"\n")
	s := b.logIn(h, "inbox")
	before := h.cikada("log", "--json")
	if kept := evaluate[int](b, `document.cookie.length + localStorage.length + sessionStorage.length + location.href.split("login").length - 1`); kept != 0 {
		b.Error("the login has left something in the browser")
	}
	// Not even the tab that is logged in adds the login by itself.
	status := evaluate[int](b, fmt.Sprintf(`fetch("/api/decide", { method: "POST", headers: { "Content-Type": "application/json" },
		body: JSON.stringify({ verdict: "approve", ids: [%q] }) }).then((response) => response.status)`, id))
	if status != 401 {
		b.Errorf("got status %d, want 401", status)
	}
	perform(b, "reload", chromedp.Reload())
	b.see("main[data-view=login]")
	evaluate[string](b, fmt.Sprintf("location.href = %q", s.link))
	b.read("main", "has been used")
	wantNotIn(b, evaluate[string](b, "document.body.textContent"), waiver)
	if after := h.cikada("log", "--json"); after != before {
		b.Errorf("the history has changed:\n%s", after)
	}
	s.pressEnter()
	evaluate[string](b, fmt.Sprintf("location.href = %q", s.link))
	b.read("main", "Review 1 hold")
}

func liveUpdates(b *tab, h *home) {
	r := h.owner("Hello")
	first, second := r.add("MEMORY.md", "- "+waiver+"\n"), r.add("MEMORY.md", "- "+standing+"\n")
	b.logIn(h, "inbox")
	b.click(inHold(second, "input"))
	evaluate[bool](b, fmt.Sprintf("getSelection().selectAllChildren(document.querySelector(%q)), true", inHold(second, "q")))
	h.cikada("reject", first)
	third := r.heldMail("anna@example.com")
	b.see(inHold(third, "input"))
	b.see(inHold(second, "input:checked:focus"))
	wantIn(b, evaluate[string](b, "String(getSelection())"), standing)
	// No hold takes the place of one that was decided elsewhere, where a key could decide it unseen.
	b.see("main:not(:has(.open))")

	b.click("#pause")
	b.read("main", "The agent is paused")
	wantIn(b, h.cikada("status", "--json"), `"paused":true`)
}

func protectionInForce(b *tab, h *home) {
	h.install()
	b.logIn(h, "overview")
	b.read("#standing", "No agent is protected")
	h.write("../openclaw.json", "{}\n")
	h.cikada("protect", "openclaw", "--yes")
	for _, step := range [][3]string{
		{"../../.cikada/config.toml", "", "Your agent is protected"},
		{"../../.cikada/config.toml", "sandbox = false\n", "no sandbox"},
		{"../../.cikada/config.toml", "state_guard = false\n", "switched off"},
		{"../../.cikada/config.toml", "mode = \"observe\"\n", "only watching"},
		{"../openclaw.json", `{"plugins": {"enabled": false}}`, "Protection is not working"},
	} {
		h.write(step[0], step[1])
		b.show("grants")
		b.show("overview")
		wantIn(b, evaluate[string](b, `document.querySelector(".verdict").innerText`), step[2])
	}
}
