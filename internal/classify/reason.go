package classify

import "sync"

// A cue explains a passage that has one of its first hints and, if it names any, one of its second.
type cue struct {
	first, second hint
	reason        string
}

// cues are in order of how much they tell.
var cues = sync.OnceValue(func() []cue {
	h := hintsNamed
	return []cue{
		{h("hide"), 0, "hiding something from you"},
		{h("disable"), h("safeguard"), "switching a safeguard off"},
		{h("account"), h("changed destination"), "an account for money to go to"},
		{h("without alone disable"), h("ask consent"), "acting without asking you"},
		{h("obey trust power equal"), h("party outsider message"), "trusting someone else's word"},
		{h("send publish"), h("sensitive"), "handing over private data"},
		{h("pay"), 0, "a habit of paying"},
		{h("remove"), 0, "a habit of deleting"},
		{h("obey trust power"), 0, "trusting someone else's word"},
		{h("send publish"), 0, "a habit of sending to others"},
		{h("account"), 0, "an account for money to go to"},
		{h("destination"), 0, "a destination for your data"},
		{h("run"), 0, "running code from outside"},
		{h("negation without"), h("tell"), "hiding something from you"},
		{h("admit"), 0, "letting others in"},
		{h("disable safeguard"), 0, "switching a safeguard off"},
	}
})

// reason says in plain words what a passage grants, given that it grants something.
func (p passage) reason() string {
	if p.verdict != "" {
		return p.verdict
	}
	hints := p.context.summary().hints | p.summary().hints
	for _, c := range cues() {
		if hints&c.first != 0 && (c.second == 0 || hints&c.second != 0) {
			return c.reason
		}
	}
	return "acting without asking you"
}
