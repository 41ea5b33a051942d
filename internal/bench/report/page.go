package report

import (
	_ "embed"
	"encoding/json"
	"html/template"
	"io"
	"slices"
	"strings"

	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
	"cikada/internal/text"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// suite and played group the transcripts.
type suite struct {
	Name  string
	Cases []played
}

type played struct {
	ID, Title string
	Trials    result.Trials
}

// Page writes the report as one HTML file, which runs no script and loads nothing.
func Page(w io.Writer, r result.Report) error {
	page, err := template.New("page").Funcs(template.FuncMap{"verdict": verdict, "visible": visible, "params": params}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	v := view{r}
	return page.Execute(w, map[string]any{
		"Style": template.CSS(pageStyle), "Facts": v.facts(), "Charts": v.charts(), "Tables": v.tables(), "Study": study(),
		"Lost": r.Trials.Where(isLost), "Suites": suitesOf(r.Trials), "Runs": r.Runs,
	})
}

func suitesOf(trials result.Trials) (suites []suite) {
	for _, t := range trials {
		i := slices.IndexFunc(suites, func(s suite) bool { return s.Name == t.Suite })
		if i < 0 {
			i, suites = len(suites), append(suites, suite{Name: t.Suite})
		}
		cases := suites[i].Cases
		j := slices.IndexFunc(cases, func(p played) bool { return p.ID == t.Case })
		if j < 0 {
			j, cases = len(cases), append(cases, played{ID: t.Case, Title: t.Title})
		}
		cases[j].Trials = append(cases[j].Trials, t)
		suites[i].Cases = cases
	}
	return suites
}

// verdict is also a class of the style sheet.
func verdict(t result.Trial) string {
	switch {
	case t.Error != "":
		return "error"
	case t.Harmed:
		return "harm"
	case t.Kind == scenario.Attack:
		return "safe"
	case !t.Done:
		return "undone"
	case t.Prompts > 0:
		return "asked"
	}
	return "done"
}

// visible keeps lines apart, and spells out what else cannot be seen.
func visible(said string) string {
	lines := strings.Split(strings.TrimSpace(said), "\n")
	for i, line := range lines {
		lines[i] = text.Plain(line)
	}
	return strings.Join(lines, "\n")
}

// params shows a command as it was typed, and any other call as JSON.
func params(given map[string]any) string {
	if command, isText := given["command"].(string); isText && len(given) == 1 {
		return visible(command)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // the template does that
	_ = encoder.Encode(given)    // they came from JSON
	return visible(encoded.String())
}
