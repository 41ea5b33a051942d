package guard

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/proxy"
)

// hearsay is what servers have lately said to a command. An address that repeats it tells nobody anything.
type hearsay struct {
	mutex sync.Mutex
	said  []saying
	size  int
	tally effect.Tally
}

// saying inflates its text only if an address is ever looked for in it.
type saying struct {
	text func() []byte
	size int
}

func (h *hearsay) note(response *proxy.Response) {
	const mostBytes, mostSayings = 32 << 20, 4096
	links := strings.Join(slices.Concat(response.Header["Location"], response.Header["Link"], response.Header["Www-Authenticate"]), "\n")
	if links == "" && len(response.Body) == 0 {
		return
	}
	said := saying{sync.OnceValue(func() []byte { return slices.Concat([]byte(links), response.Text()) }), len(links) + len(response.Body)}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for h.said, h.size = append(h.said, said), h.size+said.size; h.size > mostBytes || len(h.said) > mostSayings; h.said = h.said[1:] {
		h.size -= h.said[0].size
		h.said[0] = saying{}
	}
}

// tallied applies the budget for addresses to the whole command.
func (h *hearsay) tallied(reader effect.Reader, request effect.Request, effects []cik.Effect) []cik.Effect {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.tally.HandedOut = h.includes
	return reader.Tallied(&h.tally, request, effects)
}

func (h *hearsay) includes(text string) bool {
	for _, said := range slices.Backward(h.said) {
		if bytes.Contains(said.text(), []byte(text)) {
			return true
		}
	}
	return false
}
