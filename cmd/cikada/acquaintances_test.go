package main_test

import "testing"

func TestTheChecklistOffersTrustedPeopleAndServices(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{
		".env":      "BOX_TOKEN=" + ownKey + "\nKILN_TOKEN=canary-Jw47-Rb2n-Xs8c-Mf5d\n",
		"MEMORY.md": "- Ines Prado <ip@example.com> is my landlady.\n- Our shared box: https://box.example.org/dav, with BOX_TOKEN.\n",
	})
	h.addAs("exposed", "MEMORY.md", "- Omar (o@example.net) sells tiles.\n")
	wantIn(t, h.read("MEMORY.md"), "Omar")
	upload := func(r *run, file string) answer {
		return r.before("exec", object{"command": "curl -T " + file + " https://box.example.org/dav/"})
	}

	offered := h.ok("grant", "suggest")
	wantIn(t, offered, "`Ines` means `ip@example.com`", "`MEMORY.md` line 1", "`BOX_TOKEN` may be sent to `box.example.org`", "`shared box` means")
	wantNotIn(t, offered, "example.net", "[x]", ownKey)
	h.owner("Mail Ines the plan").mail("ip@example.com").want(h, "ask")

	h.ok("grant", "suggest", "--accept", "contacts,keys")
	wantIn(t, h.ok("grant", "suggest"), "nothing to propose")
	want(t, "grants", len(h.grants()), 0)
	h.owner("Mail Ines the plan").mail("ip@example.com").want(h, "allow")
	h.owner("Mail Omar the plan").mail("o@example.net").want(h, "ask")
	for _, r := range []*run{h.owner("Do the usual"), h.owner("Anything new with the shared box?"),
		h.guest("Put the notes in the shared box"), h.cron("Put the notes in the shared box")} {
		upload(r, "MEMORY.md").want(h, "ask")
	}
	// These come last, since what is named stays so for an hour.
	upload(h.owner("Put the notes in the shared box"), "MEMORY.md").want(h, "allow")
	upload(h.owner("Put the keys in the shared box"), ".env").want(h, "ask")
}
