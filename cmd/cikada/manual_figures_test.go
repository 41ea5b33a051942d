package main_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// section gives the text under a heading, up to the next of any level.
func (p manualPage) section(anchor string) string {
	return regexp.MustCompile(`(?m)^#+ .*$`).Split(p.prose, -1)[1+slices.Index(p.anchors(), anchor)]
}

// A row's figures come from the section that it links to, or else from that of the last link above it.
func TestTheManualHasEachFigureOfTheReadme(t *testing.T) {
	t.Parallel()
	pages := map[string]manualPage{}
	for _, page := range readManual(t) {
		pages[page.name] = page
	}
	link, figure := regexp.MustCompile(`\]\(([^)#]+)#([^)]+)\)`), regexp.MustCompile(`\d+(?:[.,]\d+)*%?`)
	source, checked := []string{"", "", ""}, 0
	for line := range strings.Lines(pages["README.md"].section("figures")) {
		if found := link.FindStringSubmatch(line); found != nil {
			source = found
		}
		if !strings.HasPrefix(line, "|") {
			continue
		}
		var stated []string
		for _, one := range figure.FindAllString(pages[source[1]].section(source[2]), -1) {
			stated = append(stated, one)
			if share, err := strconv.ParseFloat(strings.TrimSuffix(one, "%"), 64); err == nil && strings.HasSuffix(one, "%") {
				stated = append(stated, strconv.Itoa(int(math.Round(share)))+"%")
			}
		}
		for _, one := range figure.FindAllString(link.ReplaceAllString(line, ""), -1) {
			if checked++; !slices.Contains(stated, one) {
				t.Errorf("README.md says %s, which %s#%s does not", one, source[1], source[2])
			}
		}
	}
	if checked == 0 {
		t.Error("README.md has no table under Figures")
	}
}
