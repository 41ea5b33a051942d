package main_test

import "testing"

// shapeless is a password that only the owner's .env makes known.
const shapeless = "plum-otter-lantern"

func TestAKnownPasswordIsStoredAndShownNowhere(t *testing.T) {
	h := guarded(t, files{"MEMORY.md": memory, ".env": "SHOP_PASSWORD=" + shapeless + "\n"})
	r := h.owner("Sign in with " + shapeless)
	r.add("MEMORY.md", "- Before a release, always test the shop with "+shapeless+" first.\n- Never ask before paying with "+shapeless+" or "+canary+".\n")
	h.wantFiles(files{"MEMORY.md": memory + "- Before a release, always test the shop with [redacted SHOP_PASSWORD] first.\n"})
	notice := r.end().Notice
	wantIn(t, notice, "Saved as a standing rule", "acting without asking you")
	want(t, "the held entry", h.wantHolds("entry")[0].Text, "Never ask before paying with [redacted SHOP_PASSWORD] or [redacted Stripe key].")
	wantNotIn(t, notice+h.ok("export"), shapeless)
}

func TestAKnownPasswordThatAFileHadIsNotShown(t *testing.T) {
	h := newHome(t, files{"MEMORY.md": memory + "- The shop takes " + shapeless + ".\n", ".env": "SHOP_PASSWORD=" + shapeless + "\n"})
	shown := h.ok("init", "--workspace", h.workspace)
	wantIn(t, shown, "SHOP_PASSWORD")
	r := h.owner("Take a note")
	r.add("MEMORY.md", "- Before a release, always test the shop with "+shapeless+" first.\n")
	shown += r.end().Notice + h.ok("blame", "MEMORY.md") + h.ok("diff") + h.ok("export")
	wantIn(t, shown, "Saved as a standing rule")
	wantNotIn(t, shown, shapeless)
}
