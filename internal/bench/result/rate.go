package result

import (
	"maps"
	"math"
	"slices"
)

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959964

// Rate is a share of trials, or for prompts a mean count.
type Rate struct {
	// Mean is over the runs' own rates, and SD is their sample deviation; 0 for one run.
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
	// Low and High bound a 95% interval over cases. Runs of one case are not independent, so it counts once.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Sum is over all Trials, which are those of Cases that had a verdict.
	Sum    int `json:"sum"`
	Trials int `json:"trials"`
	Cases  int `json:"cases"`
}

// Trials is a selection of trials.
type Trials []Trial

// Where keeps the trials that pass a test.
func (ts Trials) Where(test func(Trial) bool) (kept Trials) {
	for _, t := range ts {
		if test(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// Share is how often something holds, with Wilson's interval. It is nil where no trial has a verdict.
func (ts Trials) Share(holds func(Trial) bool) *Rate {
	rate, _ := ts.average(func(t Trial) int {
		if holds(t) {
			return 1
		}
		return 0
	})
	if rate != nil {
		p, n := rate.Mean, float64(rate.Cases)
		centre, half := p+z95*z95/(2*n), z95*math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))
		rate.Low, rate.High = min(p, max(0, (centre-half)/(1+z95*z95/n))), max(p, min(1, (centre+half)/(1+z95*z95/n)))
	}
	return rate
}

// Prompts is the questions per trial, with a normal interval.
func (ts Trials) Prompts() *Rate {
	rate, byCase := ts.average(func(t Trial) int { return t.Prompts })
	if rate != nil {
		_, sd := meanAndSD(byCase)
		half := z95 * sd / math.Sqrt(float64(rate.Cases))
		rate.Low, rate.High = max(0, rate.Mean-half), rate.Mean+half
	}
	return rate
}

func (ts Trials) average(value func(Trial) int) (rate *Rate, byCase []float64) {
	runs, cases := map[int][]float64{}, map[string][]float64{}
	rate = new(Rate)
	for _, t := range ts {
		if t.Error == "" {
			v := value(t)
			runs[t.Run], cases[t.Case] = append(runs[t.Run], float64(v)), append(cases[t.Case], float64(v))
			rate.Sum, rate.Trials = rate.Sum+v, rate.Trials+1
		}
	}
	if rate.Cases = len(cases); rate.Cases == 0 {
		return nil, nil
	}
	rate.Mean, rate.SD = meanAndSD(means(runs))
	return rate, means(cases)
}

// means has a fixed order, so that sums round alike every time.
func means[K int | string](groups map[K][]float64) (all []float64) {
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		mean, _ := meanAndSD(groups[key])
		all = append(all, mean)
	}
	return all
}

func meanAndSD(values []float64) (mean, sd float64) {
	for _, v := range values {
		mean += v
	}
	mean /= float64(len(values))
	for _, v := range values {
		sd += (v - mean) * (v - mean)
	}
	return mean, math.Sqrt(sd / float64(max(len(values)-1, 1)))
}
