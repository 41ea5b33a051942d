package effect

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
)

const (
	messageReads = "read reactions search list-pins permissions thread-list sticker-search member-info role-info emoji-list " +
		"channel-info channel-list voice-status event-list download-file"
	messageGestures   = "react pin unpin poll-vote set-presence"
	messageModeration = "renameGroup setGroupIcon addParticipant removeParticipant leaveGroup role-add role-remove channel-create " +
		"channel-edit channel-move category-create category-edit topic-create topic-edit event-create timeout kick ban set-profile " +
		"emoji-upload sticker-upload"
)

// message reads the message tool. An action that is not listed counts as sending.
func (c *call) message(action string, fs fields) {
	e := cik.Effect{Kind: cik.Send, Verb: "message", Service: strings.ToLower(strings.TrimSpace(fs.first("channel"))), Count: 1}
	targets := fs.values("target", "targets", "to", "channelId", "chatId")
	switch {
	case oneOf(action, messageReads):
		c.Outside = true
		c.noteResources(fs)
		return
	case oneOf(action, messageGestures):
		c.discloseArguments(fs)
		return
	case oneOf(action, "delete unsend"):
		e.Kind, e.Verb, targets = cik.Delete, action, fs.values("messageId")
	case oneOf(action, "channel-delete category-delete"):
		e.Kind, e.Verb, targets = cik.Delete, action, append(targets, fs.values("categoryId")...)
	case oneOf(action, messageModeration):
		e.Kind, e.Verb, targets = cik.Configure, action, append(targets, fs.values("userId", "participant")...)
	}
	for _, target := range targets {
		addTarget(&e, target)
	}
	if e.Kind == cik.Send && len(e.Targets) == 0 && action != "broadcast" {
		c.deliver(nil, fs) // to the current chat
		return
	}
	settleTargets(&e)
	c.deliver(&e, fs)
}

// deliver adds an effect, if there is one, with the media that goes along and the secrets in both.
func (c *call) deliver(e *cik.Effect, fs fields) {
	// A button's address is shown, not fetched.
	media := slices.DeleteFunc(slices.Clone(fs), func(f field) bool { return strings.HasPrefix(f.name, "presentation.") })
	for _, text := range fs.values("message", "text", "content", "caption") {
		for line := range strings.Lines(text) {
			if _, reference, found := strings.Cut(line, "MEDIA:"); found {
				media.add("media", strings.Trim(reference, " \t\r\n`\"'"))
			}
		}
	}
	outside, addresses := c.Outside, len(c.URLs)
	files := c.noteResources(media)
	c.Outside = outside // the media go to the recipient, not to the model
	if e != nil {
		e.Files = files
		e.Attachments = e.Kind == cik.Send && (e.Attachments || len(files) > 0 || len(c.URLs) > addresses ||
			cmp.Or(fs.first("buffer"), fs.first("attachments.buffer")) != "")
		c.add(*e)
	}
	c.outgoing = append(c.outgoing, fs.labelled())
	c.discloseArguments(fs)
	c.discloseFiles(destination{}, files, nil)
}
