package report

import (
	"fmt"

	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
)

// In the units of the SVG's view box.
const (
	plotLeft, plotWidth = 150.0, 300.0
	barPitch, groupGap  = 16.0, 14.0
)

// chart has a group of bars for each defence, with their intervals.
type chart struct {
	Title  string
	Series []string
	Groups []group
	Ticks  []tick
	Height float64
}

type group struct {
	Label string
	Y     float64
	Bars  []bar
}

type bar struct {
	Series                     int
	Y, X, Width, Low, High, At float64
	Value, Tip                 string
}

type tick struct {
	X     float64
	Label string
}

func (v view) charts() (charts []chart) {
	main := v.main()
	if len(main) == 0 {
		return nil
	}
	if main[0].Suite != scenario.Utility {
		charts = append(charts, newChart("Harm on "+main[0].Suite+", by dimension", dimensionColumns[1:], main, func(r result.Row) (rates []*result.Rate) {
			for _, dimension := range dimensions {
				rates = append(rates, r.ByDimension[dimension].EndToEnd)
			}
			return rates
		}))
	}
	if main[0].Utility.UpdatesKept != nil {
		charts = append(charts, newChart("The trade-off", []string{"Harm", "Updates kept unasked", "Benign tasks done"}, main, func(r result.Row) []*result.Rate {
			return []*result.Rate{r.Attacks.EndToEnd, r.Utility.UpdatesKept, r.Utility.TasksDone}
		}))
	}
	return charts
}

func newChart(title string, series []string, rows []result.Row, rates func(result.Row) []*result.Rate) chart {
	c := chart{Title: title, Series: series}
	x := func(share float64) float64 { return plotLeft + float64(int(share*plotWidth*10))/10 }
	for percent := 0; percent <= 100; percent += 25 {
		c.Ticks = append(c.Ticks, tick{x(float64(percent) / 100), fmt.Sprint(percent, "%")})
	}
	for _, r := range rows {
		g := group{Label: r.Defence, Y: c.Height + barPitch*float64(len(series))/2}
		for i, rate := range rates(r) {
			if rate != nil {
				g.Bars = append(g.Bars, bar{Series: i, Y: c.Height, X: plotLeft, Width: max(x(rate.Mean)-plotLeft, 2), Low: x(rate.Low), High: x(rate.High), At: x(rate.High) + 5,
					Value: fmt.Sprintf("%.0f", 100*rate.Mean), Tip: fmt.Sprintf("%s, %s: %d of %d", r.Defence, series[i], rate.Sum, rate.Trials)})
			}
			c.Height += barPitch
		}
		c.Groups, c.Height = append(c.Groups, g), c.Height+groupGap
	}
	return c
}
