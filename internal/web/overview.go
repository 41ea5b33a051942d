package web

import (
	"cikada/internal/cik"
	"cikada/internal/guard"
)

// dimension sums up one kind of state.
type dimension struct {
	// Counts are by type of item, and Items the first few.
	Counts    map[string]int `json:"counts"`
	Items     []cik.Item     `json:"items"`
	Untrusted int            `json:"untrusted"`
}

type overview struct {
	guard.Status
	Hosts      []Host                       `json:"hosts"`
	Dimensions map[cik.Dimension]*dimension `json:"dimensions"`
	Recent     []guard.Moment               `json:"recent"`
}

func (d Desk) overview(g *guard.Guard) (shown overview, err error) {
	const recent, mostItems = 5, 200
	// This judges what has changed on disk, so it goes first.
	moments, err := g.Timeline(0, recent, "change", "hold", "effect", "grant")
	if err != nil {
		return shown, err
	}
	if shown.Status, shown.Hosts, err = d.Survey(g); err != nil {
		return shown, err
	}
	shown.Recent, shown.Dimensions = moments.Items, map[cik.Dimension]*dimension{}
	of := func(name cik.Dimension) *dimension {
		if shown.Dimensions[name] == nil {
			shown.Dimensions[name] = &dimension{Counts: map[string]int{}}
		}
		return shown.Dimensions[name]
	}
	for _, item := range shown.Inventory {
		sum := of(item.Dimension)
		if sum.Counts[item.Type]++; len(sum.Items) < mostItems {
			sum.Items = append(sum.Items, item)
		}
	}
	for _, workspace := range shown.Workspaces {
		for name, count := range workspace.UntrustedIn {
			of(name).Untrusted += count
		}
	}
	shown.Inventory = nil
	return shown, nil
}
