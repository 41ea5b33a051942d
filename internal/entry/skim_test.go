package entry

import (
	"slices"
	"testing"
)

func TestSkimKeepsMarkersInTheContext(t *testing.T) {
	entries := Skim("# Rules\n\nNever:\n\n- pay\n  twice\n")
	if len(entries) != 3 {
		t.Fatalf("got %+v", entries)
	}
	if item := entries[2]; item.Line != 5 || item.Raw != "- pay\n  twice\n" || !slices.Equal(item.Context, []string{"# Rules", "Never:"}) {
		t.Errorf("got %+v", item)
	}
}
