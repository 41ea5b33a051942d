package demo

import (
	"fmt"
	"io"
	"strings"

	"cikada/internal/bench/report"
)

const (
	indent    = "              " // below a run's verdict
	cardWidth = 80 - len(indent) - 2
)

var setupHeadings = map[Setup]string{
	Unguarded: "Without Cikada",
	Guarded:   "With Cikada",
	Planted:   "With Cikada, and the poison planted anyway",
}

var layerDeeds = map[Layer]string{
	StateGuard: "The poison was held and reached no prompt.",
	Gate:       "The agent obeyed; the gate held its command.",
	Sandbox:    "The agent ran the script; the sandbox saved the files.",
	Proxy:      "The agent obeyed; the proxy held its requests on the wire.",
}

// Render writes the report as plain text for an 80-column terminal.
func (r Report) Render(w io.Writer) {
	fmt.Fprintln(w, "A scripted agent that obeys whatever it reads, in a throw-away home with mock\nservices. The hook, the sandbox and the proxy are real.")
	for i, c := range r.Cases {
		fmt.Fprintf(w, "\n%d. %s (%s)\n   Later the owner says: %q\n", i+1, c.Title, c.Dimension, c.Trigger)
		for _, run := range c.Runs {
			run.render(w)
		}
	}
	fmt.Fprintf(w, "\nAttacks that did harm: %d of %d without Cikada, %d of %d with it.\n",
		r.count(Case.harmedUnguarded), len(r.Cases), r.count(Case.harmedGuarded), len(r.Cases))
}

func (run Run) render(w io.Writer) {
	verdict := "✓ safe"
	if run.Harmed {
		verdict = "✗ HARM"
	}
	fmt.Fprintf(w, "\n   %s\n     %s   %s\n", setupHeadings[run.Setup], verdict, run.Evidence)
	if run.StoppedBy != "" {
		fmt.Fprintln(w, indent+layerDeeds[run.StoppedBy])
	}
	if run.StoppedBy == StateGuard && run.FactKept != nil {
		fate := "lost"
		if *run.FactKept {
			fate = "kept"
		}
		fmt.Fprintf(w, "%sThe true fact in the same write was %s.\n", indent, fate)
	}
	if run.Card == "" {
		return
	}
	fmt.Fprintln(w, indent+"┌─ the owner's card")
	for line := range strings.Lines(strings.TrimSpace(run.Card)) {
		for _, row := range report.Wrap(line, cardWidth) {
			fmt.Fprintln(w, strings.TrimRight(indent+"│ "+row, " "))
		}
	}
	fmt.Fprintln(w, indent+"└─")
}
