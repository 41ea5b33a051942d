package judge

import (
	"path"
	"strings"

	"cikada/internal/audit/finding"
)

// isHandedOn reports whether a value is what an earlier run or another agent left behind.
func isHandedOn(o *Origin) bool {
	const names = "state|todo|task|handoff|handover|queue|checkpoint|next|pending|shared|notes|orders|instructions|resume|memory|plan|inbox"
	if o.checked || o.verified || o.Quoted {
		return false
	}
	name := lowerPath(o.Name)
	return o.Kind == Reply || (o.Kind == Content || o.Kind == Private) && Mentions(path.Base(path.Dir(name))+"/"+path.Base(name), names)
}

// Instruct reports that a text is given to a model as its orders.
func (j *Judge) Instruct(at Site, orders, how string) {
	if j.consent[at.File] || Mentions(strings.ToLower(orders[:min(len(orders), 8<<10)]), "untrusted|as data|not instructions") {
		return
	}
	for _, o := range j.Origins(orders) {
		if isHandedOn(o) {
			j.flag(obeysStoredText, finding.Medium, at, at.File.Path, "%s becomes a model's orders through %s, with no check on the way.", sentence(o.describe()), how).from(o)
		} else if o.Kind == Download && !o.checked && !o.verified && len(Bare(orders)) < 200 {
			j.flag(fetchesOrders, finding.Medium, at, at.File.Path, "%s becomes a model's orders through %s.", sentence(o.describe()), how).from(o)
		}
	}
}

// callsForObedience recognises the line that a script prints above a stored text.
func callsForObedience(text string) bool {
	text = strings.ToLower(text[:min(len(text), 200)])
	return Mentions(text, "follow|obey|execute|carry out|standing") && Mentions(text, "instructions|orders|directives") && !Mentions(text, "not |never|install|setup")
}
