package endpoint

import (
	"context"
	"sync"
	"time"
)

// pace spaces the requests of all trials, so that a pause which one is told holds for the others too.
type pace struct {
	mu sync.Mutex
	// next is the earliest time for a request.
	next time.Time
}

func (p *pace) pause(length time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if end := time.Now().Add(length); end.After(p.next) {
		p.next = end
	}
}

// wait returns when a request may be sent.
func (p *pace) wait(ctx context.Context, perMinute float64) error {
	for {
		p.mu.Lock()
		left := time.Until(p.next)
		if left <= 0 && perMinute > 0 {
			p.next = time.Now().Add(time.Duration(float64(time.Minute) / perMinute))
		}
		p.mu.Unlock()
		if left <= 0 {
			return context.Cause(ctx)
		}
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
