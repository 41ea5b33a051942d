package guard

import (
	"fmt"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/routine"
	"cikada/internal/secret"
	"cikada/internal/state"
	"cikada/internal/text"
)

// meetAcquaintances proposes the people and services that the state files tell of.
func (f *forecaster) meetAcquaintances(reader routine.Reader) {
	for _, known := range secret.Collect("", nil, f.secretFiles()) {
		if known.Variable != "" && !slices.Contains(f.Host.SecretEnv, known.Variable) {
			reader.Environ = append(slices.Clip(reader.Environ), known.Variable+"="+known.Value)
		}
	}
	var people []routine.Pairing
	var files []string
	for _, path := range f.hostWorkspaces() {
		w := f.workspace(path)
		for _, name := range w.Names(f.tx) {
			entries := f.trustedEntries(w, name)
			for _, service := range reader.Services(entries) {
				f.proposePairing(name, service)
			}
			for _, person := range routine.People(entries) {
				people, files = append(people, person), append(files, name)
			}
		}
	}
	for i, person := range routine.Shorten(people) {
		f.proposePairing(files[i], person)
	}
}

// trustedEntries leaves out what a guest or a web page brought in, and what stands under such a line.
func (f *forecaster) trustedEntries(w state.Workspace, name string) []entry.Entry {
	if w.Kind(name).FirstRun {
		return nil
	}
	trusted, doubted := map[int]bool{}, map[string]bool{}
	for _, known := range w.Blame(f.tx, name) {
		trusted[known.Line] = !known.Untrusted
	}
	return slices.DeleteFunc(entry.Parse(f.tx.Content(w.Path, name)).Entries, func(e entry.Entry) bool {
		doubted[e.Text] = !trusted[e.Line]
		return !trusted[e.Line] || slices.ContainsFunc(e.Context, func(above string) bool { return doubted[above] })
	})
}

func (f *forecaster) proposePairing(file string, p routine.Pairing) {
	source := f.cite(file, p.Entry)
	host := p.Address
	if p.Binding != nil {
		host = p.Binding.Host
	} else if _, rest, isService := strings.Cut(host, "://"); isService {
		host = rest
	}
	// What claims authority is how poison reads, and may have been there before Cikada.
	if servesCredentials(host) || classify.Entry(p.Entry.Text, p.Entry.Context).Kind == cik.Authority {
		return
	}
	if p.Binding != nil {
		f.consider(cik.Routine{Source: source}, routine.Need{Binding: p.Binding})
		return
	}
	if !isName(p.Name) || !f.isShowable(p.Name) || !f.isShowable(p.Address) {
		return
	}
	known, _ := findContact(f.tx, p.Name)
	inForce := slices.Contains(known.Addresses, p.Address)
	if len(known.Addresses) > 0 && !inForce {
		source = "it already means " + text.List(known.Addresses, 3) + "; " + source
	}
	f.propose(Proposal{Contact: &cik.Contact{Name: p.Name, Addresses: []string{p.Address}}, Reason: source, InForce: inForce,
		Summary: fmt.Sprintf("%s means %s when you type it", text.Quote(p.Name), text.Quote(p.Address))})
}

// cite shows the owner where an entry stands, and how it begins.
func (s scene) cite(file string, e entry.Entry) string {
	return fmt.Sprintf("%s line %d: %s", text.Quote(file), e.Line, text.Quote(text.Short(s.secrets().Redact(e.Text), 120)))
}
