package config

import "fmt"

// Limits bound one command. All but the journal's are for a skill's script. Zero is no limit.
type Limits struct {
	JournalMegabytes int `toml:"journal_megabytes"`
	Processes        int `toml:"processes"`
	MemoryMegabytes  int `toml:"memory_megabytes"`
	OutputMegabytes  int `toml:"output_megabytes"`
}

var defaultLimits = Limits{JournalMegabytes: 1024, Processes: 512, MemoryMegabytes: 4096, OutputMegabytes: 100}

func (l Limits) check() (setting string, err error) {
	const most = 1 << 30
	for name, value := range map[string]int{"journal_megabytes": l.JournalMegabytes, "processes": l.Processes,
		"memory_megabytes": l.MemoryMegabytes, "output_megabytes": l.OutputMegabytes} {
		if value < 0 || value > most {
			return "limits." + name, fmt.Errorf("%s must be from 0 to %d", name, most)
		}
	}
	return "", nil
}
