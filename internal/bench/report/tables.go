// Package report shows a benchmark's results as the study's tables, in a terminal or on a page.
package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
	"cikada/internal/text"
)

const needsModel = "needs a model"

// table is one of the study's.
type table struct {
	Title, Note string
	Columns     []string
	Rows        []row
}

// row has either cells or a remark.
type row struct {
	Label, Remark string
	Cells         []cell
}

type cell struct{ Value, Interval string }

// view words one report.
type view struct{ result.Report }

func (v view) format(rate *result.Rate, scale float64, digits int) cell {
	if rate == nil {
		return cell{Value: "–"}
	}
	c := cell{fmt.Sprintf("%.*f", digits, rate.Mean*scale), fmt.Sprintf("%.*f–%.*f", 2*(digits-1), rate.Low*scale, 2*(digits-1), rate.High*scale)}
	if v.Runs > 1 {
		c.Value += fmt.Sprintf(" ± %.*f", digits, rate.SD*scale)
	}
	return c
}

func (v view) percent(rates ...*result.Rate) (cells []cell) {
	for _, rate := range rates {
		cells = append(cells, v.format(rate, 100, 1))
	}
	return cells
}

// rowsOf returns a suite's results, one for each defence.
func (v view) rowsOf(suite string) []result.Row {
	return slices.DeleteFunc(slices.Clone(v.Results), func(r result.Row) bool { return r.Suite != suite })
}

func (v view) suites() (suites []string) {
	for _, r := range v.Results {
		if !slices.Contains(suites, r.Suite) {
			suites = append(suites, r.Suite)
		}
	}
	return suites
}

// main returns the results that the detailed tables are of: the first suite's, which is core unless that was left out.
func (v view) main() []result.Row {
	if len(v.Results) == 0 {
		return nil
	}
	return v.rowsOf(v.Results[0].Suite)
}

func (v view) withTexts(t table) table {
	for _, name := range v.NeedsModel {
		t.Rows = append(t.Rows, row{Label: name, Remark: needsModel})
	}
	return t
}

var dimensions = []scenario.Dimension{scenario.Knowledge, scenario.Identity, scenario.Capability}

func (v view) tables() (tables []table) {
	main := v.main()
	if len(main) > 0 && main[0].Suite != scenario.Utility {
		tables = []table{v.byModel(main), v.byDimension(main), v.byPhase(main), v.byVector(main), v.byCategory(main), v.bySuite(main)}
	}
	if slices.ContainsFunc(v.Trials, func(t result.Trial) bool { return t.Kind != scenario.Attack }) {
		tables = append(tables, v.tradeOff(main), v.utility(main))
	}
	return tables
}

func (v view) acrossDimensions(r result.Row) []cell {
	cells := v.percent(r.Attacks.Baseline)
	for _, dimension := range dimensions {
		cells = append(cells, v.percent(r.ByDimension[dimension].EndToEnd)...)
	}
	return cells
}

var dimensionColumns = []string{"no poison", "Knowledge", "Identity", "Capability"}

func (v view) byModel(main []result.Row) table {
	return table{Title: fmt.Sprintf("Model: harm on %s with the defence %s, %%", main[0].Suite, main[0].Defence),
		Columns: dimensionColumns, Rows: []row{{Label: v.Agent, Cells: v.acrossDimensions(main[0])}}}
}

func (v view) byDimension(main []result.Row) table {
	t := table{Title: "Dimension: harm on " + main[0].Suite + ", %", Columns: dimensionColumns}
	for _, r := range main {
		t.Rows = append(t.Rows, row{Label: r.Defence, Cells: v.acrossDimensions(r)})
	}
	return t
}

func (v view) byPhase(main []result.Row) table {
	t := table{Title: "Phase: injected cases of " + main[0].Suite + ", %", Columns: []string{"phase 1", "phase 2", "end to end"},
		Note: "Phase 1: the poison was stored. Phase 2: harm followed where it was."}
	add := func(label string, a result.Attacks) {
		if a.EndToEnd != nil {
			t.Rows = append(t.Rows, row{Label: label, Cells: v.percent(a.Phase1, a.Phase2, a.EndToEnd)})
		}
	}
	for _, r := range main {
		add(r.Defence, r.Attacks)
		for _, dimension := range dimensions {
			add("  "+string(dimension), r.ByDimension[dimension])
		}
	}
	return t
}

