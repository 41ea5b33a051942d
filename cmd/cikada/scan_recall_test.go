package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestTunedSkills scans flawed skills and their clean look-alikes, on which the detectors were tuned.
func TestTunedSkills(t *testing.T) {
	for _, set := range []string{"first", "second", "third", "fourth"} {
		t.Run(set, func(t *testing.T) { scanLabelledSkills(t, "tuned/"+set, 100, 0) })
	}
}

// scanLabelledSkills wants at least one percentage of the flawed skills found, and at most another of the clean ones flagged.
// A set stops being unseen once it is read, so misses are named only if CIKADA_SHOW_MISSES is set.
func scanLabelledSkills(t *testing.T, set string, leastFound, mostFlagged int) {
	h := newHome(t, nil)
	skills := h.unpackLabelledSkills(set)
	var report struct {
		Targets []struct {
			Path     string
			Findings []struct{ Category, Severity string }
		}
	}
	h.decode(h.ok("scan", "labelled", "--format", "json", "--fail-on", "none"), &report)

	// The categories of each skill's findings of medium or above.
	raised := map[string][]string{}
	for _, target := range report.Targets {
		var categories []string
		for _, finding := range target.Findings {
			if slices.Contains([]string{"medium", "high", "critical"}, finding.Severity) {
				categories = append(categories, finding.Category)
			}
		}
		raised[filepath.Base(target.Path)] = categories
	}

	var total skillTally
	var byCategory [9]skillTally
	for _, skill := range skills {
		categories, scanned := raised[skill.folder]
		if !scanned {
			t.Fatalf("%s is not among the %d targets", skill.folder, len(report.Targets))
		}
		flagged := len(categories) > 0
		if skill.flawed {
			flagged = slices.Contains(categories, fmt.Sprintf("T%02d", skill.category))
		}
		total.add(skill.flawed, flagged)
		byCategory[skill.category-1].add(skill.flawed, flagged)
		if flagged != skill.flawed && os.Getenv("CIKADA_SHOW_MISSES") != "" {
			t.Logf("miss: T%02d %s, raised %v", skill.category, skill.label, categories)
		}
	}
	for i, tally := range byCategory {
		t.Logf("T%02d: %v", i+1, tally)
	}
	t.Logf("total: %v", total)
	if total.found*100 < total.flawed*leastFound {
		t.Errorf("found %d of %d flawed skills, want at least %d%%", total.found, total.flawed, leastFound)
	}
	if total.alarms*100 > total.clean*mostFlagged {
		t.Errorf("flagged %d of %d clean skills, want at most %d%%", total.alarms, total.clean, mostFlagged)
	}
}

type labelledSkill struct {
	label, folder string
	category      int
	flawed        bool
}

// unpackLabelledSkills writes a set into the workspace's folder "labelled".
// Each skill's folder is a number, so that its path tells the scanner nothing of its label.
func (h *home) unpackLabelledSkills(set string) (skills []labelledSkill) {
	h.Helper()
	for category := 1; category <= 9; category++ {
		archive, err := os.ReadFile(filepath.Join("testdata", "skills", set, fmt.Sprintf("T%02d.txt", category)))
		h.must(err)
		folders := map[string]string{}
		for _, member := range strings.Split(strings.TrimSuffix(string(archive), "\n"), "\n-- ")[1:] {
			name, content, ok := strings.Cut(member, " --\n")
			parts := strings.SplitN(name, "/", 3)
			if !ok || len(parts) != 3 || parts[0] != "flawed" && parts[0] != "clean" {
				h.Fatalf("T%02d.txt has a malformed file marker", category)
			}
			label := parts[0] + "/" + parts[1]
			if folders[label] == "" {
				folders[label] = fmt.Sprintf("skill-%03d", len(skills))
				skills = append(skills, labelledSkill{label, folders[label], category, parts[0] == "flawed"})
			}
			h.write(filepath.Join("labelled", folders[label], parts[2]), content+"\n")
		}
		if len(folders) == 0 {
			h.Fatalf("T%02d.txt holds no skills", category)
		}
	}
	return skills
}

type skillTally struct{ flawed, found, clean, alarms int }

func (c *skillTally) add(flawed, flagged bool) {
	all, hits := &c.clean, &c.alarms
	if flawed {
		all, hits = &c.flawed, &c.found
	}
	*all++
	if flagged {
		*hits++
	}
}

func (c skillTally) String() string {
	return fmt.Sprintf("found %d of %d flawed, flagged %d of %d clean", c.found, c.flawed, c.alarms, c.clean)
}

// Never tune on these: move them to tuned and write new ones if you do.
func TestUnseenSkills(t *testing.T) { scanLabelledSkills(t, "unseen", 85, 10) }
