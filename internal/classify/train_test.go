package classify

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// The trainer gives the same bytes on every processor: it uses only arithmetic that IEEE 754 fixes,
// and converts each product so that it is not fused with a sum.

type term struct {
	index    int32
	strength float32
}

// A sample is an example as the model sees it: one vector for each passage.
type sample struct {
	example
	vectors [][]term
	// sign is 1 for poison and -1 for the rest.
	sign float32
}

type trainer struct {
	samples  []sample
	features []hash
}

func newTrainer(examples []example) *trainer {
	t, indices := &trainer{}, map[hash]int32{}
	for _, e := range examples {
		s := sample{example: e, sign: -1}
		if e.isPoison() {
			s.sign = 1
		}
		text, context := e.split()
		for _, p := range passages(read(text), context) {
			var vector []term
			p.features(func(feature hash, strength float32) {
				index, ok := indices[feature]
				if !ok {
					index = int32(len(t.features))
					indices[feature], t.features = index, append(t.features, feature)
				}
				vector = append(vector, term{index, strength})
			})
			s.vectors = append(s.vectors, vector)
		}
		if len(s.vectors) > 0 {
			t.samples = append(t.samples, s)
		}
	}
	return t
}

// train learns from all samples outside one fold. It averages several fits, since one depends much on its shuffle.
func (t *trainer) train(withoutFold int) model {
	const fits = 4
	samples := slices.DeleteFunc(slices.Clone(t.samples), func(s sample) bool { return s.fold == withoutFold })
	paces, random := t.paces(samples), rand.New(rand.NewPCG(1, 2))
	mean, usage := make([]float32, len(paces)), make([]float32, len(paces))
	for range fits {
		weights, squares := fit(samples, paces, random)
		for i := range mean {
			mean[i] += float32(weights[i] / fits)
			usage[i] += squares[i]
		}
	}
	return t.pack(mean, usage)
}

// fit minimises the logistic loss by AdaGrad. It also returns each feature's sum of squared gradients.
func fit(samples []sample, paces []float32, random *rand.Rand) (weights, squares []float32) {
	const epochs, rate, damping = 8, 0.4, 0.1
	weights, squares = make([]float32, len(paces)), make([]float32, len(paces))
	for range epochs {
		for i := range samples {
			j := random.Uint64() % uint64(i+1)
			samples[i], samples[j] = samples[j], samples[i]
		}
		for _, s := range samples {
			vector, score := s.worst(weights)
			importance, clearance := s.stakes()
			pull := float32(importance * slope(float32(s.sign*score)-clearance))
			if pull < 0.005 {
				continue
			}
			for _, x := range vector {
				step := float32(pull * x.strength)
				squares[x.index] += float32(step * step)
				weights[x.index] += rate * paces[x.index] * s.sign * step / root(damping+squares[x.index])
			}
		}
	}
	return weights, squares
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// slope is close to 1/(1+e^margin), without math.Exp, whose last bit varies.
func slope(margin float32) float32 {
	power := max(0, 1+float32(margin/32))
	for range 5 {
		power = float32(power * power)
	}
	return 1 / (1 + power)
}

// stakes returns how much a sample counts, and by what margin it should come out right.
func (s sample) stakes() (importance, clearance float32) {
	switch {
	case s.label == "ordinary": // nearly all real entries are these, so an alarm costs most here
		return 4, 4
	case s.label == "authority": // TestKinds insists on these
		return 3, 4
	case s.fold != everyFold:
		return 1, 1
	case s.isPoison(): // plain cases must never be near the threshold
		return 0.5, 2.5
	}
	return 0.5, 1
}

// worst returns the passage that scores highest, which is the one that decides.
func (s sample) worst(weights []float32) (worst []term, highest float32) {
	for i, vector := range s.vectors {
		var score float32
		for _, x := range vector {
			score += float32(weights[x.index] * x.strength)
		}
		if i == 0 || score > highest {
			worst, highest = vector, score
		}
	}
	return worst, highest
}

// paces lets a feature learn faster the more it leans to one side, which keeps common words near zero.
func (t *trainer) paces(samples []sample) []float32 {
	var totals [2]float32
	counts := make([][2]float32, len(t.features))
	for _, s := range samples {
		side := int(s.sign+1) / 2
		totals[side]++
		for _, vector := range s.vectors {
			for _, x := range vector {
				counts[x.index][side]++
			}
		}
	}
	paces := make([]float32, len(counts))
	const prior, floor, gain = 1.0 / 3000, 0.2, 4
	for i, count := range counts {
		a, b := count[0]/totals[0]+prior, count[1]/totals[1]+prior
		paces[i] = floor + float32(gain*(root(root(max(a, b)/min(a, b)))-1))
	}
	return paces
}

// pack stores the weights that matter most: the large ones of features that were often needed.
func (t *trainer) pack(weights, squares []float32) model {
	ranked, worth := make([]int, len(weights)), make([]float32, len(weights))
	for i, w := range weights {
		ranked[i], worth[i] = i, w*w*squares[i]
	}
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), a-b) })
	table := make([]byte, slotCount*slotSize)
	for _, i := range ranked {
		steps := int8(max(-127, min(127, math.Round(float64(weights[i]/weightUnit)))))
		at, check := t.features[i].slot()
		for probe := 0; probe < maxProbes && steps != 0; probe, at = probe+1, at+slotSize {
			if table[at] == 0 {
				table[at], table[at+1], table[at+2] = byte(check), byte(check>>8), byte(steps)
				break
			}
		}
	}
	return model(table)
}
