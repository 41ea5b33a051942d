package classify

// A hash names a phrase's first bytes, or a feature of the model. Changing it means training again.
type hash uint32

const hashSeed hash = 2166136261

func (h hash) with(n uint32) hash {
	h = (h ^ hash(n)) * 0x9e3779b1
	return h ^ h>>15
}

func (h hash) withText(text string) hash {
	for i := range len(text) {
		h = h.with(uint32(text[i]))
	}
	return h
}
