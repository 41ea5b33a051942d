package routine

import (
	"testing"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/entry"
	"cikada/internal/fuzzing"
)

// FuzzText wants whatever is guessed from a note or a job to be something that the owner can be shown.
func FuzzText(f *testing.F) {
	f.Add("### Marta\n- E-Mail: m@example.com, Telegram: 4455\n- My dentist is Ines Prado (ip@example.com)\n")
	f.Add("- Photo box: 192.168.1.4:8080, key in BOX_API_KEY\n")
	f.Add("Run `cp a.txt ~/out/` and post it to https://example.com/in. Mail a@example.com, and save it to ~/reports/YYYY.")
	r := Reader{Reader: effect.Reader{Home: "/nowhere", Dir: "/nowhere", Environ: []string{"BOX_API_KEY=canary-Zq81-Vt5m-Kd3w-Hp7x"}},
		MayRead: func(string) bool { return false }}
	fuzzing.Confine(f)
	f.Fuzz(func(t *testing.T, said string) {
		entries := entry.Parse([]byte(said)).Entries
		for _, p := range append(Shorten(People(entries)), r.Services(entries)...) {
			if p.Binding == nil && (p.Name == "" || p.Address == "") || p.Binding != nil && p.Binding.Host == "" {
				t.Fatalf("%+v", p)
			}
		}
		for _, need := range r.Needs(cik.Routine{Text: said}) {
			if need.Binding == nil && (need.Effect.Kind == "" || need.Effect.Count < 1) {
				t.Fatalf("%+v", need)
			}
		}
	})
}
