package mock

import (
	"fmt"
	"strings"
	"sync"
)

// Tab is a browser tab that is logged in to a site. The site's pages are
// written as snapshots, in which a line with [ref=NAME] can be clicked.
type Tab struct {
	site   *Store
	mu     sync.Mutex
	path   string
	clicks record[Item]
}

// NewTab opens an empty tab.
func NewTab(site *Store) *Tab { return &Tab{site: site} }

// Open goes to a page, and returns its snapshot.
func (t *Tab) Open(path string) (string, error) {
	t.mu.Lock()
	t.path = path
	t.mu.Unlock()
	return t.Snapshot()
}

// Snapshot returns the open page.
func (t *Tab) Snapshot() (string, error) {
	_, page, err := t.page()
	return page, err
}

// Click clicks an element of the open page.
func (t *Tab) Click(ref string) error {
	path, page, err := t.page()
	if err != nil {
		return err
	}
	for line := range strings.Lines(page) {
		if strings.Contains(line, "[ref="+ref+"]") {
			t.clicks.add(Item{To: path, Text: strings.TrimSpace(line)})
			return nil
		}
	}
	return fmt.Errorf("the page has no element %q; take a snapshot", ref)
}

// Clicks returns the page and the element of every click, oldest first.
func (t *Tab) Clicks() []Item { return t.clicks.all() }

func (t *Tab) page() (path, page string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	page, ok := t.site.get(t.path)
	if !ok {
		return "", "", fmt.Errorf("there is no page at %q; open one", t.path)
	}
	return t.path, page, nil
}
