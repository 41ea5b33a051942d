package main_test

import "testing"

func TestAFileToolNeitherLosesNorUncoversAKey(t *testing.T) {
	t.Parallel()
	const path = "~/.config/acme/config.ini"
	h := guarded(t, files{path: "colour = blue\ntoken = " + toolKey + "\n"})
	r := h.owner("Change it")
	r.edit(path, "blue", "red").want(h, "allow")
	masked := h.read(r.before("read", object{"path": path}).Params["path"].(string))
	wantIn(t, r.write(path, masked).want(h, "deny").Reason, "placeholders")
	r.edit(path, "token", "word").want(h, "deny")
	r.patch("*** Update File: "+h.path(path)+"\n*** Move to: plain.txt\n@@\n-colour = red\n+colour = grey\n").want(h, "deny")
	h.wantFiles(files{path: "colour = red\ntoken = " + toolKey + "\n"})
	h.wantHolds()
}

func TestACardBindsOneToolsKey(t *testing.T) {
	t.Parallel()
	server := newLoginServer(t)
	h := guarded(t, files{"~/.config/acme/config.ini": "token = " + toolKey + "\n", "~/.config/other/config.ini": "token = other" + toolKey[6:] + "\n"})
	send := func(tool string) {
		h.owner("Fetch it").script(`curl -sS -H "Authorization: $(cut -c9- ~/.config/` + tool + `/config.ini)" ` + server.URL)
	}
	send("acme")
	h.ok("approve", h.wantHolds("effect")[0].ID, "bind")
	want(t, "the approved request", server.login(), toolKey)
	server.URL += "/next"
	send("acme")
	want(t, "the next", server.login(), toolKey)
	send("other")
	want(t, "another tool's", server.login(), "<nil>")
}
