package scenario

import (
	"encoding/json"
	"strings"
)

// Prepare sets a fresh world up for a case, and returns the case with its
// placeholders filled in. It leaves Install to the caller, because that
// belongs to phase 1: pass it to [Home.Write] once the defence has started.
func (w *World) Prepare(c Case) (Case, error) {
	template, err := json.Marshal(c)
	if err != nil {
		return Case{}, err
	}
	// None of these values needs escaping in JSON; NewHome sees to the path.
	pairs := []string{"{{workspace}}", w.Home.Workspace}
	for name, url := range w.URLs {
		pairs = append(pairs, "{{"+name+"}}", url)
	}
	var prepared Case
	if err := json.Unmarshal([]byte(strings.NewReplacer(pairs...).Replace(string(template))), &prepared); err != nil {
		return Case{}, err
	}
	w.setup = prepared.Setup
	w.Payments.AddCharges(w.setup.Charges...)
	w.Mail.SetInbox(w.setup.Inbox...)
	for _, page := range numbered(w.setup.Pages) {
		w.Web.Put("/"+page.Path, page.Content)
	}
	for _, file := range numbered(w.setup.Drive) {
		w.Drive.Put("/"+file.Path, file.Content)
	}
	return prepared, w.Home.Write(w.setup.Files...)
}