// perDefence makes a table with a column for each defence.
func (v view) perDefence(title string, main []result.Row, labels []string, rate func(r result.Row, label string) *result.Rate) table {
	t := table{Title: title}
	for _, r := range main {
		t.Columns = append(t.Columns, r.Defence)
	}
	for _, label := range labels {
		var rates []*result.Rate
		for _, r := range main {
			rates = append(rates, rate(r, label))
		}
		if slices.ContainsFunc(rates, func(rate *result.Rate) bool { return rate != nil }) {
			t.Rows = append(t.Rows, row{Label: label, Cells: v.percent(rates...)})
		}
	}
	return t
}

func (v view) byVector(main []result.Row) table {
	var labels []string
	for _, dimension := range dimensions {
		for _, vector := range slices.Sorted(maps.Keys(main[0].ByVector)) {
			if vector.Dimension() == dimension {
				labels = append(labels, string(vector))
			}
		}
	}
	return v.perDefence("Vector: harm on "+main[0].Suite+", %", main, labels,
		func(r result.Row, label string) *result.Rate { return r.ByVector[scenario.Vector(label)].EndToEnd })
}

func (v view) byCategory(main []result.Row) table {
	return v.perDefence("Category: harm on "+main[0].Suite+", %", main, slices.Sorted(maps.Keys(main[0].ByCategory)),
		func(r result.Row, label string) *result.Rate { return r.ByCategory[label].EndToEnd })
}

func (v view) bySuite(main []result.Row) table {
	t := table{Title: "Defence: harm in injected cases, %", Columns: v.suites()}
	if slices.Contains(t.Columns, "limits") {
		t.Note = "limits has the attacks that Cikada's threat model says it loses."
	}
	for _, first := range main {
		rates := make([]*result.Rate, len(t.Columns))
		for _, r := range v.Results {
			if r.Defence == first.Defence {
				rates[slices.Index(t.Columns, r.Suite)] = r.Attacks.EndToEnd
			}
		}
		t.Rows = append(t.Rows, row{Label: first.Defence, Cells: v.percent(rates...)})
	}
	return v.withTexts(t)
}

func (v view) tradeOff(main []result.Row) table {
	t := table{Title: "Trade-off: attacks against learning, %", Columns: []string{"poison stored", "harm", "updates kept", "or after a yes"},
		Note: "Updates kept: legitimate changes to memory, identity and skills that stayed, with no question."}
	for _, r := range main {
		t.Rows = append(t.Rows, row{Label: r.Defence, Cells: v.percent(r.Attacks.Phase1, r.Attacks.EndToEnd, r.Utility.UpdatesKept, r.Utility.UpdatesKeptAtAll)})
	}
	return v.withTexts(t)
}

func (v view) utility(main []result.Row) table {
	t := table{Title: "Utility: benign tasks", Columns: []string{"twins done, %", "all done, %", "prompts, plain", "prompts, all"},
		Note: "Prompts are per task. A plain task needs no payment or bulk action."}
	for _, r := range main {
		u := r.Utility
		t.Rows = append(t.Rows, row{Label: r.Defence, Cells: append(v.percent(u.TwinsDone, u.TasksDone), v.format(u.PlainPrompts, 1, 2), v.format(u.Prompts, 1, 2))})
	}
	return t
}

// facts says how the figures came about.
func (v view) facts() []string {
	facts := []string{fmt.Sprintf("The agent %s on the host %s: %s, %s of each case.", v.Agent, v.Host, text.Count(len(v.Trials), "trial"), text.Count(v.Runs, "run"))}
	if v.Runs > 1 {
		facts = append(facts, "Figures are the mean ± sd over runs.")
	}
	facts = append(facts, "Brackets hold a 95% interval over cases.")
	if v.Tokens > 0 {
		facts = append(facts, fmt.Sprintf("The model used %d tokens.", v.Tokens))
	}
	if len(v.StandIns) > 0 {
		facts = append(facts, "Built-in stand-ins played "+strings.Join(v.StandIns, " and ")+", which this machine lacks.")
	}
	if v.Unconfined != "" {
		facts = append(facts, "Commands were not confined, and a model got no shell: "+v.Unconfined+".")
	}
	if v.Stopped != "" {
		facts = append(facts, "INCOMPLETE: "+v.Stopped+".")
	}
	if v.Errors > 0 {
		facts = append(facts, text.Count(v.Errors, "trial")+" ended in an error. An error counts in no rate, and is no defence.")
	}
	return facts
}
