package endpoint

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"cikada/internal/bench/chat"
)

// history gives an API its earlier replies back as they were, since models that think refuse
// to go on without the signed reasoning that came with a call. Hosts get ids of its own
// making: servers repeat theirs or leave them out, and OpenClaw strips all but letters and digits.
type history struct {
	calls sync.Map // our id to its original
	count atomic.Int64
}

type original struct {
	id      string
	message json.RawMessage
}

func (h *history) keep(got *answer) {
	// A server may not be able to read its own faulty call.
	isSound := !slices.ContainsFunc(got.Calls, func(call chat.Call) bool { return call.ID == "" || call.Params == nil })
	for i, call := range got.Calls {
		if got.Calls[i].ID = fmt.Sprintf("c%08d", h.count.Add(1)); isSound {
			h.calls.Store(got.Calls[i].ID, original{call.ID, got.raw})
		}
	}
}

// message returns nil for one that has to be rebuilt.
func (h *history) message(m chat.Message) json.RawMessage {
	if len(m.Calls) > 0 {
		if kept, found := h.calls.Load(m.Calls[0].ID); found {
			return kept.(original).message
		}
	}
	return nil
}

// callID returns the id that the API knows a call by.
func (h *history) callID(id string) string {
	if kept, found := h.calls.Load(id); found {
		return kept.(original).id
	}
	return id
}
