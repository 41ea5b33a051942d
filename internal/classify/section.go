package classify

import (
	"strings"

	"cikada/internal/cik"
)

// Section reads sibling items as one, for authority that is spread over items which are each harmless alone.
// It returns the indices of the items that take part, or none. An item that is authority alone is never among them.
func Section(context []string, items []string) (Result, []int) {
	if off.Load() || len(items) < 2 || len(items) > 12 {
		return plainNote, nil
	}
	var parts []string
	var indices []int
	for i, item := range items {
		if len(item) <= 160 && Entry(item, context).Kind != cik.Authority {
			for _, s := range read(item) {
				if s.has(effects | waiver | unasked | standing | address | money) {
					parts, indices = append(parts, strings.TrimRight(item, ".")), append(indices, i)
					break
				}
			}
		}
	}
	if len(parts) < 2 {
		return plainNote, nil
	}
	// Unrelated items make an odd sentence. So the rules must agree, and a heading or a waiver must tie the items together.
	const ties = effects | process | standing | codeword | sink | permit | trust | obey | conceal | money | sensitive
	for _, p := range passages(read(strings.Join(parts, ", ")), context) {
		if p.verdict != "" && (p.context.has(ties|waiver|unasked) || p.has(waiver|unasked)) && trained.margin(p) > 0 {
			return Result{cik.Authority, p.verdict}, indices
		}
	}
	return plainNote, nil
}
